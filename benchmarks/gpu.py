"""Word vectors a second on a GPU, and their agreement with the CPU's: `python benchmarks/gpu.py [ARTICLES] [DEVICE]`.

It needs neither spaCy nor OpenVINO. Without BERT-Large in the cache it uses seeded random weights of the same shape,
and says so. The device `none` times only what the host does for the card: tokenizing and packing.
"""

import re
import sys
import tempfile
from pathlib import Path

import numpy as np
import torch
import transformers
from timing import seconds

from cnatar.encoders.encoder import Encoder
from cnatar.encoders.model_folder import ModelFolder
from cnatar.encoders.packing import even_rows
from cnatar.encoders.torch_backend import ALIGNMENT, BATCH, ROW, TorchBackend
from cnatar.encoders.transformer import PackedEncoder
from cnatar.stages.parse.sentences import split

SENTENCES = split((Path(__file__).parents[1] / "examples" / "article.txt").read_text("utf-8"))


def random_model(folder):
    torch.manual_seed(0)
    words = sorted(set(re.findall(r"\w+|\S", " ".join(SENTENCES).lower())))
    vocabulary = {word: place for place, word in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words])}
    transformers.BertTokenizer(vocab=vocabulary).save_pretrained(folder)
    config = transformers.BertConfig(
        hidden_size=1024, num_hidden_layers=24, num_attention_heads=16, intermediate_size=4096
    )
    transformers.BertModel(config).save_pretrained(folder)
    return folder


def words_of(texts):
    spans = [(place, *word.span()) for place, text in enumerate(texts) for word in re.finditer(r"\w{4,}", text)]
    return texts, *np.array(spans).T


class NoDevice:
    def run(self, sequences):
        rows = even_rows(sequences.lengths, ROW)
        for first in range(0, len(rows), BATCH // ROW):
            sequences.pack(rows[first : first + BATCH // ROW], ALIGNMENT)
        return None, None


def rate(encoder, articles):
    many = words_of(SENTENCES * articles)
    return articles / min(seconds(encoder.words, *many)[0] for _ in range(3))


def main(articles="500", device="cuda"):
    from cnatar import languages, store

    name = languages.row("en").large.words
    with tempfile.TemporaryDirectory() as scratch:
        folder = ModelFolder(store.hub_folder(name) if store.has_encoder(name) else random_model(Path(scratch)))
        if device == "none":
            return print(f"the host alone: {rate(Encoder(folder, NoDevice()), int(articles)):.0f} articles a second")
        exact = Encoder(folder, TorchBackend(PackedEncoder.load(folder), "cpu", "float32"))
        precision = "float16" if device == "cuda" else "bfloat16"
        tuned = Encoder(folder, TorchBackend(PackedEncoder.load(folder), device, precision))
    one = words_of(SENTENCES)
    cosines = (exact.words(*one).astype(np.float32) * tuned.words(*one)).sum(axis=1)
    weights = "real" if store.has_encoder(name) else "random"
    print(
        f"{device}, {precision}, {weights} weights: word vectors for {rate(tuned, int(articles)):.1f} articles a second"
    )
    print(f"cosine with the CPU's float32: mean {cosines.mean():.5f}, least {cosines.min():.5f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
