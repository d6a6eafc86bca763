"""The path that feeds a GPU, run on the CPU, and the choice of a device."""

import logging
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
import torch

from cnatar import Document, Failure, Ranker, SetupError, batches
from cnatar.settings import Runtime
from cnatar.system import gpus, machine
from cnatar.system.processes import Pool

CARD = gpus.Gpu(0, "0", 8 << 30)


@pytest.fixture(scope="module")
def worker():
    with closing(Pool(1)) as pool:
        yield pool


@pytest.fixture
def pretended(standard, worker, monkeypatch):
    """A ranker that takes itself to be on a GPU."""
    ranker = Ranker(standard.settings, Runtime(device="cpu"))
    ranker.device = "cuda"
    monkeypatch.setattr(batches.gpus, "survey", lambda: gpus.Survey((CARD,)))
    monkeypatch.setattr(batches, "_lasting_workers", lambda count: worker)
    monkeypatch.setattr(batches, "BLOCK", 30)
    return ranker


def test_documents_share_a_pass_and_rank_as_they_do_alone(pretended, article, monkeypatch):
    passes, together = [], Ranker.embed_together
    monkeypatch.setattr(Ranker, "embed_together", lambda self, some: passes.append(len(some)) or together(self, some))
    sources = ["", Failure("lost", "unreadable", "gone"), "Rain fell. Crops grew.", article, article, "It is dry."]
    empty, lost, short, first, *others = pretended.rank_many(sources, errors="record")
    assert (passes[0] >= 3, sum(passes)) == (True, 5)
    assert (len(empty), lost, len(short), len(others)) == (0, sources[1], 2, 2)
    assert first[0].text == pretended.rank(article)[0].text


def test_an_error_in_a_shared_pass_is_reported(pretended, monkeypatch):
    monkeypatch.setattr(Ranker, "embed_together", lambda self, some: 1 / 0)
    results = list(pretended.rank_many(["Rain fell. Crops grew."] * 6, errors="record"))
    assert [(result.id, result.error[:17]) for result in results] == [(id, "ZeroDivisionError") for id in "012345"]


def test_blocks_that_wait_for_the_gpu_go_together_as_far_as_its_memory_allows(standard, worker, monkeypatch):
    passes, encode, go = [], batches._encode, threading.Event()
    monkeypatch.setattr(
        batches, "_encode", lambda *given: passes.append(len(given[1])) or (go.wait() and encode(*given))
    )
    monkeypatch.setattr(batches, "batch_for", lambda gpu: 30)
    relay = batches.Relay(standard, worker, [(CARD, None)])
    with ThreadPoolExecutor(5) as threads:
        answers = [threads.submit(relay.rank, [(Document(id, "Rain fell."), [None])], list) for id in "abcde"]
        while sum(passes) + len(relay._waiting) < 5 and not any(answer.done() for answer in answers):
            time.sleep(0.01)
        go.set()
    assert [answer.result()[0][0].id for answer in answers] == list("abcde")
    assert (max(passes), sum(passes)) == (3, 5)


def test_a_card_that_runs_no_kernel_is_not_usable(monkeypatch):
    def ones(count, device):
        if device == "cuda:1":
            raise RuntimeError("CUDA error: no kernel image is available\nFor debugging consider...")
        return torch.zeros(count)

    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "5,7")
    monkeypatch.setattr(torch.version, "cuda", "13.0")
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setattr(torch.cuda, "mem_get_info", lambda place: (9, 10))
    monkeypatch.setattr(torch, "ones", ones)
    assert gpus._try_each() == gpus.Survey((gpus.Gpu(0, "5", 9),), "CUDA error: no kernel image is available")


@pytest.mark.skipif(torch.version.cuda is not None, reason="needs torch's CPU build")
def test_auto_falls_back_with_one_line_and_this_process_never_asks_torch(monkeypatch, caplog):
    monkeypatch.setattr(gpus, "_has_driver", lambda: True)
    monkeypatch.setattr(gpus, "_survey", gpus.once(gpus._survey.__wrapped__))
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    monkeypatch.setitem(sys.modules, "torch", None)
    with caplog.at_level(logging.WARNING, "cnatar"):
        assert [machine.device(Runtime()) for _ in range(2)] == ["cpu", "cpu"]
    assert caplog.messages == ["torch cannot drive the GPU (this build of torch has no CUDA), so the CPU is used"]
    with pytest.raises(SetupError, match="has no CUDA"):
        machine.device(Runtime(device="cuda"))
