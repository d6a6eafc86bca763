"""Classifiers against transformers, and sentence models against sentence-transformers."""

import json

import numpy as np
import pytest
import torch
import transformers
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer import modules

from cnatar import SetupError, encoders, languages, store
from cnatar.encoders.encoder import Encoder
from cnatar.encoders.model_folder import ModelFolder
from cnatar.encoders.torch_backend import TorchBackend
from cnatar.encoders.transformer import PackedEncoder
from cnatar.settings import Runtime

QUESTIONS = ["When does the ferry run?", "Why?", "What do tickets cost?"]
ANSWERS = ["The hovercraft resumed service on Monday.", "Dredging has narrowed the channel. " * 99, "Still £4."]


def save_tiny(folder, family, kind):
    torch.manual_seed(0)
    shape = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4, "initializer_range": 0.2}
    places = 512 if "bert" in family.removeprefix("roberta") else 514
    config = transformers.AutoConfig.for_model(family, vocab_size=30522, max_position_embeddings=places, **shape)
    kind.from_config(config).save_pretrained(folder)
    transformers.AutoTokenizer.from_pretrained(store.hub_folder(languages.row("en").small.words)).save_pretrained(
        folder
    )


def in_torch(path):
    return Encoder(folder := ModelFolder(path), TorchBackend(PackedEncoder.load(folder), "cpu", "float32"))


def reference_logits(folder, *texts):
    batch = transformers.AutoTokenizer.from_pretrained(folder)(
        *texts, padding=True, truncation=True, return_tensors="pt"
    )
    with torch.no_grad():
        return transformers.AutoModelForSequenceClassification.from_pretrained(folder)(**batch).logits.numpy()


@pytest.mark.parametrize("family", ["bert", "distilbert", "roberta", "mpnet"])
def test_classifiers_match_transformers(family, tmp_path):
    save_tiny(tmp_path, family, transformers.AutoModelForSequenceClassification)
    encoder = in_torch(tmp_path)
    for texts in [QUESTIONS], [QUESTIONS, ANSWERS]:
        np.testing.assert_allclose(encoder.logits(*texts), reference_logits(tmp_path, *texts), atol=1e-4)
    assert encoder.logits([]).shape == (0, 2)


def test_the_real_cross_encoder_on_this_processor():
    name = "cross-encoder/ms-marco-MiniLM-L6-v2"
    expected = reference_logits(store.hub_folder(name), QUESTIONS, ANSWERS)
    np.testing.assert_allclose(encoders.load(name, Runtime()).logits(QUESTIONS, ANSWERS), expected, atol=0.4)


@pytest.fixture(scope="module")
def transformer(tmp_path_factory):
    save_tiny(folder := tmp_path_factory.mktemp("tiny"), "bert", transformers.AutoModel)
    return modules.Transformer(str(folder))


@pytest.mark.parametrize("pooling", ["mean", "cls"])
def test_a_chain_of_dense_layers_matches_sentence_transformers(transformer, pooling, tmp_path):
    dense = modules.Dense(32, 16, activation_function=torch.nn.ReLU()), modules.Normalize(), modules.Dense(16, 8)
    model = SentenceTransformer(modules=[transformer, modules.Pooling(32, pooling), *dense], device="cpu")
    model.save(str(tmp_path), create_model_card=False)
    expected = model.encode(QUESTIONS, normalize_embeddings=True)
    np.testing.assert_allclose(in_torch(tmp_path).sentences(QUESTIONS), expected, atol=1e-5)


@pytest.mark.parametrize(
    ("file", "changes", "cause"),
    [
        ("1_Pooling/config.json", {"pooling_mode": "max"}, "max pooling"),
        ("1_Pooling/config.json", {"pooling_mode": ["cls", "mean"]}, "cls and mean pooling"),
        ("1_Pooling/config.json", {"pooling_mode": None, "pooling_mode_lasttoken": True}, "lasttoken pooling"),
        ("2_Dense/config.json", {"activation_function": "torch.nn.modules.activation.GELU"}, "GELU"),
        ("2_Dense/config.json", {"use_residual": True}, "dense layer"),
        ("config_sentence_transformers.json", {"prompts": {"q": "query: "}, "default_prompt_name": "q"}, "prompt"),
    ],
)
def test_what_would_give_other_vectors_is_refused(transformer, tmp_path, file, changes, cause):
    model = SentenceTransformer(modules=[transformer, modules.Pooling(32), modules.Dense(32, 8)], device="cpu")
    model.save(str(tmp_path), create_model_card=False)
    (tmp_path / file).write_text(json.dumps(json.loads((tmp_path / file).read_text()) | changes))
    with pytest.raises(SetupError, match=cause):
        in_torch(tmp_path).sentences(QUESTIONS)
