"""CNN/DailyMail: `.story` files with a list of the test split's URLs, or a table of articles and highlights."""

import hashlib
import io
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from cnatar.errors import DocumentError, SetupError
from cnatar.evaluation.datasets.archives import File, walk
from cnatar.evaluation.examples import Example
from cnatar.evaluation.scorecard import Skipped
from cnatar.readers import formats, rows, streams
from cnatar.types.document import Document

_COLUMNS = ("id", "article", "highlights")


def download(offline: bool) -> Path | None:
    """The test split, from the hub or its cache. None where neither has it."""
    from huggingface_hub import hf_hub_download

    name = "3.0.0/test-00000-of-00001.parquet"
    try:
        return Path(hf_hub_download("abisee/cnn_dailymail", name, repo_type="dataset", local_files_only=offline))
    except OSError:
        return None


def read(root: Path) -> Iterator[Example | Skipped]:
    tables, wanted = [], None
    for file in walk(root):
        if file.name == "all_test.txt":
            wanted = {hashlib.sha1(url.encode()).hexdigest() for url in file.text().split()}
        elif formats.by_suffix(file.name) in formats.ROWS or file.name.endswith(".parquet"):
            tables.append(file.path)
    return _tables(root, _test_split(tables)) if tables and wanted is None else _stories(root, wanted)


def _test_split(tables: list[PurePosixPath]) -> list[PurePosixPath]:
    """The hub keeps three versions of each split side by side."""
    tables = [path for path in tables if "3.0.0" in path.parts] or tables
    return [path for path in tables if re.search(r"(?i)(?<![a-z])test(?![a-z])", str(path))] or tables


def _stories(root: Path, wanted: set[str] | None) -> Iterator[Example | Skipped]:
    seen = set()
    for file in walk(root):
        id = file.name.removesuffix(".story")
        if id != file.name and id not in seen and (wanted is None or id in wanted):
            seen.add(id)
            try:
                article, *highlights = re.split(r"(?m)^@highlight\b", file.text())
                yield _example(id, article, "\n".join(" ".join(line.split()) for line in highlights))
            except DocumentError as error:
                yield Skipped(id, error.message)
    for id in sorted((wanted or seen) - seen):
        yield Skipped(id, "all_test.txt lists it, but it has no .story file")


def _tables(root: Path, paths: list[PurePosixPath]) -> Iterator[Example | Skipped]:
    for file in walk(root):
        try:
            for number, row in enumerate(_rows(file) if file.path in paths else (), 1):
                if isinstance(row, DocumentError):
                    yield Skipped(f"{file.path}:{number}", row.message)
                else:
                    id, article, highlights = (str(row.get(column) or "") for column in _COLUMNS)
                    yield _example(id or f"{file.path}:{number}", article, highlights)
        except DocumentError as error:
            yield Skipped(str(file.path), error.message)


def _rows(file: File) -> Iterator[rows.Row | DocumentError]:
    with file.stream() as stream:
        if format := formats.by_suffix(file.name):
            yield from rows.parse(stream, format, _COLUMNS)
            return
        try:
            from pyarrow import ArrowException, parquet
        except ImportError as error:
            raise SetupError("Parquet needs pyarrow; run: pip install 'cnatar[parquet]'") from error
        data = io.BytesIO(streams.read_all(stream, "pdf"))
        try:
            for batch in parquet.ParquetFile(data).iter_batches(1000):
                yield from batch.to_pylist()
        except (ArrowException, OSError) as error:
            raise DocumentError("unreadable", "the Parquet file is damaged; fetch it again") from error


def _example(id: str, article: str, highlights: str) -> Example | Skipped:
    if not article.strip():
        return Skipped(id, "it has no article")
    if not highlights.strip():
        return Skipped(id, "it has no reference: there are no highlights")
    return Example(Document(id, article.strip()), (highlights.strip(),))
