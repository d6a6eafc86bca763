"""Word and sentence vectors from a pretrained encoder: OpenVINO on a CPU, torch on a GPU."""

import os
import threading
from contextlib import suppress

from cnatar import store
from cnatar.encoders.encoder import Backend, Encoder
from cnatar.encoders.model_folder import ModelFolder
from cnatar.errors import UsageError
from cnatar.settings import Runtime
from cnatar.system import machine
from cnatar.system.once import once

__all__ = ["Encoder", "load", "load_ahead", "precision"]


def load(name: str, runtime: Runtime) -> Encoder:
    """The encoder with this hub name or folder. The whole process shares it."""
    store.hub_folder(name, runtime.offline)
    threads = runtime.threads or machine.cores()
    # A forked process inherits the encoder without the threads that run it, and so loads its own.
    return _load(name, machine.device(runtime), precision(runtime), threads, os.getpid())


@once
def load_ahead(names: tuple[str, ...], runtime: Runtime) -> None:
    """Load those that are downloaded, which is native work, while Python gets on with something else."""

    def load_each() -> None:
        with suppress(Exception):  # It is left for the step that needs the model, which will say what is wrong.
            for name in filter(store.has_encoder, names):
                load(name, runtime)

    (thread := threading.Thread(target=load_each, name="load-ahead")).start()
    if hasattr(os, "register_at_fork"):  # A child would wait for ever for the locks that the thread holds.
        os.register_at_fork(before=thread.join)


def precision(runtime: Runtime) -> str:
    """The number format that the encoders will run in."""
    if machine.device(runtime) == "cpu":
        from cnatar.encoders.openvino import formats

        return formats.precision(runtime.precision)
    if runtime.precision == "int8":
        raise UsageError("int8 runs on a CPU only; use --precision bfloat16 or --device cpu")
    return "float16" if runtime.precision == "auto" else runtime.precision


@once
def _load(name: str, device: str, precision: str, threads: int, process: int) -> Encoder:
    folder = ModelFolder(store.hub_folder(name))
    backend: Backend
    if device == "cpu":
        from cnatar.encoders.openvino.backend import OpenVinoBackend

        backend = OpenVinoBackend(name, precision, threads)
    else:
        from cnatar.encoders.torch_backend import TorchBackend
        from cnatar.encoders.transformer import PackedEncoder

        backend = TorchBackend(PackedEncoder.load(folder), device, precision)
    return Encoder(folder, backend)
