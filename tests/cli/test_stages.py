import io
import shlex
import subprocess
import sys

import networkx
import pytest

pytestmark = pytest.mark.usefixtures("files")
STAGES = ("parse", "embed", "network", "score", "cluster", "select")


@pytest.fixture
def pipe(cli):
    def call(until="select", **options):
        result = cli("parse", *options.pop("parse").split())
        for stage in STAGES[1 : STAGES.index(until) + 1]:
            result = cli(stage, *options.get(stage, "").split(), input=result.out)
        return result

    return call


@pytest.mark.parametrize(
    "options",
    [
        {"parse": "a.txt", "select": "-n 3"},
        {"parse": "a.txt b.txt --coref", "select": "--words 12 --order document"},
        {"parse": "rows.jsonl gone.txt", "select": "--format json --with-text --keep-field Year"},
        {"parse": "a.txt", "network": "--delta 0.4", "score": "--structure pyramid --beta 1", "select": "--format tsv"},
        {"parse": "a.txt gone.txt b.txt", "embed": "--merge --query tickets", "select": "--format jsonl"},
        {"parse": "a.txt", "select": "--format html"},
        {"parse": "a.txt b.txt", "embed": "--query tickets --query boat", "select": "--format tsv --tokens 30"},
        {"parse": "a.txt", "embed": "--query tickets --query boat", "select": "--format html"},
        {"parse": "a.txt gone.txt b.txt", "embed": "--merge", "select": "--format html"},
        {"parse": "rows.jsonl", "embed": "--query-field id", "select": "--format markdown"},
        {"parse": "/dev/null", "select": "--format jsonl"},
    ],
)
def test_the_pipe_prints_what_rank_prints(cli, pipe, options):
    assert pipe(**options) == cli("rank", *" ".join(options.values()).split())


def test_in_a_real_pipe_each_failure_is_told_once(cli):
    command = shlex.join([sys.executable, "-m", "cnatar"])
    line = " | ".join(f"{command} {stage}" for stage in ("parse rows.jsonl a.txt", *STAGES[1:]))
    result = subprocess.run(line, shell=True, capture_output=True, text=True)
    assert (result.returncode, result.stdout, result.stderr) == cli("rank", "rows.jsonl", "a.txt")


def test_a_skipped_stage_is_named(cli, pipe):
    result = cli("score", input=pipe("parse", parse="a.txt").out)
    assert result.status == 1
    assert "`cnatar embed | cnatar network`" in result.err


@pytest.mark.parametrize("given", ["", "Some prose.\nMore prose.\n"])
def test_what_is_no_stage_file_is_one_line(cli, given):
    result = cli("select", input=given)
    assert (result.status, result.out, result.err.count("\n")) == (1, "", 1)


def test_a_line_cut_short_costs_one_document(cli, pipe):
    first, second = pipe("cluster", parse="a.txt b.txt").out.splitlines()
    result = cli("select", input=f"{first[:500]}\n{second}\n")
    assert (result.status, result.out) == (1, cli("rank", "-H", "b.txt").out)


def test_graphml_is_one_documents_network(pipe):
    graph = networkx.read_graphml(io.StringIO(pipe("network", parse="a.txt", network="--format graphml").out))
    assert [label for _, label in graph.nodes(data="label")].count("ferry") == 2
    assert min(weight for *_, weight in graph.edges(data="weight")) > 0
    assert pipe("network", parse="a.txt b.txt", network="--format graphml")[:2] == (2, "")
