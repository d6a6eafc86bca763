"""The packed pass on a CPU. Each core runs its own short row, so cores never wait on each other."""

import logging
import mmap
import os
import subprocess
import sys
import tempfile
import threading
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from scipy import sparse

from cnatar import store
from cnatar.encoders.openvino.runtime import openvino
from cnatar.encoders.packing import Sequences, even_rows
from cnatar.errors import SetupError
from cnatar.system import progress
from cnatar.system.once import once
from cnatar.types.arrays import Floats, Ints, unit

ROW = 128  # Long enough to pay for reading the weights, short enough that attention across the row costs little.
RECIPE = 2  # Raise it whenever conversion gives other numbers.

log = logging.getLogger("cnatar")


class OpenVinoBackend:
    def __init__(self, name: str, precision: str, threads: int) -> None:
        options = {
            "INFERENCE_PRECISION_HINT": "bf16" if precision == "bfloat16" else "f32",
            "INFERENCE_NUM_THREADS": threads,
            "NUM_STREAMS": threads,
            "ENABLE_CPU_PINNING": False,
            "ENABLE_HYPER_THREADING": True,
        }
        folder = converted(name, precision)
        with (folder / "model.bin").open("rb") as file:
            self._weights = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
        weights = openvino.Tensor(np.frombuffer(self._weights, np.uint8), shared_memory=True)
        model = _core().read_model((folder / "model.xml").read_text("utf-8").encode(), weights)
        self._model = _core().compile_model(model, "CPU", options)
        self._width = self._model.output(0).partial_shape[1].get_length()
        self._pool = _pool(threads, os.getpid())
        self._local = threading.local()
        # The first run copies the weights into the processor's layout, after which few of the file's pages are read.
        self._model([np.zeros((1, ROW), np.int64), np.zeros((1, ROW), np.int64), np.arange(ROW)])
        if hasattr(mmap, "MADV_DONTNEED"):
            self._weights.madvise(mmap.MADV_DONTNEED)

    def run(self, sequences: Sequences) -> tuple[Floats, Floats]:
        sums = np.zeros((sequences.words + sequences.sentences, self._width), np.float32)
        rows = even_rows(sequences.lengths, ROW)
        pending = deque(self._pool.submit(self._encode, sequences, row) for row in rows)
        try:
            while pending:
                readers, states = pending.popleft().result()
                sums[readers] += states
                progress.report("embed", len(rows) - len(pending), len(rows))
        finally:
            for row in pending:
                row.cancel()
        words = np.empty((sequences.words, self._width), np.float16)
        for start in range(0, len(words), 4096):  # In blocks, since a book's vectors are too large to copy twice.
            words[start : start + 4096] = unit(sums[start : min(start + 4096, len(words))])
        return words, sums[len(words) :].copy()

    def _encode(self, sequences: Sequences, row: list[int]) -> tuple[Ints, Floats]:
        pack = sequences.pack([row])
        if not len(pack.wanted):
            return pack.readers, np.zeros((0, self._width), np.float32)
        if not hasattr(self._local, "request"):
            self._local.request = self._model.create_infer_request()
        outputs = self._local.request.infer([pack.pieces, pack.places, pack.wanted], share_outputs=True)
        states, order = np.concatenate([outputs[0], outputs[1]]), np.argsort(pack.readers, kind="stable")
        readers, firsts = np.unique(pack.readers[order], return_index=True)
        reading = np.ones(len(order), np.float32), pack.read[order], np.append(firsts, len(order))
        return readers, sparse.csr_array(reading, (len(readers), len(states))) @ states


def precision(asked: str) -> str:
    """int8 where this processor computes it correctly and else float32, or the format asked for."""
    able = _formats()
    if asked != "auto" and asked not in able:
        raise SetupError(f"this processor has no {asked} instructions; use --precision {able[0]}")
    return able[0] if asked == "auto" else asked


def converted(name: str, precision: str) -> Path:
    """The folder of the encoder in OpenVINO's form, which is made on first use and then memory-mapped."""

    def convert(target: Path) -> None:
        log.warning("preparing %s for this processor (%s), once", name, precision)
        # In a child, so that torch's import and the float32 weights never weigh on this process.
        command = [
            sys.executable,
            "-P",
            "-m",
            "cnatar.encoders.openvino.convert",
            store.hub_folder(name),
            precision,
            target,
        ]
        # Left alone, glibc keeps every large tensor that tracing frees, which more than doubles the peak.
        environment = os.environ | {"MALLOC_MMAP_THRESHOLD_": str(1 << 20)}
        child = subprocess.run(
            list(map(str, command)), env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True
        )
        if child.returncode:
            cause = child.stderr.strip().rpartition("\n")[2] if child.returncode > 0 else "killed; it needs 4 GB"
            raise SetupError(f"cannot prepare {name}: {cause}")

    version = openvino.__version__.partition("-")[0]
    target = store.cache_root() / "openvino" / store.identity(name) / f"{precision}-{version}-{RECIPE}"
    try:
        return store.build_once(target, convert)
    except OSError:  # A read-only cache that was filled on another kind of processor.
        return store.build_once(Path(_scratch().name, store.identity(name), precision), convert)


@once
def _formats() -> list[str]:
    """In order of preference. bfloat16 is never first: a processor that has it has exact int8 too."""
    listed = _core().get_property("CPU", "OPTIMIZATION_CAPABILITIES")
    usable = {"int8": "INT8" in listed and _int8_is_exact(), "float32": True, "bfloat16": "BF16" in listed}
    return [name for name, works in usable.items() if works]


def _int8_is_exact() -> bool:
    """Without VNNI instructions, pairs of 8-bit products overflow silently. One small product tells."""
    ops = openvino.opset13
    inputs = ops.parameter([16, 64], np.float32)
    low, high = np.float32(0), np.float32(255)
    weights = ops.multiply(ops.convert(ops.constant(np.full((64, 64), 127, np.int8)), np.float32), np.float32(2))
    product = ops.matmul(ops.fake_quantize(inputs, low, high, low, high, 256), weights, False, True)
    options = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": 1, "ENABLE_CPU_PINNING": False}
    model = _core().compile_model(openvino.Model([product], [inputs]), "CPU", options)
    return bool((model(np.full((16, 64), 255, np.float32))[0] == 64 * 255 * 127 * 2).all())


_core = once(openvino.Core)
_scratch = once(lambda: tempfile.TemporaryDirectory(prefix="cnatar-"))
# Shared by all encoders, so that a core has one row at a time. A forked process needs threads of its own.
_pool = once(lambda threads, process: ThreadPoolExecutor(threads, "encoder"))
