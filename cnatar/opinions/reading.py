"""Review files to items: shops' exports with a review a row, records with a list of reviews, or a review a line."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from cnatar.errors import DocumentError
from cnatar.readers import formats, rows, streams, tables

# In order of preference: Amazon's 2023 export has both `parent_asin` and `asin`.
ITEM_FIELDS = (
    *("parent_asin", "asin", "product_handle", "product_id", "ProductId", "business_id", "Package Name"),
    *("item", "item_id", "product"),
)
TEXT_FIELDS = ("reviews", "reviewText", "review_body", "Review Text", "text", "body", "review")
RATING_FIELDS = ("overall", "star_rating", "stars", "rating", "ratings", "score")
_STARS = re.compile(r"\s*(?:(\d{1,3}(?:[.,]\d+)?)(?:\s*(?:/|out of|of|stars?|★).*)?|((?:[★⭐]\ufe0f?)+)☆*)\s*", re.I)


@dataclass(frozen=True)
class Item:
    id: str
    reviews: list[str] = field(default_factory=list)
    """In the file's order. Empty ones are kept, so that a review's number is its place among the item's rows."""
    ratings: dict[int, float] = field(default_factory=dict)
    """By the review's number."""
    blank_lines: int = 0
    """Of a text file. They keep their place among `reviews`, but unlike a row with only stars they are no reviews."""

    @property
    def count(self) -> int:
        return len(self.reviews) - self.blank_lines

    def add(self, review: str, rating: float | None) -> None:
        if rating is not None:
            self.ratings[len(self.reviews)] = rating
        self.reviews.append(review)

    @classmethod
    def of(cls, id: str, reviews: Iterable[str], ratings: Iterable[float | None]) -> "Item":
        item = cls(id)
        for review, rating in zip_longest(reviews, ratings):
            item.add(review, rating)
        return item


class _Review(NamedTuple):
    item: str
    text: str
    rating: float | None


@dataclass(frozen=True)
class Fields:
    """Which columns to read. None recognises them by name."""

    item_field: str | None = None
    text_field: str | None = None
    one_item: bool = False
    rating_field: str | None = None


def read_items(paths: Iterable[str | Path], fields: Fields) -> list[Item]:
    """Every item, in order of first appearance. Rows of one item are gathered, wherever they stand."""
    items: list[Item] = []
    gathered: dict[str, Item] = {}
    for path in paths:
        try:
            for found in _read(path, fields):
                if isinstance(found, Item):
                    items.append(found)
                    continue
                # An accented letter has two spellings in Unicode, and one export may have both.
                if (key := unicodedata.normalize("NFC", found.item)) not in gathered:
                    items.append(gathered.setdefault(key, Item(found.item)))
                gathered[key].add(found.text, found.rating)
        except DocumentError as error:
            hint = "; name the reviews' with --text-field" if error.message.startswith("no column") else ""
            raise DocumentError(error.code, f"{path}: {error}{'' if fields.text_field else hint}") from error
    return items


def _read(path: str | Path, fields: Fields) -> Iterator[Item | _Review]:
    wanted = (fields.text_field,) if fields.text_field else TEXT_FIELDS
    with streams.reading(), streams.open_path(path) as file:
        stream, head = streams.unwrap(file)
        format = formats.detect(str(path), head, wanted)
        if format in formats.ROWS:
            yield from _rows(rows.parse(stream, format, wanted), str(path), fields, wanted)
        elif format in formats.BINARY or formats.by_suffix(str(path)) not in (None, "text"):
            raise DocumentError("unsupported-format", "give reviews as CSV, TSV, JSONL, or text with a review a line")
        elif fields.text_field or fields.item_field or fields.rating_field:
            raise DocumentError(
                "unreadable", "this is read as a review a line, and has no fields; name it .csv if it has"
            )
        else:
            lines = [line.removesuffix("\n") for line in streams.lines(stream)]
            yield Item(str(path), lines, blank_lines=sum(not line.strip() for line in lines))


def _rows(
    found: Iterable[rows.Row | DocumentError], name: str, fields: Fields, wanted: tuple[str, ...]
) -> Iterator[Item | _Review]:
    keys: tuple[str, ...] = ()
    has_text = has_rating = False
    rated = (fields.rating_field,) if fields.rating_field else RATING_FIELDS
    for number, row in enumerate(found, 1):
        if isinstance(row, DocumentError):
            raise row
        keys = tuple(row)
        text_key = _find(keys, wanted)
        has_text = has_text or text_key is not None
        text = row[text_key] if text_key else None  # Amazon leaves the field out of a review that is only stars.
        item_key = _find(keys, (fields.item_field,) if fields.item_field else ITEM_FIELDS)
        texts = [review_text(review, number) for review in (text if isinstance(text, list) else [text])]
        ratings = _ratings(row, text, rated)
        has_rating = has_rating or any(rating is not None for rating in ratings)
        if isinstance(text, list) and not fields.one_item:
            id_key = item_key if fields.item_field else _find(keys, ("id", *ITEM_FIELDS))
            yield Item.of(_id(row.get(id_key or "")) or f"{name}:{number}", texts, ratings)
        elif fields.one_item or (keys == (text_key,) and not fields.item_field):
            yield from (_Review(name, *review) for review in zip(texts, ratings, strict=True))
        elif item_key:
            yield _Review(_id(row[item_key]) or f"{name}:unnamed", texts[0], ratings[0])
        elif text_key:
            column = repr(fields.item_field) if fields.item_field else "that names the item"
            problem = f"row {number} has no field {column} among {tables.listed(keys)}"
            raise DocumentError("unreadable", f"{problem}; name one with --item-field, or give --one-item")
    if not keys:
        raise DocumentError("empty", "the file has no reviews")
    if not has_text:
        column = repr(fields.text_field) if fields.text_field else "of review text"
        raise DocumentError("unreadable", f"no field {column} among {tables.listed(keys)}; name one with --text-field")
    if fields.rating_field and not has_rating:
        raise DocumentError("unreadable", f"no field {fields.rating_field!r} with numbers among {tables.listed(keys)}")


def _ratings(row: rows.Row, text: Any, names: tuple[str, ...]) -> list[float | None]:
    """One for each review in `text`: from the row, from a list beside the reviews, or from each review's own record."""
    value = row.get(_find(tuple(row), names) or "")
    if not isinstance(text, list):
        return [_stars(value)]
    if isinstance(value, list) and len(value) == len(text):
        return [_stars(own) for own in value]
    return [_stars(own.get(_find(tuple(own), names))) if isinstance(own, dict) else None for own in text]


def _stars(value: Any) -> float | None:
    """The number in 4, "4,5", "4.0 out of 5 stars" or "★★★★☆"."""
    if not (match := _STARS.fullmatch(str(value)[:100])):
        return None
    return float(match[1].replace(",", ".") if match[1] else len(match[2].replace("\ufe0f", "")))


@lru_cache(maxsize=256)
def _find(keys: tuple[str, ...], names: tuple[str, ...]) -> str | None:
    return next((key for name in names for key in keys if tables.names(key, [name])), None)


def _id(value: Any) -> str:
    return "" if value is None else review_text(str(value), 0).strip()


def review_text(value: Any, number: int) -> str:
    if isinstance(value, dict) and (key := _find(tuple(value), TEXT_FIELDS)):
        value = value[key]
    if not isinstance(value, str | int | float | None):
        raise DocumentError("unreadable", f"a review in row {number} is not text; name its field with --text-field")
    return "" if value is None else rows.encodable(str(value))
