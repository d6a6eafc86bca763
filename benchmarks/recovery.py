"""Kill a worker, then the driver, run again, and compare every output with a plain run's.

python benchmarks/recovery.py [--documents 10000] [--only jobs|ray]

Linux only: it runs in a network namespace that has nothing but loopback. It checks correctness, not time.
"""

import json
import os
import random
import secrets
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import click
import psutil

RANK = [sys.executable, "-m", "cnatar", "rank", "corpus", "--preset", "fast", "--device", "cpu", "--output-dir"]
LOOPBACK_ONLY = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
ADDRESS = "127.0.0.1:6379"
RAY = "import cnatar.corpus.cluster as c; c.keep_to_loopback(); from ray.scripts.scripts import main; main()"
WHO = ("The council", "A local baker", "The ferry company", "The school board", "An orchard owner", "The library")
DID = ("approved", "delayed", "paid for", "asked about", "rejected", "welcomed")
WHAT = ("new bridges", "longer crossings", "repairs to the roof", "evening classes", "cold stores", "bus shelters")


@click.command()
@click.option("--documents", type=click.IntRange(200), default=10_000, show_default=True)
@click.option("--only", type=click.Choice(["jobs", "ray"]))
def main(documents, only):
    if "CNATAR_RECOVERY_INSIDE" not in os.environ:
        subprocess.run([*RANK[:3], "models", "download", "--preset", "fast"], check=True)
        os.execvpe("unshare", [*LOOPBACK_ONLY, sys.executable, *sys.argv], os.environ | {"CNATAR_RECOVERY_INSIDE": "1"})
    if up := [name for name, link in psutil.net_if_stats().items() if link.isup and name != "lo"]:
        raise click.ClickException(f"this network namespace has more than loopback: {up}")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        write_corpus(documents)
        subprocess.run([*RANK, "plain", "--jobs", "1"], check=True)
        passed = []
        if only != "ray":
            passed.append(survive("jobs", documents, ["--jobs", "2"], victim=lambda driver: driver.children()[0]))
        if only != "jobs":
            with two_nodes(scratch) as nodes:
                passed.append(survive("ray", documents, ["--ray-address", ADDRESS], victim=lambda _: actor(nodes)))
    sys.exit(not all(passed))


def write_corpus(count):
    """Half are the rows of one file, and come first, so that the driver dies inside it. The rest are a file each."""
    choose = random.Random(0).choice
    texts = [
        " ".join(f"{choose(WHO)} {choose(DID)} {number + 2} {choose(WHAT)}." for _ in range(choose((2, 3))))
        for number in range(count)
    ]
    Path("corpus/texts").mkdir(parents=True)
    rows = (json.dumps({"id": f"row{number}", "text": text}) + "\n" for number, text in enumerate(texts[: count // 2]))
    Path("corpus/rows.jsonl").write_text("".join(rows))
    for number, text in enumerate(texts[count // 2 :]):
        Path(f"corpus/texts/{number:06}.txt").write_text(text)


def survive(out, count, options, victim):
    """A worker dies at 10%. The driver dies at 30%, among the rows, and again at 70%, among the files."""
    for share, kills_worker in ((0.3, True), (0.7, False)):
        driver = psutil.Popen([*RANK, out, *options])
        try:
            if kills_worker:
                wait_for(out, 0.1 * count, driver)
                victim(driver).kill()
            wait_for(out, share * count, driver)
            children = driver.children()
        finally:
            driver.kill()
            driver.wait()
        if orphans := [child for child in psutil.wait_procs(children, 5)[1] if child.status() != psutil.STATUS_ZOMBIE]:
            raise click.ClickException(f"workers outlived their driver: {orphans}")
    before = finished(out)
    closing = subprocess.run([*RANK, out, *options], capture_output=True, text=True, check=True).stderr.strip()
    found, expected = outputs(out), outputs("plain")
    ids = Counter(json.loads(line)["id"] for content in found.values() for line in content.splitlines())
    once, different = sum(n == 1 for n in ids.values()), len(found.items() ^ expected.items())
    click.echo(f"{out}: {before:,} done before the last run, which said {closing!r}")
    click.echo(
        f"{out}: {once:,} of {count:,} documents appear exactly once; {different} outputs differ from a plain run"
    )
    return once == len(ids) == count and not different


def wait_for(out, count, driver):
    while finished(out) < count:
        if driver.poll() is not None:
            raise click.ClickException("the run ended before it could be killed; give more --documents")
        time.sleep(0.02 + count / 20_000)


def finished(out):
    rows = sum(journal.read_bytes().count(b"\n") - 1 for journal in Path(out).glob(".cnatar/*.rows"))
    return rows + sum(1 for _ in Path(out).glob("corpus/texts/*"))


def outputs(out):
    return {path.relative_to(out): path.read_bytes() for path in Path(out, "corpus").rglob("*") if path.is_file()}


@contextmanager
def two_nodes(scratch):
    os.environ.update(RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0", RAY_TMPDIR=scratch)
    os.environ.update(RAY_AUTH_MODE="token", RAY_AUTH_TOKEN=secrets.token_hex(32))
    start = [sys.executable, "-c", RAY, "start", "--block", "--num-cpus=1", "--node-ip-address=127.0.0.1"]
    start += ["--object-store-memory=200000000"]
    with ExitStack() as stack:
        nodes = []
        for role in (["--head", "--include-dashboard=false", "--disable-usage-stats"], [f"--address={ADDRESS}"]):
            log = stack.enter_context(open(f"node{len(nodes)}.log", "w"))
            nodes.append(
                node := psutil.Popen(
                    [*start, *role], stdout=log, stderr=log, env=os.environ | {"PYTHONUNBUFFERED": "1"}
                )
            )
            stack.callback(stop, node)
            while "Ray runtime started" not in (said := Path(log.name).read_text()):
                if node.poll() is not None:
                    raise click.ClickException(f"Ray did not start:\n{said}")
                time.sleep(0.5)
        yield nodes


def actor(nodes):
    ours = (process for node in reversed(nodes) for process in node.children(recursive=True))
    return next(process for process in ours if "MapWorker" in " ".join(process.cmdline()))


def stop(node):
    for process in [node, *node.children(recursive=True)] if node.poll() is None else []:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    node.wait()


if __name__ == "__main__":
    main()
