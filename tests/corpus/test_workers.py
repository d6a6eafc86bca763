import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import psutil
import pytest

from cnatar import Settings
from cnatar.corpus import workers
from cnatar.corpus.job import Job
from cnatar.settings import Runtime
from cnatar.system import gpus, machine
from cnatar.system.processes import Pool

ROWS = "".join(json.dumps({"text": f"Ferry {n} is back. It was {n} days late."}) + "\n" for n in range(12)) + "{\n"
FATAL = """
import os
from pathlib import Path
from cnatar.corpus.outcome import Outcome

def do(job, tasks):
    for task in tasks:
        if task.document.text == "always" or (task.document.text == "once" and not Path("died").exists()):
            Path("died").touch()
            os.kill(os.getpid(), 9)
    return [Outcome(task.document.id, task.document.text + "\\n") for task in tasks]
"""


@pytest.fixture
def calls(monkeypatch):
    """The pool and the function's name, for each call to another process."""
    made, call = [], Pool.call
    monkeypatch.setattr(Pool, "call", lambda pool, *given: made.append((pool, given[0].__name__)) or call(pool, *given))
    return made


def test_workers_start_only_when_work_backs_up_and_print_the_same(rank, monkeypatch, calls):
    monkeypatch.setattr(machine, "cores", lambda: 2)
    monkeypatch.setattr(machine, "free_memory", lambda: 8 << 30)
    options = ["--preset", "fast", "--format", "json", "--query", "late", "--query", "ferry"]
    alone = rank(*options, input=ROWS)
    assert not calls
    monkeypatch.setattr(workers.Needs, "of", lambda job: workers.Needs(1, 1, backlog=2_000, batch=500))
    assert rank(*options, input=ROWS) == alone
    assert 0 < len(calls) < 12  # They went in batches.


def test_each_gpu_gets_a_process_between_the_workers(rank, monkeypatch, calls):
    """The cards are pretended: their processes encode by spelling."""
    options = ["--preset", "fast", "-n", 1, "--query", "late", "--query", "ferry"]
    alone, ranker = rank(*options, input=ROWS), Job.ranker
    monkeypatch.setattr(Job, "has_encoder", True)
    monkeypatch.setattr(gpus, "survey", lambda: gpus.Survey(tuple(gpus.Gpu(n, str(n), 8 << 30) for n in range(2))))
    monkeypatch.setattr(Job, "ranker", lambda job: ranker(Job(job.settings, Runtime(device="cpu"))))
    assert rank(*options, "--jobs", 1, input=ROWS) == alone
    assert {name for _, name in calls} == {"_parse", "_encode", "_finish"}
    assert len({pool for pool, name in calls if name == "_encode"}) == 2


@pytest.mark.parametrize(
    ("preset", "cores", "gigabytes", "expected"),
    [("large", 2, 64, 1), ("large", 16, 64, 4), ("large", 16, 3, 1), ("standard", 2, 8, 2), ("fast", 64, 3, 8)],
)
def test_the_default_suits_the_cores_and_the_memory(preset, cores, gigabytes, expected):
    assert workers.count_for(Job(Settings.of(preset)), cores, gigabytes << 30) == expected


def test_a_dead_workers_documents_are_retried_and_only_a_fatal_one_fails(rank, write, tmp_path, monkeypatch):
    write("fatal.py", text=FATAL)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(workers, "_do", __import__("fatal").do)
    rows = "".join(json.dumps({"id": text, "text": text}) + "\n" for text in ("once", "always", "fine"))
    result = rank("--jobs", 2, "--device", "cpu", input=rows)
    assert (result.status, result.out, result.err.count("\n")) == (1, "once\nfine\n", 1)
    assert "always: the worker died" in result.err


def test_a_busy_child_dies_with_its_parent():
    script = (
        "import os, time; from cnatar.system.processes import Pool\n"
        "child = Pool(); print(child.call(os.getpid), flush=True); child.call(time.sleep, 600)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        child = psutil.Process(int(parent.stdout.readline()))
        time.sleep(0.1)
        os.kill(parent.pid, signal.SIGKILL)
    with pytest.raises(psutil.NoSuchProcess):
        for _ in range(600):
            if child.status() == psutil.STATUS_ZOMBIE:
                raise psutil.NoSuchProcess(child.pid)
            time.sleep(0.05)


@pytest.mark.skipif(not find_spec("ray"), reason="needs the ray extra")
def test_ray_keeps_to_loopback_and_writes_what_a_plain_run_writes(rank, write):
    loopback_only = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    if subprocess.call(["env", *loopback_only, "true"], stderr=subprocess.DEVNULL):
        pytest.skip("needs a network namespace")
    write("r.jsonl", text=ROWS)
    command = [sys.executable, "-m", "cnatar", "rank", "r.jsonl", "--output-dir", "ray", "--ray"]
    driver = psutil.Popen([*loopback_only, *command], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    programs, addresses = set(), set()
    while driver.poll() is None:
        with suppress(psutil.NoSuchProcess, psutil.AccessDenied):
            programs.update(Path(part).name for child in driver.children() for part in child.cmdline()[:3])
            for table in ("tcp", "tcp6"):
                with suppress(OSError):
                    sockets = Path(f"/proc/{driver.pid}/net/{table}").read_text().splitlines()[1:]
                    addresses.update(row.split()[1].partition(":")[0] for row in sockets if "raylet" in programs)
        time.sleep(0.2)
    assert (driver.returncode, *driver.communicate()) == rank("r.jsonl", "--output-dir", "plain")
    assert programs & {"raylet", "dashboard.py"} == {"raylet"}
    assert {address[-8:] for address in addresses} == {"0100007F"}  # 127.0.0.1
    assert Path("ray/r.jsonl.jsonl").read_bytes() == Path("plain/r.jsonl.jsonl").read_bytes()


@pytest.mark.parametrize("preset", ["standard", "fast"])
def test_asking_for_a_gpu_that_is_not_there_stops_the_run(rank, monkeypatch, preset):
    monkeypatch.setattr(gpus, "survey", gpus.Survey)
    result = rank("--preset", preset, "--device", "cuda", input=ROWS)
    assert (result.status, result.out, result.err.count("--device cpu")) == (3, "", 1)
