"""What this process may use: cores, memory, a GPU."""

import ctypes
import os
import sys
from functools import cache
from pathlib import Path
from typing import Literal

import loky

from cnatar.errors import SetupError
from cnatar.settings import Runtime


@cache
def cores() -> int:
    """The cores that CPU affinity and the cgroup's quota allow."""
    return loky.cpu_count()


def free_memory() -> int:
    """Bytes that can still be taken, within the cgroup's limit."""
    import psutil

    files = [Path("/sys/fs/cgroup", name) for name in ("memory.max", "memory/memory.limit_in_bytes")]
    limits = [file.read_text().strip() for file in files if os.access(file, os.R_OK)]
    return min([psutil.virtual_memory().available, *(int(limit) for limit in limits if limit.isdigit())])


def device(runtime: Runtime) -> Literal["cpu", "cuda"]:
    if runtime.device == "cuda" and not _has_gpu():
        raise SetupError("--device cuda needs an NVIDIA GPU and a CUDA build of torch; use --device cpu")
    if runtime.device == "cuda" or (runtime.device == "auto" and runtime.precision != "int8" and _has_gpu()):
        return "cuda"
    return "cpu"


@cache
def _has_gpu() -> bool:
    try:  # Asking the driver first spares a machine without one the second that torch takes to import.
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    import torch

    return torch.cuda.is_available()
