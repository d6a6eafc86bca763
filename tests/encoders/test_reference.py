"""Each fast path against the plain library call that it replaces."""

import numpy as np
import pytest
import torch
import transformers
from sentence_transformers import SentenceTransformer

from cnatar import encoders, languages, store
from cnatar.encoders.encoder import Encoder
from cnatar.encoders.model_folder import ModelFolder
from cnatar.encoders.torch_backend import TorchBackend
from cnatar.encoders.transformer import PackedEncoder
from cnatar.settings import Runtime
from cnatar.system import progress

ENGLISH = languages.row("en")
SMALL, BERT, T5 = ENGLISH.small.words, ENGLISH.large.words, ENGLISH.large.sentences
TEXTS = [
    "The unaffordable hovercraft resumed service on Monday.",
    "Yes.",
    "Crossings will take longer than usual, the operator said, because dredging has narrowed the channel.",
    "Tickets for bikes & trailers still cost £4.",
]


def spans(texts):
    words = [
        (t, text.index(word), text.index(word) + len(word)) for t, text in enumerate(texts) for word in text.split()
    ]
    return tuple(np.array(column) for column in zip(*words, strict=True))


def reference_words(folder, texts):
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    model = transformers.AutoModel.from_pretrained(folder, dtype=torch.float32).eval()
    states, offsets = [], []
    for text in texts:
        inputs = tokenizer(text, return_offsets_mapping=True, return_tensors="pt", return_token_type_ids=False)
        offsets.append(inputs.pop("offset_mapping")[0])
        with torch.no_grad():
            states.append(sum(model(**inputs, output_hidden_states=True).hidden_states[-4:])[0])
    vectors = [
        states[t][(offsets[t][:, 0] < end) & (offsets[t][:, 1] > start)].mean(0)
        for t, start, end in zip(*spans(texts), strict=True)
    ]
    return torch.nn.functional.normalize(torch.stack(vectors)).numpy()


def in_torch(folder, precision="float32"):
    return Encoder(ModelFolder(folder), TorchBackend(PackedEncoder.load(ModelFolder(folder)), "cpu", precision))


def cosines(ours, theirs):
    return (ours.astype(np.float32) * theirs).sum(axis=1)


@pytest.mark.parametrize("name", [SMALL, BERT])
def test_word_vectors_match_transformers(name):
    folder = store.hub_folder(name)
    expected = reference_words(folder, TEXTS)
    np.testing.assert_allclose(in_torch(folder).words(TEXTS, *spans(TEXTS)), expected, atol=5e-4)
    assert cosines(encoders.load(name, Runtime()).words(TEXTS, *spans(TEXTS)), expected).min() > 0.99


@pytest.mark.parametrize("name", [SMALL, T5])
def test_sentence_vectors_match_sentence_transformers(name):
    folder = store.hub_folder(name)
    expected = SentenceTransformer(str(folder), device="cpu").float().encode(TEXTS, normalize_embeddings=True)
    np.testing.assert_allclose(in_torch(folder).sentences(TEXTS), expected, atol=1e-5)
    assert cosines(encoders.load(name, Runtime()).sentences(TEXTS), expected).min() > 0.995


def test_one_pass_gives_what_two_do():
    for encoder in in_torch(store.hub_folder(SMALL)), encoders.load(SMALL, Runtime(device="cpu", precision="float32")):
        words, sentences = encoder.words_and_sentences(TEXTS, *spans(TEXTS))
        np.testing.assert_allclose(words, encoder.words(TEXTS, *spans(TEXTS)), atol=5e-4)
        np.testing.assert_allclose(sentences, encoder.sentences(TEXTS), atol=1e-5)


def test_progress_is_reported_and_can_stop_the_work():
    def stop(*report):
        reports.append(report)
        if len(reports) == 2:
            raise TimeoutError

    reports = []
    with progress.reported_to(stop), pytest.raises(TimeoutError):
        encoders.load(SMALL, Runtime(device="cpu")).sentences(["word " * 126] * 9)
    assert reports == [("embed", 1, 9), ("embed", 2, 9)]


def test_openvino_in_float32_is_exact():
    vectors = encoders.load(SMALL, Runtime(device="cpu", precision="float32")).words(TEXTS, *spans(TEXTS))
    np.testing.assert_allclose(vectors, reference_words(store.hub_folder(SMALL), TEXTS), atol=5e-4)


@pytest.mark.parametrize("precision", ["float16", "bfloat16"])
def test_torch_in_half_precision_agrees(precision):
    folder = store.hub_folder(SMALL)
    assert (
        cosines(in_torch(folder, precision).words(TEXTS, *spans(TEXTS)), reference_words(folder, TEXTS)).min() > 0.995
    )


@pytest.mark.parametrize("family", ["distilbert", "mpnet", "roberta", "xlm-roberta"])
def test_other_families_match_transformers(family, tmp_path):
    torch.manual_seed(0)
    shape = {"hidden_size": 32, "num_hidden_layers": 5, "num_attention_heads": 4, "initializer_range": 0.2}
    config = transformers.AutoConfig.for_model(family, vocab_size=30522, max_position_embeddings=514, **shape)
    transformers.AutoModel.from_config(config).save_pretrained(tmp_path)
    transformers.AutoTokenizer.from_pretrained(store.hub_folder(SMALL)).save_pretrained(tmp_path)
    np.testing.assert_allclose(
        in_torch(tmp_path).words(TEXTS, *spans(TEXTS)), reference_words(tmp_path, TEXTS), atol=5e-4
    )


def test_a_relative_bias_is_laid_out_for_fused_attention(tmp_path):
    config = transformers.MPNetConfig(hidden_size=24, num_hidden_layers=1, num_attention_heads=12, intermediate_size=8)
    transformers.AutoModel.from_config(config).save_pretrained(tmp_path)
    transformers.AutoTokenizer.from_pretrained(store.hub_folder(SMALL)).save_pretrained(tmp_path)
    encoder, strides = in_torch(tmp_path), []
    encoder.backend.encoder.layers[0].register_forward_pre_hook(lambda _, inputs: strides.append(inputs[1].stride()))
    encoder.sentences(TEXTS)
    assert strides and all(stride[-1] == 1 and stride[-2] % 16 == 0 for stride in strides)


def test_a_sentence_over_the_models_length_is_read_in_windows():
    half = " ".join(["red crates and blue barrels"] * 60)
    encoder = encoders.load(SMALL, Runtime(device="cpu", precision="float32"))
    alone = encoder.words([half], np.array([0]), np.array([4]), np.array([10]))
    both = encoder.words([f"{half} {half}"], np.array([0]), np.array([len(half) + 5]), np.array([len(half) + 11]))
    np.testing.assert_allclose(both, alone, atol=5e-4)


def test_running_out_of_memory_halves_the_batch():
    encoder = in_torch(store.hub_folder(SMALL))
    texts = [f"{text} It was day {day}." for day in range(12) for text in TEXTS]
    expected, refused = encoder.sentences(texts), []

    def small_memory(_, inputs):
        if len(inputs[0]) > 2:
            refused.append(len(inputs[0]))
            raise torch.OutOfMemoryError

    encoder.backend.encoder.register_forward_pre_hook(small_memory)
    np.testing.assert_allclose(encoder.sentences(texts), expected, atol=1e-5)
    assert refused[1] <= refused[0] / 2
