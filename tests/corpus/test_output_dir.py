import json
import os
import resource
import shutil
import subprocess
import sys
from itertools import product
from pathlib import Path, PurePosixPath, PureWindowsPath

import pytest

from cnatar import Ranker
from cnatar.corpus.output_dir import names, resume
from cnatar.corpus.output_dir.names import output_name


def outputs(folder="out"):
    files = (path for path in Path(folder).rglob("*") if path.is_file() and ".cnatar" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def rows(count):
    return "".join(json.dumps({"id": "same", "text": f"Ferry {n} is back. It was late."}) + "\n" for n in range(count))


@pytest.mark.parametrize("suffix", [".jsonl", ".html"])
def test_no_two_paths_share_a_name_or_leave_the_folder(suffix):
    parts = ["a", "..", "_up_", "__up_", "_root_", "_stdin_", ".cnatar", "index", "_index", "x" * 255, "x" * 254]
    parts += [f"a{suffix}", f"a{suffix}_"]
    paths = [
        "-",
        *(root + "/".join(path) for root in ("", "/") for n in (1, 2, 3) for path in product(parts, repeat=n)),
    ]
    given = {PurePosixPath(output_name(path, suffix)) for path in paths}
    assert len(given) == len(paths)
    assert not given & ({folder for name in given for folder in name.parents} | {PurePosixPath("index.html")})
    assert all(part not in ("/", "..", ".cnatar") and len(part) < 256 for name in given for part in name.parts)
    assert output_name("./2024//report.pdf", suffix) == f"2024/report.pdf{suffix}"


@pytest.mark.parametrize(("format", "suffix"), [("jsonl", "jsonl"), ("json", "json"), ("tsv", "tsv"), ("text", "txt")])
def test_an_output_is_what_standard_output_would_get(rank, write, format, suffix):
    write("d/a.md")
    write("d/r.jsonl", text=rows(3))
    assert rank("d", "--output-dir", "out", "--format", format) == (0, "", "cnatar: 4 ranked\n")
    expected = {f"{path}.{suffix}": rank(path, "-H", "--format", format).out for path in ("d/a.md", "d/r.jsonl")}
    assert outputs() == expected


def test_a_second_run_does_what_is_missing_or_changed(rank, write):
    def run(*options):
        return rank(".", "--output-dir", "out", *options).err.removeprefix("cnatar: ").strip()

    write("a.txt", "b.txt", "c.txt", "d.txt")
    assert run() == "4 ranked"
    assert run("--threads", 1) == "4 already done"
    before = os.stat("a.txt")
    write("a.txt", text="The ferry is gone. Tickets cost more.")
    os.utime("a.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    os.remove("out/b.txt.jsonl")
    os.truncate("out/c.txt.jsonl", 10)
    os.utime("d.txt")
    assert run() == "3 ranked, 1 already done"
    for options in (["--force"], ["--beta", 0.9], ["-n", 1], ["--query", "ferry"], ["--sentence-per-line"]):
        assert run(*options) == "4 ranked"


def test_rows_resume_after_an_interrupt_and_after_an_edit(rank, write, monkeypatch):
    write("r.jsonl", text=rows(6))
    append = resume.journal.append

    def interrupted(path, recipe, key, entry):
        append(path, recipe, key, entry)
        if "Ferry 2" in entry.piece:
            os.truncate(path, path.stat().st_size - 5)
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(resume.journal, "append", interrupted)
        assert rank("r.jsonl", "--output-dir", "out").status == 130
    assert outputs() == {}
    assert rank("r.jsonl", "--output-dir", "out").err == "cnatar: 4 ranked, 2 already done\n"
    write("r.jsonl", text=rows(7).replace("Ferry 1", "Boat 1"))
    assert rank("r.jsonl", "--output-dir", "out").err == "cnatar: 2 ranked, 5 already done\n"
    assert outputs() == {"r.jsonl.jsonl": rank("r.jsonl", "--format", "jsonl").out}


def test_a_failure_is_recorded_and_reported_every_time(rank, write):
    write("r.jsonl", text="{broken\n" + rows(2))
    rank("r.jsonl", "--output-dir", "out")
    again = rank("r.jsonl", "--output-dir", "out")
    assert (again.status, again.err.splitlines()[1]) == (1, "cnatar: 2 already done, 1 failed")
    assert outputs() == {"r.jsonl.jsonl": rank("r.jsonl", "--format", "jsonl").out}


def test_an_output_outlives_its_input(rank, write):
    write("a.txt")
    rank("a.txt", "--output-dir", "out")
    before = outputs()
    os.remove("a.txt")
    assert (rank("a.txt", "--output-dir", "out").status, outputs()) == (1, before)


def test_outputs_beside_the_inputs_are_not_read_and_replace_nothing(rank, write):
    write("d/a.txt", "d/b.txt")
    write("d/b.txt.jsonl", text=rows(1))
    for _ in range(2):
        result = rank("d", "--output-dir", ".", "--force")
        assert (result.status, result.err.splitlines()[-1]) == (1, "cnatar: 2 ranked, 1 failed")
    assert Path("d/b.txt.jsonl").read_text() == rows(1)
    assert sorted(os.listdir("d")) == ["a.txt", "a.txt.jsonl", "b.txt", "b.txt.jsonl", "b.txt.jsonl.jsonl"]


def test_pages_get_an_index_of_all_runs(rank, write):
    write("d/a.txt", "b.txt")
    write("d/r.jsonl", text=rows(2))
    assert rank("d", "--output-dir", "out", "--format", "html").status == 1
    assert rank("b.txt", "--output-dir", "out", "--format", "html").status == 0
    pages = outputs()
    assert sorted(pages) == ["b.txt.html", "d/a.txt.html", "index.html"]
    assert all(part in pages["index.html"] for part in ('"./d/a.txt.html"', '"./b.txt.html"', "this file has several"))
    assert '"../index.html"' in pages["d/a.txt.html"]


def test_another_format_of_bookkeeping_is_refused(rank, write):
    write("a.txt")
    write("out/.cnatar/format", text="2\n")
    assert (rank("a.txt", "--output-dir", "out").status, outputs()) == (3, {})


@pytest.mark.parametrize("destination", [("--output-dir", "out"), ("-o", "out/all")])
def test_a_write_that_fails_is_status_3_and_leaves_no_partial_file(rank, write, article, destination):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        result = rank(article, *destination)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (result.status, result.err.count("\n")) == (3, 1)
    assert {path.name for path in Path("out").rglob("*")} <= {".cnatar", "format", "locks"}


def test_an_output_that_another_process_holds_is_put_off_until_it_is_free(rank, write):
    write("a.txt", "b.txt")
    holder = (
        "import os, time; from pathlib import Path; from cnatar.corpus.output_dir.folder import Folder\n"
        "folder = Folder(Path('out')); print(folder.lock('a.txt.jsonl'), flush=True)\n"
        "while not os.path.exists('out/b.txt.jsonl'): time.sleep(0.01)\n"
    )
    with subprocess.Popen([sys.executable, "-c", holder], stdout=subprocess.PIPE, text=True) as other:
        try:
            assert other.stdout.readline() == "True\n"
            result = rank("a.txt", "b.txt", "--output-dir", "out", "-v")
        finally:
            other.kill()
    assert [line.split(": ")[1] for line in result.err.splitlines()] == ["b.txt", "a.txt", "2 ranked"]


@pytest.mark.parametrize(
    ("path", "name"),
    [
        (r"C:\data\a", "_root_/C/data/a"),
        ("D:/a", "_root_/D/a"),
        (r"\\nas\docs\a", "_root_/UNC/nas/docs/a"),
        (r"..\b\a", "_up_/b/a"),
    ],
)
def test_a_windows_path_stays_inside_the_folder(monkeypatch, path, name):
    monkeypatch.setattr(names, "PurePath", PureWindowsPath)
    assert output_name(path, ".jsonl") == f"{name}.jsonl"


def test_a_killed_runs_claims_and_partial_files_are_cleared(rank, write):
    write("a.txt")
    killed = (
        "import os; from pathlib import Path; from cnatar.corpus.output_dir.folder import Folder\n"
        "folder = Folder(Path('out')); folder.lock('a.txt.jsonl'); folder.lock('gone.jsonl')\n"
        "with folder.writing('gone.jsonl', {}): os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", killed], check=True)
    assert {path.suffix for path in Path("out/.cnatar").glob("*.*")} == {".claim", ".partial", ".run"}
    assert rank("a.txt", "--output-dir", "out").err == "cnatar: 1 ranked\n"
    assert {path.suffix for path in Path("out/.cnatar").glob("*.*")} == {".stamp"}


def test_the_index_forgets_the_failure_of_a_file_that_has_gone(rank, write, monkeypatch, tmp_path):
    write("d/a.txt", "other/b.txt")
    write("d/empty.txt", "d/blank.txt", text="")
    rank("d", "--output-dir", "out", "--format", "html")
    os.remove("d/empty.txt")
    monkeypatch.chdir("other")
    rank("b.txt", "--output-dir", "../out", "--format", "html")
    index = (tmp_path / "out" / "index.html").read_text()
    assert [name in index for name in ("d/a.txt", "d/blank.txt", "d/empty.txt")] == [True, True, False]


def test_outputs_are_redone_when_their_languages_models_change(rank, write, monkeypatch):
    write("a.txt")
    write("r.jsonl", text=rows(2))
    rank(".", "--output-dir", "out")
    usual = Ranker.fingerprint
    monkeypatch.setattr(Ranker, "fingerprint", lambda self, *detected: "newer" if detected else usual(self))
    assert [rank(".", "--output-dir", "out").err for _ in range(2)] == [
        "cnatar: 3 ranked\n",
        "cnatar: 3 already done\n",
    ]


def test_a_folder_that_version_0_2_wrote_is_still_ours(rank, write, request):
    """It has a page, a failure, and r.jsonl's records and journal. The pages are cut short."""
    shutil.copytree(request.path.parent / "folder-0.2", "out")
    write("a.txt", "b.txt")
    write("empty.txt", text="")
    write("r.jsonl", text=rows(2))
    earlier = outputs()
    assert rank("b.txt", "--output-dir", "out", "--format", "html").status == 0
    assert all(name in outputs()["index.html"] for name in ("a.txt.html", "b.txt.html", "empty.txt"))
    assert outputs()["a.txt.html"] == earlier["a.txt.html"]
    assert rank("r.jsonl", "--output-dir", "out").err == "cnatar: 2 ranked\n"
    assert outputs()["r.jsonl.jsonl"] == rank("r.jsonl", "--format", "jsonl").out


def test_the_index_of_summaries_quotes_nothing_that_they_leave_out(cli, write):
    write("a.txt", text="The ferry to the island is back, and ferry tickets to the island cost more. Rain fell.")
    assert "ferry" in cli("summarize", "a.txt", "-n", 1).out
    cli("summarize", "a.txt", "--words", 3, "--format", "html", "--output-dir", "out")
    assert [("Rain fell." in page, "ferry" in page) for page in outputs().values()] == [(True, False)] * 2
