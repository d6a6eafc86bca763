import json
import os
import select
import subprocess
import sys
from functools import partial

import pytest

from cnatar.cli import bar, io_options
from cnatar.writers import SUFFIXES

COMMAND = [sys.executable, "-m", "cnatar", "rank"]
pytestmark = pytest.mark.usefixtures("files")


@pytest.fixture
def rank(cli):
    return partial(cli, "rank")


def records(result):
    return [json.loads(line) for line in result.out.splitlines()]


def test_the_options_offer_every_format():
    assert tuple(SUFFIXES) == io_options.OUTPUT_FORMATS


def test_it_prints_the_librarys_ranking(rank, standard, article):
    ranking = standard.rank(article)
    assert rank(article) == (0, f"{ranking}\n", "")
    assert records(rank(article, "--format", "jsonl")) == [ranking.to_dict()]
    assert rank(article, "--words", 60).out == f"{ranking.within(60)}\n"


def test_summarize_keeps_three_in_document_order(cli, rank):
    summarize = partial(cli, "summarize", "a.txt")
    assert summarize() == rank("a.txt", "-n", 3, "--order", "document")
    assert summarize("--percent", 100, "--order", "rank") == rank("a.txt")


def test_ids_follow_the_arguments(rank, files):
    (files / "one").mkdir()
    (files / "one" / "c.txt").write_text("Only this.")
    assert rank("one/c.txt").out == rank("one", "--no-id").out == "Only this.\n"
    assert rank("one").out == rank("one/c.txt", "-H").out == "one/c.txt\tOnly this.\n"
    assert rank("--input-format", "jsonl", input='{"text": "Only this."}').out == "-:1\tOnly this.\n"


def test_a_bad_document_costs_one_line_and_keeps_its_place(rank, files):
    (files / "picture.txt").write_bytes(b"\x89PNG\r\n\x1a\n\0\0")
    result = rank("gone.txt", "rows.jsonl", "picture.txt", "b.txt", "--format", "json")
    assert [(record["id"], record.get("code")) for record in json.loads(result.out)] == [
        ("gone.txt", "unreadable"),
        ("x", None),
        ("rows.jsonl:2", "unreadable"),
        ("x", None),
        ("picture.txt", "unsupported-format"),
        ("b.txt", None),
    ]
    assert [line.split(": ")[1] for line in result.err.splitlines()] == ["gone.txt", "rows.jsonl:2", "picture.txt"]
    assert result.status == 1


def test_a_row_keeps_its_text_fields_and_sentences(rank):
    first, _, third = records(rank("rows.jsonl", "--format", "jsonl", "--with-text", "--keep-field", "year"))
    assert (first["text"], first["meta"]) == ("Rain fell all night. The river rose.", {"year": 2020})
    assert {sentence["text"] for sentence in third["sentences"]} == {"One. Two.", "Three"}


def test_query_reaches_the_ranker(rank, standard, files):
    query = "How much are the tickets?"
    assert records(rank("a.txt", "--query", query, "--format", "jsonl")) == [
        standard.rank(files.joinpath("a.txt").relative_to(files), query=query).to_dict()
    ]
    assert rank("a.txt", "--query", query, "--format", "tsv").out != rank("a.txt", "--format", "tsv").out


def test_merge_gives_one_record_and_goes_on_past_a_bad_file(rank):
    result = rank("a.txt", "gone.txt", "b.txt", "--merge", "--format", "jsonl", "--with-text")
    failed, merged = records(result)
    assert (result.status, failed["id"], merged["id"], merged["sentence_count"]) == (1, "gone.txt", "merged", 7)
    sources = {source["id"]: source["text"] for source in merged["sources"]}
    assert all(sources[s["source"]][s["start"] : s["end"]] == s["text"] for s in merged["sentences"])
    assert "b.txt\tThe bakery was sold to its staff.\n" in rank("a.txt", "b.txt", "--merge").out


def test_a_page_holds_the_whole_document_and_only_one(rank):
    page = rank("a.txt", "--format", "html", "-n", 1).out
    assert all(sentence in page for sentence in rank("a.txt").out.splitlines())
    several = rank("a.txt", "b.txt", "--format", "html")
    assert (several.status, several.out) == (2, "")
    assert "--output-dir" in several.err


@pytest.mark.parametrize(
    "arguments",
    [
        "a.txt -n 1 --words 5",
        "a.txt --with-text",
        "a.txt --ray",
        "a.txt -0",
        "a.txt --merge --output-dir out",
        "a.txt -o x --output-dir out",
        "a.txt --query ?",
        "a.txt --query x --query-field y",
        "a.txt --merge --query-field y",
        "a.txt --merge --format pdf",
        "a.txt --encoding nonesuch",
        "a.txt --tokens 9 --tokenizer gone.json",
        "- --files-from -",
        "--files-from gone",
        "a.txt -o ./a.txt",
        ". -o b.txt",
    ],
)
def test_wrong_usage_is_one_line_and_changes_nothing(rank, files, arguments):
    before = {path: path.read_bytes() for path in files.iterdir()}
    result = rank(*arguments.split())
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert {path: path.read_bytes() for path in files.iterdir()} == before


def test_standard_input_is_not_overwritten(files):
    with open("b.txt") as file:
        assert subprocess.run([*COMMAND, "-o", "b.txt"], stdin=file, capture_output=True).returncode == 2
    assert (files / "b.txt").read_text().startswith("The bakery was sold to its staff. All")


def test_output_file_keeps_its_permissions_and_its_link(rank, files):
    (files / "private").touch(0o600)
    (files / "link").symlink_to("private")
    assert rank("a.txt", "-o", "link") == (0, "", "")
    assert ((files / "private").read_text(), (files / "private").stat().st_mode & 0o777) == (rank("a.txt").out, 0o600)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_is_status_3(rank):
    assert rank("a.txt", "-o", "/dev/full") == (3, "", "cnatar: cannot write /dev/full: No space left on device\n")


def test_an_oversized_document_is_refused_before_any_model_loads(files):
    (files / "long.txt").write_text("word " * 1_000_001)
    empty_cache = {**os.environ, "CNATAR_CACHE": str(files / "cache")}
    result = subprocess.run([*COMMAND, "long.txt", "--offline"], capture_output=True, text=True, env=empty_cache)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "5,000,000" in result.stderr


def test_rows_are_answered_as_they_come_and_a_closed_pipe_is_silent():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(COMMAND, **pipes, bufsize=0, env={**os.environ, "LC_ALL": "C"}) as process:
        process.stdin.write('{"text": "The café is open."}\n'.encode())
        assert select.select([process.stdout], [], [], 120)[0]
        assert process.stdout.readline().decode() == "The café is open.\n"
        process.stdout.close()
        process.stdin.write(b'{"text": "Nobody reads this."}\n')
        assert (process.wait(120), process.stderr.read()) == (0, b"")


@pytest.fixture
def terminal():
    near, far = os.openpty()
    yield near, far
    os.close(near)
    os.close(far)


@pytest.mark.parametrize("command", ["rank", "embed"])
def test_a_terminal_on_standard_input_gets_short_help(terminal, command):
    result = subprocess.run([*COMMAND[:3], command], stdin=terminal[1], capture_output=True, text=True, timeout=120)
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr.startswith(f"Usage: cnatar {command}")


def test_a_terminal_gets_a_table_and_a_progress_bar_but_no_arrays(cli, rank, terminal, monkeypatch):
    with open(terminal[1], "w", closefd=False) as screen, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", screen)
        patch.setattr(sys, "stderr", screen)
        patch.setenv("TERM", "xterm")
        patch.setenv("COLUMNS", "80")
        statuses = rank("b.txt", "b.txt", "-n", 1).status, cli("parse", "b.txt").status
    shown = b""
    while select.select([terminal[0]], [], [], 0.2)[0]:
        shown += os.read(terminal[0], 1 << 16)
    assert statuses == (0, 2)
    assert all(part in shown for part in (b"topic", b"2 documents", b"not a terminal"))


def test_a_terminal_shows_progress_within_one_long_document(rank, terminal, monkeypatch):
    monkeypatch.setattr(bar, "PATIENCE", 0)
    with open(terminal[1], "w", closefd=False) as screen, monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", screen)
        patch.setenv("TERM", "xterm")
        result = rank("a.txt")
    assert result == rank("a.txt")
    assert select.select([terminal[0]], [], [], 0)[0]
    assert b"ranking" in os.read(terminal[0], 1 << 16)


def test_a_summarys_page_holds_nothing_else(cli, rank):
    page = cli("summarize", "a.txt", "--format", "html", "-n", 2).out
    assert [sentence in page for sentence in rank("a.txt").out.splitlines()] == [True, True, False, False, False]


def test_an_encoding_can_be_named(rank, files):
    (files / "c.txt").write_bytes("The fee is 5 €.".encode("iso-8859-15"))
    assert rank("c.txt", "--encoding", "iso-8859-15").out == "The fee is 5 €.\n"


def test_download_names_the_package_that_a_language_still_needs(cli, monkeypatch):
    monkeypatch.setattr("cnatar.toolkit.Toolkit.download", lambda self: None)
    monkeypatch.setattr("cnatar.toolkit.find_spec", lambda name: None)
    result = cli("models", "download", "--language", "zh")
    assert (result.status, "`pip install spacy-pkuseg`" in result.err) == (3, True)
