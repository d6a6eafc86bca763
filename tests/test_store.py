import json
import os
import platform
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from types import SimpleNamespace

import huggingface_hub
import pytest

from cnatar import SetupError, languages, store
from cnatar.system import gpus
from cnatar.toolkit import fingerprint

SMALL = languages.row("en").small.words
# The real command line, which dies on any use of the network or write to the cache, and names needless imports.
WATCHED = """
import atexit, os, sys

def watch(event, arguments):
    writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR) or event in ("os.mkdir", "os.rename")
    if event in ("socket.connect", "socket.getaddrinfo") or writes and os.environ["CNATAR_CACHE"] in str(arguments[0]):
        os._exit(99)

sys.addaudithook(watch)
needless = ["torch", "transformers", "huggingface_hub", "rattler", "openvino_telemetry"]
atexit.register(lambda: print(*filter(sys.modules.get, needless), end="", file=sys.stderr))
from cnatar.cli import main
main()
"""


def run(*arguments, program=("-m", "cnatar"), **environment):
    command = [sys.executable, *program, *map(str, arguments)]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)


def test_a_moved_cache_is_only_read_and_no_connection_is_tried(standard, article, tmp_path):
    for part in ("spacy", f"hub/{store.identity(SMALL)}", f"openvino/{store.identity(SMALL)}"):
        if (store.cache_root() / part).exists():
            shutil.copytree(store.cache_root() / part, tmp_path / part)
    done = run("rank", article, program=("-c", WATCHED), CNATAR_CACHE=str(tmp_path))
    assert (done.returncode, done.stderr, done.stdout) == (0, "", f"{standard.rank(article)}\n")


@pytest.mark.parametrize("environment", [{"HF_HUB_OFFLINE": "1"}, {"HF_ENDPOINT": "unusable"}])
def test_no_network_and_no_cache_is_one_line(article, tmp_path, environment):
    if (store.cache_root() / "spacy").exists():
        (tmp_path / "spacy").symlink_to(store.cache_root() / "spacy")
    done = run("rank", article, CNATAR_CACHE=str(tmp_path), HF_HUB_CACHE=str(tmp_path), **environment)
    assert done.returncode == 3
    assert done.stderr.count("\n") == 1 and "cnatar models download" in done.stderr


def test_an_interrupted_download_leaves_nothing(tmp_path, monkeypatch):
    def cut_off(name, local_dir, **options):
        local_dir.mkdir(exist_ok=True)
        (local_dir / "config.json").write_text("{")
        raise ConnectionError("reset")

    monkeypatch.setenv("CNATAR_CACHE", str(tmp_path))
    monkeypatch.setattr(store, "_WAITS", (0,))
    monkeypatch.setattr(store, "_snapshot", lambda name: None)
    monkeypatch.setattr(huggingface_hub, "model_info", lambda *_, **__: huggingface_hub.ModelInfo(id=SMALL, sha="0"))
    monkeypatch.setattr(huggingface_hub, "snapshot_download", cut_off)
    with pytest.raises(SetupError, match="reset"):
        store.hub_folder(SMALL)
    assert not store.has_encoder(SMALL) and not list(tmp_path.rglob("config.json"))


@pytest.mark.parametrize(("statuses", "fetched"), [([429, 503], True), ([404], False), ([429] * 3, False)])
def test_a_busy_hub_is_asked_again(tmp_path, monkeypatch, statuses, fetched):
    failures, left = [ConnectionError("reset")], list(statuses)

    def model_info(*_, **__):
        if left:
            response = SimpleNamespace(status_code=left.pop(0), headers={"retry-after": "0"})
            raise type("HubError", (OSError,), {"response": response})
        return huggingface_hub.ModelInfo(id="own/model", sha="0")

    def snapshot_download(name, local_dir, **_):
        if failures:
            raise failures.pop()
        local_dir.mkdir(exist_ok=True)

    monkeypatch.setenv("CNATAR_CACHE", str(tmp_path))
    monkeypatch.setattr(store, "_WAITS", (0, 0))
    monkeypatch.setattr(huggingface_hub, "model_info", model_info)
    monkeypatch.setattr(huggingface_hub, "snapshot_download", snapshot_download)
    with suppress(SetupError):
        store.hub_folder("own/model")
    assert (store.has_encoder("own/model"), left) == (fetched, [])


def test_a_whole_pinned_snapshot_in_the_hubs_own_cache_serves_offline(tmp_path, monkeypatch):
    name = languages.row("en").large.sentences
    row = languages.manifest()["encoders"][name]
    snapshot = tmp_path / f"models--{name.replace('/', '--')}" / "snapshots" / row["revision"]
    (snapshot / "2_Dense").mkdir(parents=True)
    monkeypatch.setenv("CNATAR_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    for file in ("config.json", "model.safetensors", "tokenizer_config.json", "tokenizer.json"):
        (snapshot / file).write_text(file)
    with pytest.raises(SetupError, match="offline"):  # As transformers leaves it: without the dense layer.
        store.hub_folder(name, offline=True)
    for file in row["files"]:
        (snapshot / file).write_text(file)
    folder = store.hub_folder(name, offline=True)
    assert folder.is_relative_to(tmp_path / "cache")
    assert (folder / "2_Dense/model.safetensors").read_text() == "2_Dense/model.safetensors"


@pytest.mark.skipif(not hasattr(os, "fork"), reason="no fork")
def test_a_fork_waits_for_models_that_are_loading_ahead():
    program = """
import os, signal, sys, time, cnatar
cnatar.Ranker.load(device="cpu").toolkit("en").load_ahead()
while "openvino" not in sys.modules:  # Now the thread holds the lock on its import.
    time.sleep(0.001)
if not os.fork():
    signal.alarm(40)
    print(len(cnatar.rank("Rain fell. Crops grew.", device="cpu")), flush=True)
    os._exit(0)
os.wait()
"""
    assert run(program=("-c", program)).stdout == "2\n"


def test_of_several_builders_one_builds_and_clears_what_a_killed_one_left(tmp_path):
    builds, together = [], threading.Barrier(4)
    (tmp_path / ".killed.partial").mkdir()

    def build(partial):
        builds.append(partial.mkdir())
        (partial / "weights").write_text("whole")

    def fetch(_):
        together.wait()
        return (store.build_once(tmp_path / "model", build) / "weights").read_text()

    assert list(ThreadPoolExecutor(4).map(fetch, range(4))) == ["whole"] * 4
    assert len(builds) == 1 and not list(tmp_path.glob(".*.partial"))


@pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="it limits an x86 processor")
def test_without_vnni_int8_still_follows_float32_and_without_avx2_it_is_not_taken():
    program = """
from cnatar import Ranker, encoders
texts = ["The hovercraft resumed service on Monday.", "Yes.", "Dredging has narrowed the channel, it said."]
tuned, exact = Ranker.load(device="cpu"), Ranker.load(device="cpu", precision="float32")
ours, theirs = (ranker.toolkit("en").sentence_encoder().sentences(texts) for ranker in (tuned, exact))
print(encoders.precision(tuned.runtime), (ours * theirs).sum(axis=1).mean() > 0.995)
"""
    assert run(program=("-c", program), ONEDNN_MAX_CPU_ISA="AVX2").stdout == "int8 True\n"
    assert run(program=("-c", program), ONEDNN_MAX_CPU_ISA="AVX").stdout == "float32 True\n"


def test_cuda_without_a_gpu_is_a_clear_error(cli, article, monkeypatch):
    monkeypatch.setattr(gpus, "survey", gpus.Survey)
    result = cli("rank", article, "--device", "cuda")
    assert result.status == 3 and "--device cpu" in result.err


def test_a_folder_that_is_no_model(cli, article, tmp_path):
    result = cli("rank", article, "--word-model", tmp_path)
    assert result.status == 3 and "config.json" in result.err and result.err.count("\n") == 1


def test_models_list(cli):
    lines = cli("models", "list").out.splitlines()
    assert next(line for line in lines if SMALL in line).endswith("present")
    assert "CC-BY-NC" in next(line for line in lines if "Italian" in line)


def test_the_fingerprint_knows_the_languages_models_and_the_pipelines_version(standard, tmp_path):
    settings, runtime = standard.settings, standard.runtime
    assert fingerprint(settings, runtime, "embed", "de") != fingerprint(settings, runtime, "embed", "en")
    prints = set()
    for version in ("1.0", "1.1"):
        (tmp_path / "meta.json").write_text(json.dumps({"lang": "en", "name": "own", "version": version}))
        prints.add(fingerprint(settings.but(spacy_model=str(tmp_path)), runtime, "parse"))
    assert len(prints) == 2
