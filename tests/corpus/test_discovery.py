import json
import os
from pathlib import Path

from cnatar.corpus.discovery import Inputs


def outcomes(result):
    return [(record["id"], record.get("code")) for record in map(json.loads, result.out.splitlines())]


def test_a_folder_is_walked_in_order_and_other_files_are_counted(rank, write):
    write("d/b.TXT", "d/a/z.md", "d/c/1", "d/.hidden.txt", "d/.git/x.txt", "d/x.py", "d/y.py")
    Path("d/program").write_bytes(b"\x7fELF\0\0")
    os.mkfifo("d/pipe.txt")
    result = rank("d", "--format", "jsonl")
    assert outcomes(result) == [("d/a/z.md", None), ("d/b.TXT", None), ("d/c/1", None)]
    assert (result.status, result.err) == (0, "cnatar: passed over 3 files of other kinds (.py, no suffix)\n")
    assert rank("d", "-q").err == ""


def test_loops_and_dead_links_cost_one_document_each(rank, write):
    write("d/z.txt", "elsewhere/e.txt")
    for name, target in {"back": ".", "dead.txt": "gone", "far": "../elsewhere", "self.txt": "self.txt"}.items():
        Path("d", name).symlink_to(target)
    result = rank("d", "--format", "jsonl")
    assert outcomes(result) == [
        ("d/back", "unreadable"),
        ("d/dead.txt", "unreadable"),
        ("d/far/e.txt", None),
        ("d/self.txt", "unreadable"),
        ("d/z.txt", None),
    ]
    assert (result.status, result.err.count("\n")) == (1, 3)


def test_a_file_that_vanishes_during_the_walk_is_a_failure(write):
    write("d/a.txt", "d/b.txt", "d/c.txt")
    sources = iter(Inputs(["d"]))
    assert next(sources) == "d/a.txt"
    os.remove("d/b.txt")
    failure, last = sources
    assert (failure.id, failure.code, last) == ("d/b.txt", "unreadable", "d/c.txt")


def test_odd_names(rank, write):
    names = sorted(f"d/{name}.txt" for name in ("-n", "a b", "line\nbreak", "\x1b[31m", "é", os.fsdecode(b"\xff")))
    write(*names)
    listed = b"\0".join(map(os.fsencode, names))
    assert outcomes(rank("d", "--format", "jsonl")) == [(name, None) for name in names]
    assert rank("--files-from", "-", "-0", input=listed) == rank("d")
    assert len(rank("d", "-n", 1).out.splitlines()) == len(names)
    assert rank("d", "--output-dir", "out").err == "cnatar: 6 ranked\n"
    assert sorted(os.listdir("out/d")) == [f"{name[2:]}.jsonl" for name in names]


def test_a_list_of_paths_from_windows(rank, write):
    write("a.txt", "é.txt")
    for encoding in ("utf-8-sig", "utf-16"):
        assert rank("--files-from", "-", input="a.txt\r\n\r\né.txt\r\n".encode(encoding)) == rank("a.txt", "é.txt")


def test_an_empty_folder_is_an_error(rank, write):
    assert rank(".") == (1, "", "cnatar: there are no documents to rank\n")
