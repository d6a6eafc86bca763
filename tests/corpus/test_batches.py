"""The path that feeds a GPU, run on the CPU."""

import pytest

from cnatar import Failure, Ranker, batches


@pytest.fixture
def passes(monkeypatch):
    """Puts all documents in one batch, and records how many share each pass."""
    counts, together = [], Ranker.embed_together
    monkeypatch.setattr(batches.concurrency, "batches", lambda items, size, least: [list(items)])
    monkeypatch.setattr(Ranker, "embed_together", lambda self, some: counts.append(len(some)) or together(self, some))
    return counts


def test_documents_share_a_pass_and_rank_as_they_do_alone(standard, article, passes):
    sources = [article, "", Failure("lost", "unreadable", "gone"), "Rain fell. Crops grew."]
    first, empty, lost, last = standard.rank_many(sources, errors="record")
    assert (passes, len(empty), lost, len(last)) == ([3], 0, sources[2], 2)
    assert first[0].text == standard.rank(article)[0].text


def test_an_error_in_a_shared_pass_is_reported(standard, passes, monkeypatch):
    monkeypatch.setattr(Ranker, "embed_together", lambda self, some: 1 / (len(some) == 1))
    results = list(standard.rank_many(["Rain fell.", "Crops grew."], errors="record"))
    assert [(result.id, result.error[:17]) for result in results] == [(id, "ZeroDivisionError") for id in "01"]
