import io
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

import cnatar
from cnatar.cli import run

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("quick")


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(scope="session", autouse=True)
def standard():
    """The small preset, loaded first so that no test sees a download's message."""
    ranker = cnatar.Ranker.load("standard")
    ranker.warm()
    return ranker


@pytest.fixture(scope="session")
def article():
    return Path(__file__).parents[1] / "examples" / "article.txt"


@pytest.fixture
def cli(capfd, monkeypatch):
    """The real command line in this process, whose models are already loaded."""

    def call(*arguments, input=b""):
        data = input.encode() if isinstance(input, str) else input
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(data))))
        capfd.readouterr()
        status = run([str(argument) for argument in arguments])
        sys.stdout.flush()
        return Result(status, *capfd.readouterr())

    return call
