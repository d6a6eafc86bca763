"""Parses and vectors on disk, so that a second evaluation runs no model and an interrupted one resumes."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from cnatar import store
from cnatar.errors import DocumentError, UsageError
from cnatar.pipeline import Ranker
from cnatar.stages import stage_file
from cnatar.stages.embed.vectors import resolved
from cnatar.system.files import atomic
from cnatar.types.analysis import Analysis
from cnatar.types.document import Document

MEGABYTES = 4_000


class Cache:
    """Past its cap (CNATAR_EVALUATION_CACHE_MB), the entries that were used longest ago go."""

    def __init__(self, folder: Path | None = None, cap: int | None = None) -> None:
        self.folder = folder or store.cache_root() / "evaluation"
        if not (megabytes := os.environ.get("CNATAR_EVALUATION_CACHE_MB", str(MEGABYTES))).isdecimal():
            raise UsageError(f"CNATAR_EVALUATION_CACHE_MB is {megabytes!r}; give a whole number")
        self.cap = int(megabytes) * 10**6 if cap is None else cap
        self._size: int | None = None

    def parsed(self, ranker: Ranker, document: Document) -> Analysis:
        parser = ranker.fingerprint("parse", ranker.language_of(document))
        key = parser, document.text, document.blocks, document.sentences
        analysis = self._entry("parse", key, lambda: ranker.parse(document))
        return replace(analysis, id=document.id, settings=ranker.settings, documents=[document])

    def embedded(self, ranker: Ranker, document: Document, query: str | None = None) -> Analysis:
        parsed = self.parsed(ranker, document)
        # Keyed by what the encoders read, so that a change of parse that leaves it alone costs nothing.
        texts, starts, ends = resolved(parsed)
        read = (
            texts,
            [s.text for s in parsed.sentences],
            parsed.nodes.sentence.tolist(),
            starts.tolist(),
            ends.tolist(),
        )
        key = ranker.but(coref=False).fingerprint("embed", parsed.language), parsed.language, read
        found = self._entry("embed", key, lambda: ranker.embed(parsed))
        vectors = {name: getattr(found, name) for name in ("word_vectors", "sentence_vectors", "pair_scores")}
        return ranker.ask(parsed.adding(**vectors), query)

    def _entry(self, stage: str, key: object, compute: Callable[[], Analysis]) -> Analysis:
        path = self.folder / f"{hashlib.sha256(ascii(key).encode()).hexdigest()[:32]}.{stage}"
        with suppress(OSError, DocumentError):
            if isinstance(found := stage_file.loads(path.read_bytes(), stage)[0], Analysis):
                with suppress(OSError):
                    path.touch()
                return found
        analysis = compute()
        with suppress(OSError):  # A full or read-only cache only costs time.
            with atomic(path) as partial:
                written = partial.write_text(stage_file.dumps(replace(analysis, documents=[]), stage))
            self._make_room(written)
        return analysis

    def _make_room(self, written: int) -> None:
        if self._size is None or (self._size + written) > self.cap:
            entries = sorted(((entry.stat(), entry) for entry in self.folder.iterdir()), key=lambda e: -e[0].st_mtime)
            self._size = sum(status.st_size for status, _ in entries)
            limit = 0.9 * self.cap if self._size > self.cap else self.cap
            while self._size > limit:
                status, entry = entries.pop()
                entry.unlink(missing_ok=True)
                self._size -= status.st_size
        else:
            self._size += written
