"""What can go wrong. A message is one line: the cause, then the remedy."""

from typing import Literal

Code = Literal[
    "empty", "unreadable", "unsupported-format", "unsupported-language", "no-text-layer", "too-large", "crashed"
]


class CnatarError(Exception):
    """The base of every error that cnatar raises."""


class UsageError(CnatarError, ValueError):
    """An argument is wrong. Exit status 2."""


class SetupError(CnatarError):
    """The run cannot go on: a model, the device, a full disk. Exit status 3."""


class DocumentError(CnatarError):
    """One document cannot be ranked; the others can. Exit status 1."""

    def __init__(self, code: Code, message: str) -> None:
        super().__init__(code, message)
        self.code: Code = code
        self.message = message

    def __str__(self) -> str:
        return self.message
