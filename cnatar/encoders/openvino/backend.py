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
from cnatar.encoders.openvino import formats
from cnatar.encoders.openvino.runtime import core, openvino
from cnatar.encoders.packing import Sequences, even_rows
from cnatar.errors import SetupError
from cnatar.system import progress
from cnatar.system.once import once
from cnatar.types.arrays import Floats, Ints, unit

ROW = 128  # Long enough to pay for reading the weights, short enough that attention across the row costs little.
ALIGNMENT = 8  # Rows of a few widths spare OpenVINO from planning for each anew.
RECIPE = 4  # Raise it whenever conversion gives other numbers.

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
        folder = converted(name, formats.form(precision))
        with (folder / "model.bin").open("rb") as file:
            self._weights = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
        weights = openvino.Tensor(np.frombuffer(self._weights, np.uint8), shared_memory=True)
        model = core().read_model((folder / "model.xml").read_text("utf-8").encode(), weights)
        self._model = core().compile_model(model, "CPU", options)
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
        pack = sequences.pack([row], ALIGNMENT)
        if not len(pack.wanted):
            return pack.readers, np.zeros((0, self._width), np.float32)
        if not hasattr(self._local, "request"):
            self._local.request = self._model.create_infer_request()
        outputs = self._local.request.infer([pack.pieces, pack.places, pack.wanted], share_outputs=True)
        states, order = np.concatenate([outputs[0], outputs[1]]), np.argsort(pack.readers, kind="stable")
        readers, firsts = np.unique(pack.readers[order], return_index=True)
        reading = np.ones(len(order), np.float32), pack.read[order], np.append(firsts, len(order))
        return readers, sparse.csr_array(reading, (len(readers), len(states))) @ states


def converted(name: str, form: str) -> Path:
    """The folder of the encoder in OpenVINO's form, which is made on first use and then memory-mapped."""

    def convert(target: Path) -> None:
        log.warning("preparing %s for this processor (%s), once", name, form.partition("-")[0])
        # In a child, so that torch's import and the float32 weights never weigh on this process.
        command = [sys.executable, "-P", "-m", "cnatar.encoders.openvino.convert", str(store.hub_folder(name)), form]
        # Left alone, glibc keeps every large tensor that tracing frees, which more than doubles the peak.
        # And torch's threads would spin while they wait, which is very slow beside another busy process.
        environment = os.environ | {"MALLOC_MMAP_THRESHOLD_": str(1 << 20), "OMP_WAIT_POLICY": "PASSIVE"}
        child = subprocess.run([*command, target], env=environment, stdin=subprocess.DEVNULL, capture_output=True)
        if child.returncode:
            cause = child.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise SetupError(f"cannot prepare {name}: {cause if child.returncode > 0 else 'killed; it needs 4 GB'}")

    version = openvino.__version__.partition("-")[0]
    target = store.cache_root() / "openvino" / store.identity(name) / f"{form}-{version}-{RECIPE}"
    try:
        return store.build_once(target, convert)
    except OSError:  # A read-only cache that was filled on another kind of processor.
        return store.build_once(Path(_scratch().name, store.identity(name), form), convert)


_scratch = once(lambda: tempfile.TemporaryDirectory(prefix="cnatar-", ignore_cleanup_errors=True))
# Shared by all encoders, so that a core has one row at a time. A forked process needs threads of its own.
_pool = once(lambda threads, process: ThreadPoolExecutor(threads, "encoder"))
