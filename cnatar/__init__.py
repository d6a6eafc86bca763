"""Rank every sentence of a document by importance, with no training data."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cnatar.errors import CnatarError, DocumentError, SetupError, UsageError
    from cnatar.pipeline import Ranker, rank
    from cnatar.settings import Settings
    from cnatar.types.document import Document, Failure
    from cnatar.types.ranking import RankedSentence, Ranking

__version__ = "0.5.0"
__all__ = [
    "CnatarError",
    "Document",
    "DocumentError",
    "Failure",
    "RankedSentence",
    "Ranker",
    "Ranking",
    "Settings",
    "SetupError",
    "UsageError",
    "rank",
]


def __getattr__(name: str) -> Any:
    """Import on first use, lightest module first, so that `cnatar --help` pays for none of them."""
    if name in __all__:
        for home in ("errors", "settings", "types.document", "types.ranking", "pipeline"):
            if hasattr(module := import_module(f"cnatar.{home}"), name):
                return getattr(module, name)
    raise AttributeError(f"module 'cnatar' has no attribute {name!r}")
