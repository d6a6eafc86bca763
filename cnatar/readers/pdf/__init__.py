"""A PDF's text in reading order: glyphs to lines, less the running heads, into columns, then paragraphs."""

from collections.abc import Iterator

import pypdfium2 as pdfium

from cnatar.errors import DocumentError
from cnatar.readers.blocks import lay_out
from cnatar.readers.pdf.columns import reading_order
from cnatar.readers.pdf.glyphs import body_size, fragments
from cnatar.readers.pdf.margins import without_running_heads
from cnatar.readers.pdf.paragraphs import paragraphs
from cnatar.readers.pdf.wording import Joiner
from cnatar.types.document import MAX_CHARACTERS, Document


def read(data: bytes, name: str) -> Document:
    try:
        with pdfium.PdfDocument(data) as file:
            _refuse_if_long(file)
            pages = [fragments(page, number) if page else [] for number, page in enumerate(_pages(file), 1)]
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise DocumentError("unreadable", "the PDF is encrypted; save a copy without the password") from error
        raise DocumentError("unreadable", "the PDF is damaged or cut short; save or fetch it again") from error
    blank = [number for number, page in enumerate(pages, 1) if not page]
    size = body_size(line for page in pages for line in page)
    lines = [line for page in without_running_heads(pages, size) for line in reading_order(page, size)]
    if not lines:
        raise DocumentError("no-text-layer", "the PDF has no text; run OCR first")
    joiner = Joiner(lines)
    text, blocks, marks = lay_out((kind, joiner.runs(group)) for kind, group in paragraphs(lines, size))
    notes = [f"no text on page{'s' * (len(blank) > 1)} {_ranges(blank)} of {len(pages)}; run OCR if that is a scan"]
    return Document(name, text, blocks, pages=marks, notes=tuple(notes if blank else ()))


def _refuse_if_long(file: pdfium.PdfDocument) -> None:
    """Counting characters is much quicker than placing them."""
    count = 0
    for page in _pages(file):
        count += page.get_textpage().count_chars() if page else 0
        if count > 1.05 * MAX_CHARACTERS:  # The count takes in line ends and running heads.
            raise DocumentError("too-large", f"over the limit of {MAX_CHARACTERS:,} characters; split the PDF")


def _pages(file: pdfium.PdfDocument) -> Iterator[pdfium.PdfPage | None]:
    """One open at a time. A damaged page is None, and is reported with those that have no text."""
    for place in range(len(file)):
        try:
            page = file[place]
        except pdfium.PdfiumError:
            yield None
        else:
            yield page
            page.close()


def _ranges(numbers: list[int]) -> str:
    present = set(numbers)
    firsts, lasts = [n for n in numbers if n - 1 not in present], [n for n in numbers if n + 1 not in present]
    ranges = [str(a) if a == b else f"{a}-{b}" for a, b in zip(firsts, lasts, strict=True)]
    return ", ".join(ranges[:20]) + (" and more" if ranges[20:] else "")
