import json
from functools import partial

import pytest

from cnatar.evaluation.cache import Cache


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setattr("cnatar.evaluation.run.Cache", partial(Cache, tmp_path_factory.getbasetemp() / "evaluation"))


@pytest.fixture
def save(tmp_path):
    def save(*records, name="set.jsonl"):
        (tmp_path / name).write_text("".join(json.dumps(record) + "\n" for record in records))
        return tmp_path / name

    return save


@pytest.fixture
def evaluate(cli):
    """The JSON report, with `scores`: each value by (system, measure), at the last length."""

    def evaluate(dataset, *arguments, systems=(), status=0):
        arguments += tuple(f"--system={system}" for system in systems)
        result = cli("evaluate", "--dataset", dataset, "--format", "json", *arguments)
        assert (result.status, result.err) == (status, "")
        report = json.loads(result.out)
        return report | {"scores": {(row["system"], row["measure"]): row["value"] for row in report["results"]}}

    return evaluate
