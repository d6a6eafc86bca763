"""Counting a text in a model's tokens."""

import os
from pathlib import Path

from cnatar import store
from cnatar.errors import SetupError, UsageError
from cnatar.system.once import once
from cnatar.types.ranking import Count

DEFAULT = "sentence-transformers/all-MiniLM-L6-v2"
_FILE = "tokenizer.json"


def token_counter(tokenizer: str | None = None, offline: bool = False) -> Count:
    """By a tokenizer.json, its folder, or its model's name on the Hugging Face hub. Special tokens count too."""
    return _load(os.fspath(tokenizer or DEFAULT), offline)


@once
def _load(name: str, offline: bool) -> Count:
    from tokenizers import Tokenizer

    path = _find(name, offline)
    try:
        tokenizer = Tokenizer.from_file(str(path))
    except Exception as error:  # The library raises nothing narrower.
        raise UsageError(f"{path} is not a readable {_FILE}: {error}") from error
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return lambda text: len(tokenizer.encode(text.encode(errors="replace").decode()))


def _find(name: str, offline: bool) -> Path:
    """Only the tokenizer is fetched, never its model's weights."""
    if (path := Path(name).expanduser()).is_file() or path.suffix == ".json":
        return path
    if store.has_encoder(name):
        return store.hub_folder(name) / _FILE
    import huggingface_hub

    folder = store.cache_root() / "tokenizers"
    try:
        cached = huggingface_hub.try_to_load_from_cache(name, _FILE, folder)
        if isinstance(cached, str):
            return Path(cached)
        return Path(huggingface_hub.hf_hub_download(name, _FILE, cache_dir=folder, local_files_only=offline))
    except Exception as error:  # Each client raises its own kinds.
        reason = "offline" if offline else type(error).__name__
        raise SetupError(
            f"the tokenizer {name} is no file, is not in {folder}, and cannot be downloaded ({reason}); "
            f"give a name on the Hugging Face hub that has a {_FILE}, or that file's path"
        ) from error
