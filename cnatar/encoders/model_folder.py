"""A model folder as transformers or sentence-transformers saved it. Only `pretrained` imports either."""

import json
from functools import cached_property
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer, normalizers

from cnatar.encoders.packing import LONGEST
from cnatar.errors import SetupError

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
        config = self.read("config.json")
        self.family: str = config.get("model_type", "unknown")
        if self.family not in FAMILIES or "gated" in config.get("feed_forward_proj", ""):
            raise SetupError(f"{folder} is a {self.family} model that cannot be run here; use {', '.join(FAMILIES)}")
        self.length: int = min(LONGEST, config.get("max_position_embeddings", LONGEST))
        """The most pieces that the model takes at once, special ones included."""
        self.has_types: bool = config.get("type_vocab_size", 1) > 1
        """Whether it marks the pieces of a pair's second text."""
        self.classifies = "ForSequenceClassification" in str(config.get("architectures"))
        self.labels: list[str] = [
            name for _, name in sorted((int(n), name) for n, name in config.get("id2label", {}).items())
        ]

    @cached_property
    def tokenizer(self) -> Tokenizer:
        """It reads a text whole."""
        tokenizer = self._new_tokenizer()
        tokenizer.no_truncation()
        return tokenizer

    @cached_property
    def cutting_tokenizer(self) -> Tokenizer:
        """It cuts a text, or the longer of a pair, to the model's length."""
        tokenizer = self._new_tokenizer()
        tokenizer.enable_truncation(self.length)
        return tokenizer

    def read(self, name: str | Path) -> Any:
        path = self.path / name
        return json.loads(path.read_bytes()) if path.exists() else {}

    def _new_tokenizer(self) -> Tokenizer:
        tokenizer = Tokenizer.from_file(str(self.path / "tokenizer.json"))
        if self.read("sentence_bert_config.json").get("do_lower_case"):
            tokenizer.normalizer = normalizers.Sequence(
                [*filter(None, [normalizers.Lowercase(), tokenizer.normalizer])]
            )
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = True  # A "[SEP]" in a document is text.
        return tokenizer
