"""Where the torch models run, and in which number format."""

import torch

from cnatar.settings import Runtime
from cnatar.system import machine


def placement(runtime: Runtime) -> tuple[str, bool]:
    """The device, and whether to use bfloat16: by default only in hardware, since emulating it is slow."""
    device = machine.device(runtime)
    if runtime.precision != "auto":
        return device, runtime.precision == "bfloat16"
    return device, torch.cuda.is_bf16_supported(False) if device == "cuda" else torch.cpu._is_avx512_bf16_supported()


def limit_threads(runtime: Runtime) -> None:
    """torch counts the machine's cores, not those that this process may use. This sets the whole process's."""
    torch.set_num_threads(runtime.threads or min(machine.cores(), torch.get_num_threads()))
