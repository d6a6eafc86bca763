import csv
import itertools
import json
from pathlib import Path

import pytest
import torch

from cnatar.opinions.summarizer import Summarizer

EXAMPLE = Path(__file__).parents[2] / "examples" / "reviews.csv"
KETTLE = [row["text"] for row in csv.DictReader(EXAMPLE.read_text().splitlines())]


@pytest.fixture(scope="session", autouse=True)
def one_thread():
    """These models are too small to gain from a second thread, which stalls on a busy machine."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(before)


@pytest.fixture(scope="session")
def kettle():
    return KETTLE


@pytest.fixture(scope="session")
def summarizer():
    loaded = Summarizer.load()
    loaded.summarize(KETTLE)  # So that no test sees the download's message.
    return loaded


@pytest.fixture
def summarize(cli, summarizer):
    def call(items, *options):
        lines = "".join(json.dumps({"id": id, "reviews": reviews}) + "\n" for id, reviews in items.items())
        return cli("opinions", "summarize", *options, input=lines)

    return call


@pytest.fixture(scope="session")
def tiny_items():
    parts = {"screen": "bright and sharp", "battery": "weak", "case": "thin but sturdy", "speaker": "loud"}
    sentences = [f"The {part} is {quality}." for part, quality in parts.items()]
    return [[" ".join(pair) for pair in itertools.permutations(sentences, 2)][start::3] for start in range(3)]


@pytest.fixture
def write(tmp_path):
    def save(name, content, encoding="utf-8"):
        text = content if isinstance(content, str) else "".join(json.dumps(row) + "\n" for row in content)
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save
