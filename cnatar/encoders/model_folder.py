"""A model folder as transformers or sentence-transformers saved it. Only `pretrained` imports either."""

import json
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from cnatar.errors import SetupError
from cnatar.types.arrays import Floats, unit

FAMILIES = ("bert", "distilbert", "mpnet", "roberta", "xlm-roberta", "t5")


def pretrained(kind: str, folder: Path, **options: Any) -> Any:
    """A model or tokenizer of the transformers class `kind`, loaded in silence, offline and with no pickle."""
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    return getattr(transformers, kind).from_pretrained(folder, local_files_only=True, use_safetensors=True, **options)


class ModelFolder:
    def __init__(self, folder: Path) -> None:
        self.path = folder
        if not all(any(folder.glob(name)) for name in ("config.json", "tokenizer.json", "*.safetensors")):
            raise SetupError(f"{folder} is no encoder: it needs config.json, tokenizer.json and safetensors weights")
        config = self._read("config.json")
        self.family: str = config.get("model_type", "unknown")
        if self.family not in FAMILIES or "gated" in config.get("feed_forward_proj", ""):
            raise SetupError(f"{folder} is a {self.family} model that cannot be run here; use {', '.join(FAMILIES)}")
        self.length: int = min(512, config.get("max_position_embeddings", 512))
        """The most pieces that the model takes at once, special ones included."""
        self._modules = {module["type"].rsplit(".", 1)[-1]: module["path"] for module in self._read("modules.json")}

    @cached_property
    def tokenizer(self) -> Tokenizer:
        tokenizer = Tokenizer.from_file(str(self.path / "tokenizer.json"))
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # A "[SEP]" in a document is text.
        return tokenizer

    @cached_property
    def pools_first_piece(self) -> bool:
        pooling = self._read(f"{self._modules.get('Pooling')}/config.json")
        return bool(pooling) and bool(pooling.get("pooling_mode_cls_token") or pooling.get("pooling_mode") == "cls")

    def project(self, pooled: Floats) -> Floats:
        """sentence-transformers' dense layer, where the model has one, then unit length. (n, d) -> (n, d')"""
        if self._dense:
            weights, activation = self._dense
            pooled = pooled @ weights["linear.weight"].T + weights.get("linear.bias", 0)
            pooled = np.tanh(pooled) if activation.endswith("Tanh") else pooled
        return unit(pooled)

    @cached_property
    def _dense(self) -> tuple[dict[str, Floats], str] | None:
        if (path := self._modules.get("Dense")) is None:
            return None
        weights = {k: v.astype(np.float32) for k, v in load_file(self.path / path / "model.safetensors").items()}
        return weights, self._read(f"{path}/config.json")["activation_function"]

    def _read(self, name: str) -> Any:
        path = self.path / name
        return json.loads(path.read_bytes()) if path.exists() else {}
