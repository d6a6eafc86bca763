import pytest


@pytest.fixture
def files(tmp_path, monkeypatch):
    """A working directory with two small texts and a file of rows."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_text(
        "The ferry resumed service on Monday. Repairs to the ferry took a week. Tickets still cost four pounds.\n\n"
        "A second boat arrives in June. The harbour board praised the crew."
    )
    (tmp_path / "b.txt").write_text("The bakery was sold to its staff. All eleven bakers keep their jobs.")
    (tmp_path / "rows.jsonl").write_text(
        '{"id": "x", "text": "Rain fell all night. The river rose.", "Year": 2020}\n'
        '{"text": "broken\n'
        '{"id": "x", "sentences": ["One. Two.", "Three"]}\n'
    )
    return tmp_path
