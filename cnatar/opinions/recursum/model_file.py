"""A model in one safetensors file: weights, with the format version, settings and vocabulary in its header."""

import json
import zlib
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from tokenizers import Tokenizer
from torch import Tensor

from cnatar.errors import SetupError
from cnatar.opinions.recursum.model import RecurSum
from cnatar.opinions.recursum.settings import Architecture
from cnatar.system.files import atomic

FORMAT = 1
_KEY = "cnatar.opinions"
_OPTIMIZER = "optimizer/"


@dataclass(frozen=True)
class ModelFile:
    model: RecurSum
    tokenizer: Tokenizer
    common: dict[str, float]
    """The rates of the words and word pairs that reviews of anything have."""
    training: dict[str, Any]
    """The step reached, the schedule, and a digest of the reviews."""
    optimizer: dict[str, Tensor]
    """Empty in a finished model, whose weights are then stored in half precision."""

    def write(self, path: Path) -> None:
        precision = torch.float32 if self.optimizer else torch.float16
        tensors = {name: weight.to("cpu", precision) for name, weight in self.model.state_dict().items()}
        tensors |= {_OPTIMIZER + name: moment.cpu() for name, moment in self.optimizer.items()}
        header = {
            "format": FORMAT,
            "checksum": _checksum(tensors),
            "architecture": asdict(self.model.shape),
            "training": self.training,
            "common": self.common,
            "tokenizer": self.tokenizer.to_str(),
        }
        with atomic(path) as partial:
            partial.write_bytes(save(tensors, {_KEY: json.dumps(header)}))

    @classmethod
    def read(cls, path: Path) -> "ModelFile":
        remedy = "`cnatar opinions train` makes one"
        if not path.is_file():
            raise SetupError(f"{path}: there is no such model file; {remedy}")
        try:
            with safe_open(path, "pt") as file:
                header = json.loads(file.metadata()[_KEY])
                if header["format"] != FORMAT:
                    raise SetupError(f"{path}: the model has format {header['format']}, not {FORMAT}; upgrade cnatar")
                tensors = {name: file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118
            return cls._build(header, tensors)
        except (SafetensorError, KeyError, TypeError, ValueError, RuntimeError) as error:
            raise SetupError(f"{path}: the file is damaged, or is not an opinion model; {remedy}") from error

    @classmethod
    def _build(cls, header: dict[str, Any], tensors: dict[str, Tensor]) -> "ModelFile":
        if header["checksum"] != _checksum(tensors):
            raise ValueError("the weights have changed since they were written")
        tokenizer = Tokenizer.from_buffer(header["tokenizer"].encode())
        shape = header["architecture"]
        model = RecurSum(Architecture(**{**shape, "branches": tuple(shape["branches"])}))
        moments = [name for name in tensors if name.startswith(_OPTIMIZER)]
        optimizer = {name.removeprefix(_OPTIMIZER): tensors.pop(name) for name in moments}
        model.load_state_dict(tensors)
        return cls(model, tokenizer, header["common"], header["training"], optimizer)


def _checksum(tensors: dict[str, Tensor]) -> int:
    checksum = 0
    for name in sorted(tensors):
        checksum = zlib.crc32(tensors[name].numpy().tobytes(), checksum)
    return checksum
