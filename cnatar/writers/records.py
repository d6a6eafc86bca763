"""The JSON record of a document."""

import json
from collections.abc import Sequence
from typing import Any

from cnatar.types.document import Document, Failure
from cnatar.types.ranking import Ranking
from cnatar.writers.escapes import CONTROL


def record(result: Ranking | Failure, *, with_text: bool = False, keep_fields: Sequence[str] = ()) -> dict[str, Any]:
    def additions(document: Document) -> dict[str, Any]:
        added: dict[str, Any] = {"text": document.text} if with_text else {}
        if keep_fields:
            folded = {name.casefold(): value for name, value in document.meta.items()}
            added["meta"] = {name: document.meta.get(name, folded.get(name.casefold())) for name in keep_fields}
        return added

    if isinstance(result, Failure) or not (with_text or keep_fields):
        return result.to_dict()
    if result.documents[0].id == result.id and len(result.documents) == 1:
        return result.to_dict() | additions(result.documents[0])
    return result.to_dict() | {"sources": [{"id": source.id} | additions(source) for source in result.documents]}


def dumps(value: Any) -> str:
    """One line that is exact, readable in any script, and safe to print."""
    return CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}", _strict(value))


def _strict(value: Any) -> str:
    """JSON has no Infinity or NaN, so they become null."""
    try:
        return json.dumps(value, ensure_ascii=False, allow_nan=False)
    except ValueError:
        return json.dumps(json.loads(json.dumps(value), parse_constant=lambda _: None), ensure_ascii=False)
