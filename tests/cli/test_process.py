"""The command as a process: signals, and systems that lack POSIX's calls."""

import os
import signal
import subprocess
import sys
import time

import pytest

pytestmark = pytest.mark.usefixtures("files")
# Python runs this in every process, workers too. The libraries that it imports first have their own ways on Windows.
WITHOUT_POSIX = """
import concurrent.futures.thread, filelock, logging, os, random, signal, subprocess, sys
sys.modules.update(fcntl=None)
del os.fork, os.register_at_fork, os.sched_getaffinity, signal.SIGHUP
os.getppid = lambda: 1  # On Windows it is the virtual environment's launcher.
"""


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_no_partial_file_outlasts_a_termination_or_the_run_after_a_kill(cli, files, number):
    (files / "out").write_text("earlier")
    with subprocess.Popen([sys.executable, "-m", "cnatar", "rank", "-o", "out"], stdin=subprocess.PIPE) as process:
        while not list(files.glob(".*.partial")) and process.poll() is None:
            time.sleep(0.01)
        assert cli("rank", "b.txt", "-o", "out").status == 0
        assert len(list(files.glob(".*.partial"))) == 1  # A live run's is left alone.
        process.send_signal(number)
        assert process.wait(60) == (143 if number == signal.SIGTERM else -number)
    if number == signal.SIGKILL:
        cli("rank", "b.txt", "-o", "out")
    assert (list(files.glob(".*")), (files / "out").read_text()) == ([], cli("rank", "b.txt").out)


def test_a_run_in_which_everything_fails_keeps_the_earlier_output(cli, files):
    assert cli("rank", "gone.txt", "-o", "b.txt").status == 1
    assert (files / "b.txt").read_text().startswith("The bakery")


def test_folders_readers_and_workers_run_without_posix(files, tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    (site / "sitecustomize.py").write_text(WITHOUT_POSIX)
    (files / "rows.jsonl").write_text('{"text": "Rain fell."}\n{"text": "Crops grew."}\n')
    (files / "page.html").write_text("<p>The ferry is back.</p>")
    command = [sys.executable, "-m", "cnatar", "rank", ".", "--output-dir", "out", "--jobs", "2", "--preset", "fast"]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join([str(site), *sys.path])}
    assert subprocess.run([sys.executable, "-c", "import fcntl"], env=environment, capture_output=True).returncode
    said = [subprocess.run(command, env=environment, capture_output=True, text=True).stderr for _ in range(2)]
    assert said == ["cnatar: 5 ranked\n", "cnatar: 5 already done\n"]


def test_ranking_on_a_cpu_never_imports_torch():
    command = [sys.executable, "-X", "importtime", "-m", "cnatar", "summarize", "a.txt", "--device", "cpu"]
    imported = {
        line.split("|")[-1].strip()
        for line in subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
    }
    assert imported & {"spacy.tokens", "torch.nn", "sklearn.base"} == {"spacy.tokens"}
