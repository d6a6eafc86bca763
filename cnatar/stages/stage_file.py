"""The stage file: one JSON line for each document, with arrays as base64 `.npy`."""

import base64
import io
import json
from collections.abc import Mapping
from dataclasses import asdict, astuple, fields, replace
from typing import Any

import numpy as np
from scipy import sparse

from cnatar.errors import DocumentError
from cnatar.settings import PRESETS, Settings
from cnatar.stages.score import score
from cnatar.types.analysis import Analysis, Priors, Sentence, Tokens
from cnatar.types.document import Block, Document, Failure
from cnatar.types.query import Query

FORMAT = 5
STAGES = ("parse", "embed", "network", "score", "cluster", "select")
_PLAIN = ("id", "language", "merged")
_ARRAYS = ("word_vectors", "sentence_vectors", "pair_scores", "word_scores", "scores", "merits", "topics")
_RENAMED = {"standard": "large", "fast": "standard"}
_UNITS = ("sentences", "unranked")
_ASKED = ("vector", "rescored", "logits")
_EDGES = ("semantic", "syntactic")


def dumps(analysis: Analysis | Failure, stage: str, extra: Mapping[str, Any] | None = None) -> str:
    """The line that `stage` prints. `extra` comes back from `loads` as it is."""
    header = {"format": FORMAT, "stage": stage, "extra": extra or {}}
    return json.dumps(header | (analysis.to_dict() if isinstance(analysis, Failure) else _record(analysis)))


def loads(line: str | bytes, needs: str = "parse") -> tuple[Analysis | Failure, dict[str, Any]]:
    """Read a line that has been through the stage `needs`, or a later one."""
    try:
        record = json.loads(line)
        if record["format"] not in range(1, FORMAT + 1):
            raise DocumentError("unsupported-format", f"the stage file has format {record['format']}; upgrade cnatar")
        if "error" in record:
            return Failure(record["id"], record["code"], record["error"]), record["extra"]
        if (done := STAGES.index(record["stage"])) < STAGES.index(needs):
            missing = " | ".join(f"cnatar {stage}" for stage in STAGES[done + 1 : STAGES.index(needs) + 1])
            raise DocumentError("unreadable", f"this is the output of {record['stage']}; pipe it through `{missing}`")
        return _analysis(record) if record["format"] >= 3 else _migrated(record), record["extra"]
    except (ValueError, KeyError, TypeError, EOFError) as error:
        raise DocumentError(
            "unreadable", f"not a whole line of a stage file; give it `cnatar {needs}`'s output"
        ) from error


def _migrated(record: dict[str, Any]) -> Analysis:
    """Formats 1 and 2 have other names for two presets, and keep no priors beside their scores."""
    settings = record["settings"] | {"preset": _RENAMED.get(preset := record["settings"]["preset"], preset)}
    if record["format"] == 1:  # Four settings served another selection, and three had other scales.
        settings = {
            name: settings[name] for name in settings.keys() - {"saturation", "stop_weight", "residue", "nudge"}
        }
        settings |= {name: getattr(PRESETS[settings["preset"]], name) for name in ("furniture", "leaning", "gist")}
    analysis = _analysis(record | {"settings": settings, "unranked": [], "priors": None, "merits": record["scores"]})
    if STAGES.index(record["stage"]) < STAGES.index("score"):
        return analysis
    return score(analysis).adding(word_scores=analysis.word_scores, scores=analysis.scores)


def _record(analysis: Analysis) -> dict[str, Any]:
    columns = {column.name: getattr(analysis.tokens, column.name) for column in fields(Tokens)}
    query = analysis.query
    return {
        **{name: getattr(analysis, name) for name in _PLAIN},
        "settings": asdict(analysis.settings),
        "documents": [*map(_document_record, analysis.documents)],
        **{name: [*map(asdict, getattr(analysis, name))] for name in _UNITS},
        "priors": analysis.priors and {name: _text(array) for name, array in vars(analysis.priors).items()},
        "tokens": {name: _text(c) if isinstance(c, np.ndarray) else c for name, c in columns.items()},
        "query": query and {"text": query.text} | {name: _text(getattr(query, name)) for name in _ASKED},
        **{name: _text(getattr(analysis, name)) for name in _ARRAYS},
        **{name: _edge_lists(getattr(analysis, name)) for name in _EDGES},
    }


def _document_record(document: Document) -> dict[str, Any]:
    record = vars(document) | {"blocks": document.blocks and [*map(astuple, document.blocks)]}
    return {name: value for name, value in record.items() if name != "pdf"}


def _analysis(record: dict[str, Any]) -> Analysis:
    query = record["query"]
    columns: dict[str, Any] = {name: _array(c) if isinstance(c, str) else c for name, c in record["tokens"].items()}
    parts: dict[str, Any] = {name: record[name] for name in _PLAIN}
    parts |= {name: _array(record[name]) for name in _ARRAYS} | {name: _edges(record[name]) for name in _EDGES}
    parts |= {name: [*map(_sentence, record[name])] for name in _UNITS}
    settings = {"flawed": record["settings"]["leaning"]} | record["settings"]  # Before format 4, one weight was both.
    return Analysis(
        settings=Settings(**settings),
        documents=[_document(document) for document in record["documents"]],
        priors=record["priors"] and _priors(record["priors"]),
        tokens=Tokens(**columns),
        query=query and Query(query["text"], **{name: _array(query[name]) for name in _ASKED if name in query}),
        **parts,
    )


def _priors(record: dict[str, str]) -> Priors:
    arrays = {name: _array(text) for name, text in record.items()}
    return Priors(**{"clarity": np.ones_like(arrays["fitness"])} | arrays)  # It came with format 5.


def _sentence(record: dict[str, Any]) -> Sentence:
    return replace(sentence := Sentence(**record), section=tuple(sentence.section))


def _document(record: dict[str, Any]) -> Document:
    spans: dict[str, Any] = {
        name: record[name] and tuple(map(tuple, record[name])) for name in ("sentences", "pages", "times")
    }
    blocks = record["blocks"] and tuple(Block(*block) for block in record["blocks"])
    return replace(Document(**record), blocks=blocks, notes=tuple(record["notes"]), **spans)


def _edge_lists(matrix: sparse.csr_array) -> dict[str, str]:
    return {part: _text(getattr(matrix, part)) for part in ("data", "indices", "indptr")}


def _edges(record: dict[str, str]) -> sparse.csr_array:
    data, indices, indptr = (_array(record[part]) for part in ("data", "indices", "indptr"))
    matrix = sparse.csr_array((data, indices, indptr), shape=(len(indptr) - 1,) * 2)
    matrix.check_format()  # Native code trusts these indices.
    return matrix


def _text(array: np.ndarray) -> str:
    np.save(buffer := io.BytesIO(), array, allow_pickle=False)
    return base64.b64encode(buffer.getbuffer()).decode()


def _array(text: str) -> np.ndarray:
    return np.lib.format.read_array(io.BytesIO(base64.b64decode(text)), allow_pickle=False)
