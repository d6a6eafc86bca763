"""Finding, downloading and caching models. Nothing here opens a connection for a model that the cache holds."""

import hashlib
import json
import logging
import os
import shutil
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar

import platformdirs

from cnatar.errors import SetupError
from cnatar.languages import Language, manifest
from cnatar.system.files import atomic

Answer = TypeVar("Answer")

log = logging.getLogger("cnatar")
_PIPELINES = "3.8.0"  # The version of those that are downloaded.
_WAITS = (1, 2, 4, 8, 16)  # Seconds between tries.
_BUSY = (408, 429, 500, 502, 503, 504)
_HUB_FILES = ["*.json", "model*.safetensors", "*_Dense/model.safetensors"]


def cache_root() -> Path:
    return Path(os.environ.get("CNATAR_CACHE") or platformdirs.user_cache_path("cnatar")).expanduser()


def build_once(target: Path, build: Callable[[Path], object]) -> Path:
    """Have `build` fill a new folder, which becomes `target` when whole. Of several processes, one builds it."""
    if not target.exists():
        from filelock import FileLock

        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_name(".lock")):
            for abandoned in target.parent.glob(".*.partial"):
                shutil.rmtree(abandoned, ignore_errors=True)
            if not target.exists():
                with atomic(target) as partial:
                    build(partial)
    return target


def identity(name: str) -> str:
    """A relative path that names this encoder's weights wherever the cache stands, and changes when they do."""
    if (folder := Path(name).expanduser()).is_dir():
        files = [(str(p), p.stat().st_size, p.stat().st_mtime_ns) for p in sorted(folder.resolve().glob("*.*"))]
        return f"folder/{hashlib.sha256(repr(files).encode()).hexdigest()[:16]}"
    return f"{name.replace('/', '--')}/{_revision(name)[:12]}"


def has_encoder(name: str) -> bool:
    return _hub_path(name).is_dir() or bool(_snapshot(name))


def hub_folder(name: str, offline: bool = False) -> Path:
    """The folder of a model that is named by its folder or by its name on the Hugging Face hub."""
    if (target := _hub_path(name)).is_dir():
        return target
    if snapshot := _snapshot(name):
        with suppress(OSError):  # A copy keeps the cache whole, for moving to another machine.
            return build_once(target, lambda partial: _copy_model(snapshot, partial))
        return snapshot
    _check_online(name, offline)
    import huggingface_hub

    def download(partial: Path) -> None:
        _announce(name, manifest()["encoders"].get(name, {}).get("megabytes"))
        options: dict[str, Any] = {"local_dir": partial, "allow_patterns": _HUB_FILES, "tqdm_class": _progress_bar()}
        _retried(lambda: huggingface_hub.snapshot_download(name, revision=revision, **options), reached=True)

    huggingface_hub.logging.set_verbosity_error()
    try:
        revision = _retried(lambda: huggingface_hub.model_info(name, revision=_revision(name), timeout=20)).sha
    except Exception as error:
        raise _unavailable(name, error) from error
    return _download(name, target, download)


def find_pipeline(language: Language) -> str | Path | None:
    """What `spacy.load` takes for this language: an installed package, or else the cache's copy."""
    for name in (language.pipeline, *(language.pipeline[:-2] + size for size in ("sm", "md", "lg"))):
        if find_spec(name):
            return name
    return folder if (folder := _pipeline_path(language)).is_dir() else None


def pipeline_identity(language: Language, named: str | None = None) -> str:
    """The name and version of the spaCy pipeline that is used, or that will be downloaded."""
    if found := named or find_pipeline(language):
        package = isinstance(found, str) and found.isidentifier() and find_spec(found)
        with suppress(OSError, ValueError, KeyError):  # Loading it will say what is wrong.
            folder = Path(package.origin).parent if package and package.origin else Path(found)
            return "{lang}_{name}-{version}".format_map(json.loads((folder / "meta.json").read_bytes()))
    return f"{named or language.pipeline}-{_PIPELINES}"


def spacy_pipeline(language: Language, offline: bool = False) -> str | Path:
    """The same, downloading conda-forge's build where there is neither: spaCy's pipelines are not on PyPI."""
    if found := find_pipeline(language):
        return found
    name, sha256 = language.pipeline, language.sha256
    if sha256 is None:
        raise SetupError(f"{name} is not installed; run `python -m spacy download {name}`")
    _check_online(name, offline)
    import asyncio

    from rattler import Channel, package_streaming
    from rattler.networking import Client, RetryMiddleware

    def download(partial: Path) -> None:
        url = f"{Channel('conda-forge').base_url}noarch/spacy-model-{name}-{_PIPELINES}-pyhd8ed1ab_0.conda"
        package = partial / ".package"
        client = Client([RetryMiddleware(len(_WAITS))], timeout=600)
        fetch = package_streaming.download_and_extract(client, url, package, bytes.fromhex(sha256))
        with ThreadPoolExecutor(1) as thread:  # The caller may have an event loop running, as a notebook has.
            thread.submit(asyncio.run, fetch).result()
        for part in (package / "site-packages" / name / f"{name}-{_PIPELINES}").iterdir():
            part.rename(partial / part.name)
        shutil.rmtree(package)
        log.warning("downloaded %s (%s MB)", name, language.megabytes)

    return _download(name, _pipeline_path(language), download)


def _hub_path(name: str) -> Path:
    return folder if (folder := Path(name).expanduser()).is_dir() else cache_root() / "hub" / identity(name)


def _snapshot(name: str) -> Path | None:
    """The pinned revision in Hugging Face's own cache, if it is whole. Other programs fetch only what they need."""
    if not (row := manifest()["encoders"].get(name)):
        return None
    from huggingface_hub import constants

    folder = Path(constants.HF_HUB_CACHE, f"models--{name.replace('/', '--')}", "snapshots", row["revision"])
    needed = ["config.json", "model.safetensors", "tokenizer_config.json", "tokenizer.json", *row.get("files", [])]
    return folder if all((folder / file).is_file() for file in needed) else None


def _copy_model(source: Path, target: Path) -> None:
    for file in {file for pattern in _HUB_FILES for file in source.rglob(pattern)}:
        (copy := target / file.relative_to(source)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)


def _retried(request: Callable[[], Answer], *, reached: bool = False) -> Answer:
    """Ask again while the server is busy or, once it has been `reached`, while the connection breaks."""
    for wait in _WAITS:
        try:
            return request()
        except Exception as error:
            response = getattr(error, "response", None)
            if not (reached if response is None else response.status_code in _BUSY):
                raise
            asked = "" if response is None else response.headers.get("retry-after", "")
            time.sleep(min(int(asked), 60) if asked.isdecimal() else wait)
    return request()


def _pipeline_path(language: Language) -> Path:
    return cache_root() / "spacy" / language.pipeline / _PIPELINES


def _revision(name: str) -> str:
    return manifest()["encoders"].get(name, {}).get("revision", "main")


def _download(name: str, target: Path, download: Callable[[Path], None]) -> Path:
    try:
        return build_once(target, download)
    except Exception as error:  # Each client raises its own kinds.
        raise _unavailable(name, error) from error


def _check_online(name: str, offline: bool) -> None:
    if offline or os.environ.get("HF_HUB_OFFLINE", "").lower() in ("1", "true", "yes", "on"):
        raise _unavailable(name, "offline")


def _unavailable(name: str, cause: object) -> SetupError:
    reason = (str(cause).strip() or type(cause).__name__).splitlines()[0][:120]
    return SetupError(
        f"{name} is not in {cache_root()} and cannot be downloaded ({reason}); run `cnatar models download` with a "
        "network, or point CNATAR_CACHE at a copy of a filled cache"
    )


def _announce(name: str, megabytes: int | None) -> None:
    log.warning("downloading %s%s into %s", name, f" ({megabytes:,} MB)" if megabytes else "", cache_root())


def _progress_bar() -> type:
    from tqdm.auto import tqdm

    class Bar(tqdm):
        def __init__(self, *args: object, **options: object) -> None:
            options.pop("name", None)
            super().__init__(*args, **options | {"disable": not sys.stderr.isatty(), "leave": False})

    return Bar
