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
from contextlib import contextmanager, suppress
from pathlib import Path

import click
import psutil

from cnatar.corpus.ray import keep_to_loopback

RANK = [sys.executable, "-m", "cnatar", "rank", "corpus", "--preset", "fast", "--device", "cpu", "--output-dir"]
LOOPBACK_ONLY = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
WHO = ("The council", "A local baker", "The ferry company", "The school board", "An orchard owner", "The library")
DID = ("approved", "delayed", "paid for", "asked about", "rejected", "welcomed")
WHAT = ("new bridges", "longer crossings", "repairs to the roof", "evening classes", "cold stores", "bus shelters")


@click.command()
@click.option("--documents", type=click.IntRange(200), default=10_000, show_default=True)
@click.option("--only", type=click.Choice(["jobs", "ray"]))
def main(documents, only):
    if "CNATAR_RECOVERY_INSIDE" not in os.environ:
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
            with two_nodes(scratch) as address:
                passed.append(survive("ray", documents, ["--ray-address", address, "--jobs", "2"], victim=an_actor))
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
    once, different = sum(n == 1 for n in ids.values()), len(dict(found.items() ^ expected.items()))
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
    """Yields the address. The nodes are this process's children."""
    os.environ.update(RAY_TMPDIR=scratch, RAY_AUTH_MODE="token", RAY_AUTH_TOKEN=secrets.token_hex(32))
    keep_to_loopback()
    from ray.cluster_utils import Cluster

    cluster = Cluster()
    try:
        for _ in range(2):
            cluster.add_node(num_cpus=1, object_store_memory=200_000_000, include_dashboard=False)
        yield cluster.address
    finally:
        cluster.shutdown()


def an_actor(driver):
    """Checks on the way that both nodes have one."""
    ours = psutil.Process().children(recursive=True)
    actors = [process for process in ours if is_actor(process)]
    if len({process.ppid() for process in actors}) != 2:
        raise click.ClickException(f"expected an actor on each of two nodes, and found {actors}")
    return actors[0]


def is_actor(process):
    with suppress(psutil.NoSuchProcess):
        return "MapWorker" in " ".join(process.cmdline())


if __name__ == "__main__":
    main()
