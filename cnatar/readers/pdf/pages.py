"""A PDF's lines in reading order, less what only frames the pages, and a note of any prose that is not among them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import pypdfium2 as pdfium

from cnatar.errors import DocumentError
from cnatar.readers.pdf.columns import reading_order
from cnatar.readers.pdf.fonts import Fonts
from cnatar.readers.pdf.garbled import garbled_pages
from cnatar.readers.pdf.line_numbers import without_line_numbers
from cnatar.readers.pdf.lines import SIDEWAYS, Line, body_size, fragments, is_wordy
from cnatar.readers.pdf.margins import without_running_heads
from cnatar.readers.pdf.words import Page, Word, read_page, settle_type
from cnatar.types.document import MAX_CHARACTERS

_MANY_PAGES = 250


@dataclass
class Pages:
    lines: list[Line]
    size: float
    """Of the body text."""
    count: int
    notes: tuple[str, ...]


def read_pages(file: pdfium.PdfDocument) -> Pages:
    pages = _read(file)
    garbled = garbled_pages(pages)
    for number in garbled:
        pages[number - 1] = Page([])
    settle_type([word for page in pages for word in page.words])
    directions = [_directions(page.words) for page in pages]
    upright = without_line_numbers([found[0] for found in directions])
    size = body_size(line for page in upright for line in page if not line.words[-1].font.listing)
    stamps = Counter(text for found in directions for text in {line.text for other in found[1:] for line in other})
    lines, stamped = [], []
    for number, (page, found) in enumerate(zip(without_running_heads(upright, size), directions, strict=True), 1):
        lines += reading_order(page, size)
        for turn, other in enumerate(found[1:], 1):
            level = other[0].words[0].frame.degrees % 90 == 0
            kept = [line for line in other if level and stamps[line.text] < max(2, 0.5 * len(pages))]
            if any(is_wordy(line.text, 4) for line in kept):
                lines += reading_order(kept, size, turn * SIDEWAYS)
            elif any(is_wordy(line.text, 4) for line in other):
                stamped.append(number)
    if not lines:
        problem = "the PDF's fonts name no characters" if garbled else "the PDF has no text"
        raise DocumentError("no-text-layer", f"{problem}; run OCR first")
    blank = [number for number, page in enumerate(pages, 1) if not page.words and number not in garbled]
    notes = {
        f"no text on {{}} of {len(pages)}; run OCR if that is a scan": blank,
        "left out {}, whose fonts name no characters; run OCR": garbled,
        "some words on {} lack a letter that their font does not name; run OCR if it matters": [
            number for number, page in enumerate(pages, 1) if page.nameless
        ],
        "left out text beyond the visible edge of {}": [number for number, page in enumerate(pages, 1) if page.cropped],
        "left out a watermark or stamp on {}": stamped,
    }
    return Pages(lines, size, len(pages), tuple(note.format(_named(found)) for note, found in notes.items() if found))


def _read(file: pdfium.PdfDocument) -> list[Page]:
    if len(file) > _MANY_PAGES:  # Counting characters is much quicker than placing them.
        for _ in _within_limit(file):
            pass
    fonts = Fonts()
    return [read_page(text, number, fonts) if text else Page([]) for number, text in enumerate(_within_limit(file), 1)]


def _within_limit(file: pdfium.PdfDocument) -> Iterator[pdfium.PdfTextPage | None]:
    count = 0
    for page in _open(file):
        text = page.get_textpage() if page else None
        count += text.count_chars() if text else 0
        if count > 1.05 * MAX_CHARACTERS:  # The count takes in line ends and running heads.
            raise DocumentError("too-large", f"over the limit of {MAX_CHARACTERS:,} characters; split the PDF")
        yield text


def _open(file: pdfium.PdfDocument) -> Iterator[pdfium.PdfPage | None]:
    """One at a time. A damaged page is None, and is reported with those that have no text."""
    for place in range(len(file)):
        try:
            page = file[place]
        except pdfium.PdfiumError:
            yield None
        else:
            yield page
            page.close()


def _directions(words: list[Word]) -> list[list[Line]]:
    """The stretches of words that run each way, the commonest way first. At least one list."""
    degrees = {id(frame): frame.degrees for frame in {id(word.frame): word.frame for word in words}.values()}
    found: dict[int, list[Word]] = defaultdict(list)
    for word in words:
        found[degrees[id(word.frame)]].append(word)
    return [fragments(group) for group in sorted(found.values(), key=len, reverse=True)] or [[]]


def _named(numbers: list[int]) -> str:
    present = set(numbers)
    firsts, lasts = (sorted(n for n in present if n + step not in present) for step in (-1, 1))
    ranges = [str(a) if a == b else f"{a}-{b}" for a, b in zip(firsts, lasts, strict=True)]
    return f"page{'s' * (len(present) > 1)} " + ", ".join(ranges[:20]) + (" and more" if ranges[20:] else "")
