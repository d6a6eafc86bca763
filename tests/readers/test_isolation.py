import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from cnatar import DocumentError
from cnatar.readers import isolation

FAULTY = """
import ctypes, time

def read(data, name):
    print("A library's chatter.")
    return {b"crash": lambda: ctypes.string_at(0), b"hang": lambda: time.sleep(600), b"fine": lambda: name}[data]()
"""


@pytest.mark.parametrize(
    ("fault", "cause"), [(b"crash", "Segmentation"), (b"hang", "did not finish"), (b"?", "KeyError")]
)
def test_a_fault_costs_one_document(tmp_path, monkeypatch, fault, cause):
    (tmp_path / "faulty.py").write_text(FAULTY)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(isolation, "_pool", isolation.Pool(quiet=True))
    assert isolation.read("faulty", b"fine", "before") == "before"
    with monkeypatch.context() as patch, pytest.raises(DocumentError, match=cause) as raised:
        patch.setattr(isolation, "SECONDS", 0.2 if fault == b"hang" else 60)
        isolation.read("faulty", fault, "bad")
    assert raised.value.code == "crashed"
    assert isolation.read("faulty", b"fine", "after") == "after"


def test_threads_get_their_own_answers(read):
    texts = [f"This is page {number}." for number in range(20)]
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(lambda text: read(f"<p>{text}</p>")[0].text, texts)) == texts


def test_an_unguarded_script_runs_once_and_the_working_directory_is_not_imported(tmp_path):
    (tmp_path / "work").mkdir()
    (tmp_path / "work" / "trafilatura.py").write_text("raise SystemExit")
    (tmp_path / "script.py").write_text(
        "from cnatar.readers import read_bytes\nprint('start')\nprint(next(read_bytes(b'<p>Hello.</p>', 'a')).text)"
    )
    result = subprocess.run([sys.executable, "../script.py"], cwd=tmp_path / "work", capture_output=True, text=True)
    assert (result.stdout, result.stderr) == ("start\nHello.\n", "")
