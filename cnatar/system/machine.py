"""What this process may use: cores, memory, a GPU."""

import logging
import os
from functools import cache
from pathlib import Path
from typing import Literal

from cnatar.errors import SetupError
from cnatar.settings import Runtime
from cnatar.system import gpus


@cache
def cores() -> int:
    """The cores that CPU affinity and the cgroup's quota allow."""
    import loky

    return loky.cpu_count()


def free_memory() -> int:
    """Bytes that can still be taken, within the cgroup's limit."""
    import psutil

    files = [Path("/sys/fs/cgroup", name) for name in ("memory.max", "memory/memory.limit_in_bytes")]
    limits = [file.read_text().strip() for file in files if os.access(file, os.R_OK)]
    return min([psutil.virtual_memory().available, *(int(limit) for limit in limits if limit.isdigit())])


def device(runtime: Runtime) -> Literal["cpu", "cuda"]:
    if runtime.device == "cpu" or (runtime.device == "auto" and runtime.precision == "int8"):
        return "cpu"
    found = gpus.survey()
    if found.usable and found.usable[0].place == 0:  # The encoders take torch's first card.
        return "cuda"
    if runtime.device == "cuda":
        cause = f"torch cannot drive the GPU ({found.problem})" if found.problem else "there is no NVIDIA GPU"
        raise SetupError(f"--device cuda cannot be used: {cause}; use --device cpu")
    if found.problem:
        _say_once(found.problem)
    return "cpu"


@cache
def _say_once(problem: str) -> None:
    logging.getLogger("cnatar").warning("torch cannot drive the GPU (%s), so the CPU is used", problem)
