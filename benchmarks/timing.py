"""What the benchmarks share."""

import json
import os
import platform
import re
import subprocess
import sys
import time
from pathlib import Path

CNATAR = [sys.executable, "-m", "cnatar"]


def processor():
    listed = Path("/proc/cpuinfo").read_text() if Path("/proc/cpuinfo").exists() else ""
    found = dict(re.findall(r"^(model name|cpu family|model|flags)\s*: (.*)", listed, re.MULTILINE))
    family = f", family {found['cpu family']} model {found['model']}" if "cpu family" in found else ""
    vnni = ", with VNNI" * ("vnni" in found.get("flags", ""))
    return f"{os.cpu_count()} cores of {found.get('model name', platform.processor())}{family}{vnni}"


def texts(path, limit=None):
    return [json.loads(line)["text"] for line in Path(path).read_text("utf-8").splitlines()[:limit]]


def seconds(work, *arguments):
    start = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - start, result


def command(arguments, **options):
    """A process's seconds, its or its largest child's peak gigabytes, and its output."""
    start = time.perf_counter()
    arguments = arguments if isinstance(arguments, str) else list(map(str, arguments))
    process = subprocess.Popen(arguments, shell=isinstance(arguments, str), stdout=subprocess.PIPE, **options)
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{arguments} failed")
    return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e9, output


def table(header, rows, digits=".3g"):
    """Print a Markdown table. `digits` formats the floats; text is left as it is."""
    from tabulate import tabulate  # Not at the top, since the peers' environment imports this module.

    cells = [[format(cell, digits) if isinstance(cell, float) else cell for cell in row] for row in rows]
    sides = ["left", *["right"] * (len(header) - 1)]
    print(tabulate(cells, header, "pipe", colalign=sides, disable_numparse=True), end="\n\n", flush=True)
