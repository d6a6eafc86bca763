"""Settings for a process that belongs to cnatar. The library never applies them to a caller's."""

import gc
import os
import sys
from importlib.abc import MetaPathFinder
from types import FrameType


class _Unwanted(MetaPathFinder):
    """Refuses the imports that a library makes only because it can. Whoever needs the package still gets it."""

    def __init__(self, importers: dict[str, str]) -> None:
        self._importers = importers

    def find_spec(self, name: str, *_: object) -> None:
        frame: FrameType | None = sys._getframe(1)
        while name in self._importers and frame:
            if not (importer := frame.f_globals.get("__name__", "")).startswith(("importlib", "_frozen_importlib")):
                if importer == self._importers[name]:
                    raise ModuleNotFoundError(name)
                return
            frame = frame.f_back


def tune() -> None:
    # The encoders keep every core busy, and idle BLAS threads would spin beside them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    gc.set_threshold(50_000)  # Imports make many objects and no garbage.
    sys.setswitchinterval(0.0005)  # A thread that feeds native code should not wait long for one that imports.
    importers = {"pandas": "sklearn.utils.fixes", "torch": "thinc.compat"}
    if any(argument.startswith("--spacy-model") for argument in sys.argv):  # A named pipeline may be built on torch.
        del importers["torch"]
    sys.meta_path.insert(0, _Unwanted(importers))
