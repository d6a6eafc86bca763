"""What follows the transformer: a sentence model's pooling and dense layers, or a classifier's."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open

from cnatar.encoders.model_folder import ModelFolder
from cnatar.errors import SetupError
from cnatar.types.arrays import Floats, unit

Step = Callable[[Floats], Floats]
_ACTIVATIONS: dict[str, Step] = {"Identity": np.asarray, "Tanh": np.tanh, "ReLU": lambda values: values.clip(0)}
_OLD_POOLINGS = {"pooling_mode_cls_token": "cls", "pooling_mode_mean_tokens": "mean"}
# Where transformers keeps a classifier's hidden layer, its activation, and its output layer.
_ROBERTA = ("classifier.dense", "Tanh", "classifier.out_proj")
_CLASSIFIERS = {
    "bert": ("bert.pooler.dense", "Tanh", "classifier"),
    "distilbert": ("pre_classifier", "ReLU", "classifier"),
    "mpnet": _ROBERTA,
    "roberta": _ROBERTA,
    "xlm-roberta": _ROBERTA,
}


@dataclass(frozen=True)
class Head:
    reads_first_piece: bool
    """Otherwise it reads the mean of all."""
    steps: list[Step]

    def __call__(self, pooled: Floats) -> Floats:
        for step in self.steps:
            pooled = step(pooled)
        return pooled


def sentence_head(folder: ModelFolder) -> Head:
    """As sentence-transformers would run it, to unit length. What would be run otherwise is refused."""

    def refusal(what: str) -> SetupError:
        return SetupError(f"{folder.path} has {what}, which cannot be run here; name another --sentence-model")

    options = folder.read("config_sentence_transformers.json")
    if options.get("prompts", {}).get(options.get("default_prompt_name")):
        raise refusal("a default prompt")
    if options.get("truncate_dim"):
        raise refusal("truncated vectors")
    pooling, steps = "mean", list[Step]()
    for module in folder.read("modules.json"):
        kind, config = module["type"].rsplit(".", 1)[-1], folder.read(Path(module["path"], "config.json"))
        if kind == "Pooling":
            if (pooling := _pooling(config)) not in ("mean", "cls"):
                raise refusal(f"{pooling} pooling")
        elif kind == "Dense":
            if (activation := config["activation_function"].rsplit(".", 1)[-1]) not in _ACTIVATIONS:
                raise refusal(f"a {activation} activation")
            if config.get("use_residual") or config.get("module_input_name") not in (None, "sentence_embedding"):
                raise refusal("a dense layer that is not a plain one")
            steps += [_linear(folder.path / module["path"], "linear"), _ACTIVATIONS[activation]]
        elif kind == "Normalize":
            steps.append(unit)
        elif kind not in ("Transformer", "Dropout"):
            raise refusal(f"a {kind} module")
    return Head(pooling == "cls", [*steps, unit])


def classifier_head(folder: ModelFolder) -> Head:
    if not folder.classifies or folder.family not in _CLASSIFIERS:
        raise SetupError(f"{folder.path} is no classifier of sequences that can be run here")
    hidden, activation, output = _CLASSIFIERS[folder.family]
    return Head(True, [_linear(folder.path, hidden), _ACTIVATIONS[activation], _linear(folder.path, output)])


def _pooling(config: dict[str, Any]) -> str:
    flagged = [_OLD_POOLINGS.get(name, name[13:]) for name in config if name[:13] == "pooling_mode_" and config[name]]
    modes = config.get("pooling_mode") or flagged or "mean"
    return modes if isinstance(modes, str) else " and ".join(modes)


def _linear(folder: Path, name: str) -> Step:
    try:
        with safe_open(folder / "model.safetensors", "numpy") as file:
            weight = file.get_tensor(f"{name}.weight").astype(np.float32)
            bias = file.get_tensor(f"{name}.bias").astype(np.float32) if f"{name}.bias" in set(file.keys()) else 0
    except (OSError, SafetensorError, TypeError) as error:
        raise SetupError(f"cannot read the layer {name} in {folder}: {error}") from error
    return lambda values: values @ weight.T + bias
