"""Which number formats this processor computes rightly, and which of them fastest. Small products tell."""

from typing import NamedTuple

import numpy as np

from cnatar.encoders.openvino.runtime import core, openvino
from cnatar.errors import SetupError
from cnatar.system.once import once


class Trial(NamedTuple):
    exact: bool
    kernel: str
    """OpenVINO's name for it, such as "brgemm_avx512_I8"."""


def precision(asked: str) -> str:
    """The format asked for, or under "auto" int8 where that is faster than float32."""
    listed = core().get_property("CPU", "OPTIMIZATION_CAPABILITIES")
    if asked == "auto":  # Never bfloat16: a processor that has it has fast int8 too.
        return "int8" if "INT8" in listed and _fast_int8() else "float32"
    if (asked == "bfloat16" and "BF16" not in listed) or (
        asked == "int8" and not (_fast_int8() or _trial(False).exact)
    ):
        raise SetupError(f"this processor has no {asked} instructions; use --precision auto")
    return asked


def form(precision: str) -> str:
    """What `convert` makes of an encoder for this precision."""
    return (precision == "int8" and _fast_int8()) or precision


def _fast_int8() -> str | None:
    """Only kernels that have been measured count as fast. On Arm, for one, OpenVINO simulates int8 in floats."""
    for name, kernel in {"int8": "brgemm_avx", "int8-convolution": "avx"}.items():
        trial = _trial(name == "int8-convolution")
        if trial.exact and kernel in trial.kernel and trial.kernel.lower().endswith("i8"):
            return name
    return None


@once
def _trial(convolution: bool) -> Trial:
    """A product of the greatest values that `quantize` would give it, which overflows silently if any does."""
    ops, row = openvino.opset13, np.tile([127, 1, 127, 1, 1, 127, 1, 127] if convolution else [127] * 8, 8)
    shape = (1, 64, 1, 16) if convolution else (16, 64)
    inputs, low, high = ops.parameter(shape, np.float32), np.float32(-128), np.float32(127)
    rounded = ops.fake_quantize(inputs, low, high, low, high, 256)
    weights = ops.constant(np.tile(row, 64).reshape((64, 64, 1, 1)[: len(shape)]).astype(np.int8))
    weights = ops.multiply(ops.convert(weights, np.float32), np.float32(2))
    if convolution:
        product = ops.convolution(rounded, weights, [1, 1], [0, 0], [0, 0], [1, 1])
    else:
        product = ops.matmul(rounded, weights, False, True)
    options = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": 1, "ENABLE_CPU_PINNING": False}
    model = core().compile_model(openvino.Model([product], [inputs]), "CPU", options)
    nodes = [node.get_rt_info() for node in model.get_runtime_model().get_ops()]
    kernels = [
        n["primitiveType"].astype(str) for n in nodes if n["layerType"].astype(str).startswith(("Fully", "Convol"))
    ]
    return Trial(bool((model(np.full(shape, high))[0] == 127 * 2 * row.sum()).all()), " ".join(kernels))
