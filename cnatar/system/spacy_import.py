"""Importing spaCy without torch and its own command line, which would more than double the time that it takes.

Neither is lost to the rest of the program: each is put in its place when it is first wanted.
"""

import sys
import threading
from collections.abc import Sequence
from importlib import import_module, reload
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

from cnatar.system.once import once


@once
def import_spacy() -> None:
    if not sys.modules.keys() & {"torch", "thinc.compat"}:
        sys.meta_path.insert(0, finder := _LateTorch())
        try:
            import_module("thinc.compat")  # It looks for torch once, here.
        finally:
            finder.hidden_from = None
    if "spacy" not in sys.modules:
        stand_in = sys.modules["spacy.cli.info"] = ModuleType("spacy.cli.info")
        vars(stand_in)["info"] = lambda *values, **options: import_module("spacy.cli").info(*values, **options)
        try:
            vars(import_module("spacy")).setdefault("__getattr__", _late_cli)
        finally:
            del sys.modules["spacy.cli.info"]


def _late_cli(name: str) -> ModuleType:
    if name != "cli":
        raise AttributeError(f"module 'spacy' has no attribute {name!r}")
    return import_module("spacy.cli")


class _LateTorch(MetaPathFinder):
    """Hides torch from one thread for a moment, and tells thinc of it when anyone does import it."""

    def __init__(self) -> None:
        self.hidden_from: int | None = threading.get_ident()

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if name != "torch":
            return None
        if self.hidden_from == threading.get_ident():
            raise ModuleNotFoundError(name)
        if (spec := PathFinder.find_spec(name, path)) and spec.loader:
            loader: Any = spec.loader
            run = loader.exec_module

            def run_and_tell(module: object) -> None:
                run(module)
                _tell_thinc()

            loader.exec_module = run_and_tell
        return spec


def _tell_thinc() -> None:
    compat = vars(reload(import_module("thinc.compat")))
    found = {name: value for name, value in compat.items() if "torch" in name or name == "has_gpu"}
    for module in [vars(module) for name, module in list(sys.modules.items()) if name.startswith("thinc.")]:
        module.update({name: found[name] for name in found.keys() & module.keys()})
