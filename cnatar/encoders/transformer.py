"""The one forward pass: many sentences laid end to end in a row, each attending only to itself.

torch runs this module on a GPU, and `openvino/convert.py` turns the same module into OpenVINO's form for a CPU.
"""

from operator import attrgetter
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from cnatar.encoders.model_folder import ModelFolder, pretrained
from cnatar.encoders.packing import LONGEST

SUMMED_LAYERS = 4

# Where transformers keeps a family's layers, then each layer's parts in the order that `Layer` takes them.
_BERT = (
    "encoder.layer attention.self.query attention.self.key attention.self.value attention.output.dense "
    "attention.output.LayerNorm intermediate.dense intermediate.intermediate_act_fn output.dense output.LayerNorm"
)
_PARTS = {
    "bert": _BERT,
    "roberta": _BERT,
    "xlm-roberta": _BERT,
    "mpnet": "encoder.layer attention.attn.q attention.attn.k attention.attn.v attention.attn.o "
    "attention.LayerNorm intermediate.dense intermediate.intermediate_act_fn output.dense output.LayerNorm",
    "distilbert": "transformer.layer attention.q_lin attention.k_lin attention.v_lin attention.out_lin "
    "sa_layer_norm ffn.lin1 ffn.activation ffn.lin2 output_layer_norm",
    "t5": "encoder.block layer.0.SelfAttention.q layer.0.SelfAttention.k layer.0.SelfAttention.v "
    "layer.0.SelfAttention.o layer.0.layer_norm layer.1.DenseReluDense.wi layer.1.DenseReluDense.act "
    "layer.1.DenseReluDense.wo layer.1.layer_norm",
}


class Layer(nn.Module):
    """One transformer layer. BERT normalises after each residual sum, T5 before each branch."""

    def __init__(self, parts: list[Any], *, heads: int, t5: bool) -> None:
        super().__init__()
        query, key, value, self.mix, self.first_norm, self.up, self.activation, self.down, self.second_norm = parts
        self.heads, self.t5 = heads, t5
        self.qkv = nn.Linear(query.in_features, 3 * query.out_features, bias=not t5, device="meta")
        self.qkv.weight = nn.Parameter(torch.cat([query.weight, key.weight, value.weight]))
        if not t5:
            self.qkv.bias = nn.Parameter(torch.cat([query.bias, key.bias, value.bias]))
        self.head_width = query.out_features // heads

    def forward(self, hidden: Tensor, bias: Tensor, wanted: Tensor | None = None) -> Tensor:
        """(rows * width, d), (rows, heads or 1, width, width) -> (rows * width, d), or only its `wanted` pieces."""
        qkv = self.qkv(self.first_norm(hidden) if self.t5 else hidden)
        qkv = qkv.view(bias.shape[0], -1, 3 * self.heads, self.head_width).transpose(1, 2)
        query, key, value = qkv.split(self.heads, dim=1)
        context = functional.scaled_dot_product_attention(query, key, value, bias, scale=1.0 if self.t5 else None)
        context = context.transpose(1, 2).reshape(-1, self.heads * self.head_width)
        if wanted is not None:
            hidden, context = hidden.index_select(0, wanted), context.index_select(0, wanted)
        hidden = hidden + self.mix(context)
        if self.t5:
            return hidden + self.down(self.activation(self.up(self.second_norm(hidden))))
        hidden = self.first_norm(hidden)
        return self.second_norm(hidden + self.down(self.activation(self.up(hidden))))


class PackedEncoder(nn.Module):
    """The packed pass over a transformers model's own weights."""

    place_table: Tensor | None
    distance_table: Tensor | None

    def __init__(self, model: Any, length: int) -> None:
        super().__init__()
        family = model.config.model_type
        stack, *parts = _PARTS[family].split()
        self.layers = nn.ModuleList(
            Layer([layer.get_submodule(p) for p in parts], heads=model.config.num_attention_heads, t5=family == "t5")
            for layer in attrgetter(stack)(model)
        )
        self.piece_table = model.get_input_embeddings()
        self.first_norm = nn.Identity() if family == "t5" else model.embeddings.LayerNorm
        self.last_norm = model.encoder.final_layer_norm if family == "t5" else nn.Identity()
        self.register_buffer("place_table", None if family == "t5" else _place_table(model.embeddings))
        self.register_buffer("distance_table", _distance_table(model, length))
        self.length = length

    @classmethod
    def load(cls, folder: ModelFolder) -> "PackedEncoder":
        model = pretrained("T5EncoderModel" if folder.family == "t5" else "AutoModel", folder.path, dtype=torch.float32)
        with torch.no_grad():
            return cls(model, folder.length).eval().requires_grad_(False)

    def forward(self, pieces: Tensor, places: Tensor, wanted: Tensor) -> tuple[Tensor, Tensor]:
        """The sum of the last four layers, and the last layer alone, at the wanted pieces.

        `places` restarts from 0 at each sentence; `wanted` indexes the flattened rows.
        (rows, width), (rows, width), (k,) -> (k, d), (k, d)
        """
        hidden = self.piece_table(pieces)
        if self.place_table is not None:
            hidden = hidden + functional.embedding(places, self.place_table)
        hidden = self.first_norm(hidden).flatten(0, 1)
        sentence = (places == 0).to(torch.int32).cumsum(1)
        bias = (sentence[:, None, :, None] != sentence[:, None, None, :]).to(hidden.dtype) * -1e4
        if self.distance_table is not None:
            distance = places[:, None, :] - places[:, :, None] + self.length - 1
            # A GPU's fused attention takes a bias only if its last stride is 1.
            bias = bias + functional.embedding(distance, self.distance_table).permute(0, 3, 1, 2).contiguous()
        kept = []
        for depth, layer in enumerate(list(self.layers)[:-1], start=1):
            hidden = layer(hidden, bias)
            if depth > len(self.layers) - SUMMED_LAYERS:
                kept.append(hidden.index_select(0, wanted))
        last = self.last_norm(self.layers[-1](hidden, bias, wanted))
        return sum(kept, last), last


def _place_table(embeddings: Any) -> Tensor:
    """What is added to a piece at each place of a text, then of a pair's second text. -> (places, d)"""
    places = embeddings.position_embeddings
    table = places.weight[0 if places.padding_idx is None else places.padding_idx + 1 :]  # RoBERTa's start late.
    if not hasattr(embeddings, "token_type_embeddings"):
        return table
    table = functional.pad(table, (0, 0, 0, LONGEST - len(table)))
    return torch.cat([table + kind for kind in embeddings.token_type_embeddings.weight[:2]])


def _distance_table(model: Any, length: int) -> Tensor | None:
    """Each head's attention bias for a key 1 - length ... length - 1 places after the query: (distances, heads)."""
    if model.config.model_type == "t5":
        bias = model.encoder.block[0].layer[0].SelfAttention.compute_bias(length, length)[0]
    elif model.config.model_type == "mpnet":
        bias = model.encoder.compute_position_bias(torch.zeros(1, length, 1))[0]
    else:
        return None
    return torch.cat([bias[:, -1, :-1], bias[:, 0, :]], dim=1).T.contiguous()
