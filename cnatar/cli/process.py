"""Settings for a process that belongs to cnatar. The library never applies them to a caller's."""

import os
import sys
from importlib.abc import MetaPathFinder
from types import FrameType


class _NoTorchForSpacy(MetaPathFinder):
    """spaCy imports torch if it can, which costs a second and serves nothing here. Others may still import it."""

    def find_spec(self, name: str, *_: object) -> None:
        frame: FrameType | None = sys._getframe(1)
        while name == "torch" and frame:
            if not (importer := frame.f_globals.get("__name__", "")).startswith(("importlib", "_frozen_importlib")):
                if importer == "thinc.compat":
                    raise ModuleNotFoundError(name)
                return
            frame = frame.f_back


def tune() -> None:
    # The encoders keep every core busy, and idle BLAS threads would spin beside them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    if not any(
        argument.startswith("--spacy-model") for argument in sys.argv
    ):  # A named pipeline may be built on torch.
        sys.meta_path.insert(0, _NoTorchForSpacy())
