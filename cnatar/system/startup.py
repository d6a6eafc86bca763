"""Settings for a process that belongs to cnatar. The library never applies them to a caller's."""

import gc
import os
import sys


def tune() -> None:
    # The encoders keep every core busy, and idle BLAS threads would spin beside them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    gc.set_threshold(50_000)  # Imports make many objects and no garbage.
    sys.setswitchinterval(0.0005)  # A thread that feeds native code should not wait long for one that imports.
