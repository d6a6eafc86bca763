from functools import partial

import pytest


@pytest.fixture
def rank(cli):
    return partial(cli, "rank")


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Makes small documents in an empty working directory."""
    monkeypatch.chdir(tmp_path)

    def call(*names, text="The ferry is back. Tickets cost more."):
        for name in names:
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)

    return call
