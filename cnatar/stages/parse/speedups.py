"""Quicker ways to the same results, put into a spaCy pipeline that we have loaded ourselves."""

import re
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.pipeline import AttributeRuler
from spacy.strings import get_string_id
from spacy.tokens import Doc
from thinc.api import Model, NumpyOps

_COLUMNS = ("LOWER", "TAG", "POS", "DEP", "IS_SPACE")


class _Test(NamedTuple):
    token: int
    column: int
    values: set[int] | re.Pattern[str]
    wanted: bool


def speed_up(nlp: Language) -> None:
    ops = NumpyOps(use_blis=False)  # NumPy's matrix products are twice as fast as those of the bundled BLIS.
    for _, component in nlp.pipeline:
        if isinstance(model := getattr(component, "model", None), Model):
            for layer in model.walk():
                layer.ops = ops if isinstance(layer.ops, NumpyOps) else layer.ops
        if isinstance(component, AttributeRuler) and (matcher := ColumnMatcher.of(component)):
            component.match = matcher  # type: ignore[method-assign]


class ColumnMatcher:
    """An attribute ruler's patterns, matched a column at a time. spaCy tries each of them on each token."""

    def __init__(self, patterns: list[tuple[int, list[_Test], int]]) -> None:
        self._patterns = patterns  # Each with its rule's place and its length.

    @classmethod
    def of(cls, ruler: Any) -> "ColumnMatcher | None":
        """None if a pattern asks for more than a `_Test` can tell."""
        patterns = []
        for rule, entry in enumerate(ruler.patterns):
            for pattern in entry["patterns"]:
                tests = [_test(at, *item) for at, token in enumerate(pattern) for item in token.items()]
                if not all(tests):
                    return None
                patterns.append((rule, list(filter(None, tests)), len(pattern)))
        return cls(patterns)

    def __call__(self, doc: Doc) -> list[tuple[int, int, int, int]]:
        """As `AttributeRuler.match`: (rule, label, start, end)."""
        table = np.ascontiguousarray(doc.to_array(list(_COLUMNS)).T)
        present = [set(column.tolist()) for column in table]

        def having(test: _Test) -> set[int]:
            if isinstance(test.values, set):
                return test.values & present[test.column]
            return {key for key in present[test.column] if test.values.search(doc.vocab.strings[key])}

        matches = set()
        for rule, tests, length in self._patterns:
            found = np.ones(starts := max(0, len(doc) - length + 1), bool)
            for test in tests:
                if not (keys := having(test)) and test.wanted:
                    break
                column = table[test.column, test.token : test.token + starts, None]
                found &= (column == np.array(list(keys), np.uint64)).any(axis=1) == test.wanted
            else:
                matches |= {(rule, 0, start, start + length) for start in np.flatnonzero(found).tolist()}
        return sorted(matches)


def _test(token: int, name: str, value: Any) -> _Test | None:
    (operator, values), *others = value.items() if isinstance(value, dict) else [("IN", [value])]
    if name not in _COLUMNS or others:
        return None
    if operator == "REGEX" and isinstance(values, str):
        return _Test(token, _COLUMNS.index(name), re.compile(values), True)
    if operator not in ("IN", "NOT_IN"):
        return None
    keys = {get_string_id(one) if isinstance(one, str) else int(one) for one in values}
    return _Test(token, _COLUMNS.index(name), keys, operator == "IN")
