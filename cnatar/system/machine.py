"""What this process may use: cores, memory, a GPU."""

import ctypes
import math
import os
import sys
from functools import cache
from pathlib import Path
from typing import Literal

from cnatar.errors import SetupError
from cnatar.settings import Runtime


@cache
def cores() -> int:
    """The cores that CPU affinity and the cgroup's quota allow."""
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    quota = _cgroup("cpu.max") or _cgroup("cpu/cpu.cfs_quota_us") + _cgroup("cpu/cpu.cfs_period_us")
    return min(count, math.ceil(quota[0] / quota[1])) if len(quota) == 2 else count


def free_memory() -> int:
    """Bytes that can still be taken, within the cgroup's limit."""
    import psutil

    limit = _cgroup("memory.max") or _cgroup("memory/memory.limit_in_bytes")
    return min([psutil.virtual_memory().available, *limit])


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


def _cgroup(name: str) -> list[int]:
    """The numbers in a cgroup file. "No limit" is written `max` or -1, and is left out."""
    try:
        return [int(word) for word in Path("/sys/fs/cgroup", name).read_text().split() if word.isdigit()]
    except OSError:
        return []
