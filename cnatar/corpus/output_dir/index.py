"""index.html, which lists every page in an output folder, whichever run wrote it."""

import os
import time
from dataclasses import asdict

from cnatar.corpus.outcome import Outcome
from cnatar.corpus.output_dir.folder import Folder, Stamp
from cnatar.corpus.output_dir.names import INDEX


def stamped(path: str, name: str, outcome: Outcome) -> Stamp:
    """What a page's stamp must hold for the index."""
    from cnatar.writers.html import Entry

    if outcome.failure:  # A later run may have another working directory.
        return {"entry": asdict(Entry(path, error=outcome.failure.error)), "input": os.path.abspath(path)}
    return {"entry": asdict(Entry(path, name, outcome.best, outcome.sentence_count))}


def write(folder: Folder) -> None:
    from cnatar.writers import html

    while not folder.lock(INDEX):
        time.sleep(0.1)
    entries = [html.Entry(**stamp["entry"]) for stamp in folder.stamps() if _is_listed(stamp, folder)]
    with folder.writing(INDEX, {}) as file:
        file.write(html.index(sorted(entries, key=lambda entry: entry.id.split("/"))).encode())
    folder.unlock(INDEX)


def _is_listed(stamp: Stamp, folder: Folder) -> bool:
    """A page is listed while it is there, and a failure while its input is."""
    if not (entry := stamp.get("entry")):
        return False
    return (folder.path / entry["path"]).exists() if entry["path"] else os.path.lexists(stamp.get("input", entry["id"]))
