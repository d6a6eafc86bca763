"""What decides a ranking (`Settings`), and where it runs (`Runtime`). A preset is a value, not a code path."""

import math
from dataclasses import dataclass, fields, replace
from typing import Any, Literal, get_args, get_origin

from cnatar.errors import UsageError

Structure = Literal["auto", "inverted-pyramid", "pyramid", "hourglass", "rectangle"]
Device = Literal["auto", "cpu", "cuda"]
Precision = Literal["auto", "float32", "bfloat16", "int8"]


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The defaults are the paper's method. A model or threshold left at None comes from the language's manifest row."""

    preset: str = "published"
    # parse
    language: str | None = None
    spacy_model: str | None = None
    coref: bool = True
    # embed
    encoders: Literal["large", "small", "none"] = "large"
    word_model: str | None = None
    sentence_model: str | None = None
    similarity: Literal["sentence", "words", "wmd", "pairwise"] = "sentence"
    # network
    delta: float | None = None
    syntax: Literal["dependency", "window"] = "dependency"
    # score
    structure: Structure = "inverted-pyramid"
    beta: float = 0.2
    gamma: float = 5.0
    # select
    selection: Literal["spread", "size", "round-robin", "score", "coverage"] = "spread"

    def __post_init__(self) -> None:
        _check_choices(self)
        if self.delta is not None and not 0 < self.delta <= 1:
            raise UsageError(f"delta is {self.delta}; give a cosine above 0 and at most 1")
        if not 0 <= self.beta <= 1:
            raise UsageError(f"beta is {self.beta}; give 0 to 1")
        if not 0 < self.gamma < math.inf:
            raise UsageError(f"gamma is {self.gamma}; give a number above 0")

    @staticmethod
    def of(preset: str = "standard", **changes: Any) -> "Settings":
        """A preset with some settings changed. None leaves a setting as the preset has it."""
        if preset not in PRESETS:
            raise UsageError(f"there is no preset {preset!r}; choose from {', '.join(PRESETS)}")
        return PRESETS[preset].but(**changes)

    def up_to(self, stage: str) -> dict[str, Any]:
        """The settings that this stage and those before it read."""
        names = [field.name for field in fields(self)]
        end = {"parse": names.index("encoders"), "embed": names.index("delta")}.get(stage)
        return {name: getattr(self, name) for name in names[1:end]}

    def but(self, **changes: Any) -> "Settings":
        if unknown := changes.keys() - {field.name for field in fields(self)}:
            raise UsageError(f"there is no setting {min(unknown)!r}")
        return replace(self, **{name: value for name, value in changes.items() if value is not None})


@dataclass(frozen=True, kw_only=True)
class Runtime:
    device: Device = "auto"
    precision: Precision = "auto"
    threads: int | None = None
    offline: bool = False

    def __post_init__(self) -> None:
        _check_choices(self)
        if self.threads is not None and self.threads < 1:
            raise UsageError(f"threads is {self.threads}; give 1 or more")


def _check_choices(values: Settings | Runtime) -> None:
    for field in fields(values):
        if get_origin(field.type) is Literal and (value := getattr(values, field.name)) not in get_args(field.type):
            raise UsageError(f"{field.name} is {value!r}; choose from {', '.join(get_args(field.type))}")


_STANDARD = Settings(preset="standard")
PRESETS = {
    "standard": _STANDARD,
    "published": Settings(),
    "fast": replace(_STANDARD, preset="fast", encoders="small"),
}
