"""OpenVINO, imported without its usage telemetry: where that package cannot be imported, it uses a silent stub."""

import sys

from cnatar.system.once import once

sys.modules.setdefault("openvino_telemetry", None)  # type: ignore[arg-type]

import openvino  # noqa: E402
import openvino.opset13  # noqa: E402

__all__ = ["core", "openvino"]

core = once(openvino.Core)
