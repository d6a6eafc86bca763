"""The NVIDIA cards that the installed torch can drive."""

import ctypes
import os
import sys
from contextlib import closing
from dataclasses import dataclass

from cnatar.system.once import once
from cnatar.system.processes import ChildDied, Pool


@dataclass(frozen=True)
class Gpu:
    place: int
    """Among the cards that this process can see."""
    name: str
    """As CUDA_VISIBLE_DEVICES spells it."""
    free_memory: int


@dataclass(frozen=True)
class Survey:
    usable: tuple[Gpu, ...] = ()
    problem: str | None = None
    """Why a card that is there cannot be used."""


_own: list[Gpu] = []


def survey() -> Survey:
    return Survey(tuple(_own)) if _own else _survey()


def keep_to(gpu: Gpu) -> None:
    """Give this process one card, which its parent has tried. Call it before torch is used."""
    os.environ["CUDA_VISIBLE_DEVICES"] = gpu.name
    _own[:] = [Gpu(0, gpu.name, gpu.free_memory)]


@once
def _survey() -> Survey:
    if not _has_driver() or os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1"):
        return Survey()
    # In another process, since one that has started CUDA cannot use it again after a fork.
    with closing(Pool(quiet=True)) as pool:
        try:
            return pool.call(_try_each, timeout=120)
        except ChildDied as error:
            return Survey(problem=f"the process that tried it {error}")


def _has_driver() -> bool:
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    return True


def _try_each() -> Survey:
    """Only running a kernel tells: `is_available` is true of cards that the build has no code for."""
    import torch

    if not torch.version.cuda:
        return Survey(problem="this build of torch has no CUDA")
    visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    usable, problem = [], None
    for place in range(torch.cuda.device_count()):
        try:
            torch.ones(2, device=f"cuda:{place}").sum().item()
            name = visible.split(",")[place].strip() if visible else str(place)
            usable.append(Gpu(place, name, torch.cuda.mem_get_info(place)[0]))
        except RuntimeError as error:
            problem = str(error).strip().partition("\n")[0]
    return Survey(tuple(usable), problem)
