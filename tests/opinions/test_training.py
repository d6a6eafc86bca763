import json
from itertools import islice

import pytest
import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from cnatar.opinions.recursum.model_file import ModelFile
from cnatar.opinions.recursum.settings import Architecture, Schedule
from cnatar.opinions.summarizer import SHIPPED, Summarizer
from cnatar.opinions.training.trainer import Trainer, state_path
from cnatar.settings import Runtime

SHAPE = Architecture(vocabulary=320, embedding=24, encoder=16, decoder=32, latent=6, branches=(2, 2))
CPU = Runtime(device="cpu", precision="float32")
TINY = ["--vocabulary", 280, "--embedding", 8, "--encoder", 8, "--decoder", 8, "--latent", 4, "--batch", 1]


@pytest.fixture
def reviews(write, tiny_items):
    return write("reviews.jsonl", [{"item": n, "text": text} for n, item in enumerate(tiny_items) for text in item])


def test_a_tiny_corpus_is_learnt(tiny_items, tmp_path):
    schedule = Schedule(steps=150, batch=1, learning_rate=0.02, annealing=1000)
    figures = list(Trainer(tiny_items, tmp_path / "m", SHAPE, schedule, CPU).run())
    assert figures[-1]["reconstruction"] < figures[0]["reconstruction"] / 10
    summary = Summarizer.load(tmp_path / "m", method="paper").summarize(tiny_items[0])
    assert len(summary.sentences) >= 2
    assert all(sentence.text in " ".join(tiny_items[0]) for sentence in summary.sentences)


def test_a_resumed_run_equals_an_unbroken_one(tiny_items, tmp_path):
    def trainer(name, seed=0):
        return Trainer(
            tiny_items, tmp_path / name, SHAPE, Schedule(steps=7, batch=1, seed=seed, discriminate_every=3), CPU
        )

    list(trainer("whole").run())
    list(islice(trainer("broken").run(save_every=3), 5))
    resumed = trainer("broken")
    assert resumed.step == 3
    list(resumed.run())
    list(trainer("other", seed=1).run())
    whole, broken, other = (state_path(tmp_path / name).read_bytes() for name in ("whole", "broken", "other"))
    assert whole == broken != other
    assert (tmp_path / "whole").read_bytes() == (tmp_path / "broken").read_bytes()


@pytest.mark.parametrize(
    "options",
    [["--paper"], ["--no-attention"], ["--discriminate-every", 0], ["--branches", "3", "--precision", "bfloat16"]],
)
def test_each_variant_trains_and_summarizes(cli, reviews, tmp_path, options):
    trained = cli("opinions", "train", reviews, "-o", tmp_path / "m", "--steps", 2, *TINY, *options)
    assert (trained.status, trained.out) == (0, "") and "step 2 of 2" in trained.err
    assert ("discriminator" in trained.err) == (options == ["--paper"])
    result = cli(
        "opinions", "summarize", reviews, "--model", tmp_path / "m", "--method", "verbatim", "--format", "json"
    )
    assert [record["id"] for record in json.loads(result.out)] == ["0", "1", "2"]


def test_training_again_resumes_and_never_replaces_other_work(cli, reviews, tmp_path):
    def train(*options):
        return cli("opinions", "train", reviews, "-o", tmp_path / "m", *TINY, *options)

    train("--steps", 2)
    assert "resuming after step 2" in train("--steps", 3).err
    before = (tmp_path / "m").read_bytes()
    assert "differs in its seed" in train("--steps", 4, "--seed", 5).err
    assert "already at step 3" in train("--steps", 1).err
    state_path(tmp_path / "m").unlink()
    assert train("--steps", 4).status == 2
    assert (tmp_path / "m").read_bytes() == before
    assert train("--steps", 1, "--force").status == 0
    assert ModelFile.read(tmp_path / "m").training["step"] == 1


@pytest.mark.parametrize("options", [["--steps", 0], ["--branches", "4,x"], ["--branches", "99,99"], ["--seed", -1]])
def test_a_wrong_setting_is_one_line(cli, reviews, tmp_path, options):
    result = cli("opinions", "train", reviews, "-o", tmp_path / "m", *options)
    assert (result.status, result.err.count("\n")) == (2, 1)


def test_nothing_to_learn_from_is_one_line(cli, write, tmp_path):
    result = cli("opinions", "train", write("r.txt", "\n👍\n"), "-o", tmp_path / "m")
    assert result.status == 1 and "no review has a sentence" in result.err and not (tmp_path / "m").exists()


def rewritten(path, *, header=None, weights=None):
    with safe_open(SHIPPED, "pt") as file:
        ((key, text),) = file.metadata().items()
    save_file(load_file(SHIPPED) | (weights or {}), path, {key: json.dumps(json.loads(text) | (header or {}))})


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda path: None, "no such model"),
        (lambda path: path.write_bytes(b""), "damaged"),
        (lambda path: path.write_bytes(SHIPPED.read_bytes()[:-999]), "damaged"),
        (lambda path: path.write_bytes(SHIPPED.read_bytes()[:-999] + bytes(999)), "damaged"),
        (lambda path: torch.save({"a": torch.ones(1)}, path), "damaged"),
        (lambda path: save_file({"a": torch.ones(1)}, path), "not an opinion model"),
        (lambda path: rewritten(path, header={"tokenizer": "{}"}), "damaged"),
        (lambda path: rewritten(path, weights={"words": torch.ones(2)}), "damaged"),
        (lambda path: rewritten(path, header={"format": 2}), "format 2"),
    ],
)
def test_a_corrupt_checkpoint_is_one_line(cli, reviews, tmp_path, damage, cause):
    damage(tmp_path / "m")
    result = cli("opinions", "summarize", reviews, "--model", tmp_path / "m")
    assert (result.status, result.out, result.err.count("\n")) == (3, "", 1) and cause in result.err


def test_the_shipped_model_is_small_and_fully_trained():
    training = ModelFile.read(SHIPPED).training
    assert SHIPPED.stat().st_size <= 15e6 and training["step"] == training["steps"]
