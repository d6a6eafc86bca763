"""The files that hold one subject's words for many languages, with a table for each."""

import tomllib
from functools import cache
from pathlib import Path


@cache
def tables(subject: str) -> dict[str, dict[str, frozenset[str]]]:
    """language -> list's name -> words. In the files, spaces part the entries, and "_" is a space within one."""
    found = tomllib.loads(Path(__file__).with_name(f"{subject}.toml").read_text("utf-8"))
    return {
        code: {name: frozenset(word.replace("_", " ") for word in words.split()) for name, words in table.items()}
        for code, table in found.items()
    }


@cache
def structure_words(name: str) -> frozenset[str]:
    """A list in every language at once, since a text's layout is read before its language is known."""
    return frozenset().union(*(table.get(name, ()) for table in tables("structure").values()))
