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

from cnatar import Document, Settings
from cnatar.corpus import workers
from cnatar.settings import Runtime
from cnatar.system import machine

ROWS = "".join(json.dumps({"text": f"Ferry {n} is back. It was {n} days late."}) + "\n" for n in range(12)) + "{\n"
FATAL = """
import os
from pathlib import Path

def rank(job, documents):
    for document in documents:
        if document.text == "always" or (document.text == "once" and not Path("died").exists()):
            Path("died").touch()
            os.kill(os.getpid(), 9)
    return [document.id for document in documents]
"""


def test_a_long_run_moves_to_workers_and_prints_the_same(rank, monkeypatch):
    alone = rank("--jobs", 1, "--format", "jsonl", input=ROWS)
    calls, original = [], workers.Workers.rank
    monkeypatch.setattr(workers.Workers, "rank", lambda *arguments: calls.append(1) or original(*arguments))
    monkeypatch.setattr(workers, "ALONE", 4)
    monkeypatch.setattr(machine, "cores", lambda: 2)
    monkeypatch.setattr(machine, "free_memory", lambda: 8 << 30)
    assert rank("--device", "cpu", "--format", "jsonl", input=ROWS) == alone
    assert len(calls) == 8


@pytest.mark.parametrize(
    ("preset", "cores", "gigabytes", "expected"),
    [("large", 2, 64, 1), ("large", 16, 64, 4), ("large", 16, 3, 1), ("standard", 2, 8, 2), ("standard", 64, 3, 4)],
)
def test_the_default_suits_the_cores_and_the_memory(preset, cores, gigabytes, expected):
    assert workers.Job(Settings.of(preset), Runtime()).workers_for(cores, gigabytes << 30) == expected


def test_a_dead_workers_documents_are_retried_and_only_a_fatal_one_fails(write, tmp_path, monkeypatch):
    write("fatal.py", text=FATAL)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(workers, "_rank", __import__("fatal").rank)
    worker = workers.Workers(workers.Job(Settings(), Runtime()))
    first, second, third = worker.rank([Document("a", "once"), Document("b", "always"), Document("c", "fine")])
    worker.close()
    assert (first, second.id, second.code, third) == ("a", "b", "crashed", "c")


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
