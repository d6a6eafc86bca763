"""Every word of a PDF's prose comes back as it was written, or a note says that it did not."""

import io
import random
import unicodedata
from textwrap import wrap

import pypdfium2 as pdfium
import pytest
from fpdf import FPDF

from tests.readers.pdfs import PROSE, bitmaps, column, drawn, pdf

AWKWARD = ["café", "Zürich", "crêpe", "señor", "12±3", ">50%", "x<5", "3.5", "1999", "(see", "below)", "e.g.", "and/or"]
AWKWARD += ["$5", "A", "I", "well-known", "*", "=", "7", "Table", "Chapter", "#4", "a_b", "~5", "`ls`", "2^8", "iv"]
ACCENTS = {"\u0301": "´", "\u0308": "¨", "\u0302": "^", "\u0303": "~"}


def write(file, x, y, text, *, split_accents):
    if not split_accents:
        return file.text(x, y, text)
    for word in text.split():
        bare = "".join(unicodedata.normalize("NFD", letter)[0] for letter in word)
        file.text(x, y, bare)
        for place, letter in enumerate(word):
            if accent := ACCENTS.get(unicodedata.normalize("NFD", letter)[1:]):
                middle = file.get_string_width(bare[:place]) + file.get_string_width(bare[place]) / 2
                file.text(x + middle - file.get_string_width(accent) / 2, y - 2 * (accent in "^~"), accent)
        x += file.get_string_width(bare + " ")


def generated(seed):
    """A PDF in a layout drawn by lot, and its words."""
    lot, plain = random.Random(seed), PROSE.lower().replace(".", "").split()

    def sentence():
        words = [lot.choice(AWKWARD if lot.random() < 0.12 else plain) for _ in range(lot.randint(4, 16))]
        return " ".join([lot.choice(plain).title(), *words, lot.choice(plain)]) + lot.choice("...?")

    columns, size, font = (
        lot.choice([1, 1, 2, 3]),
        lot.choice([9, 10, 11]),
        lot.choice(["times", "helvetica", "courier"]),
    )
    leading, turn = size * lot.choice([1.2, 1.5, 2]), lot.choice([0, 0, 90, 180, 270])
    numbered, twice, split_accents, heads = (lot.random() < 0.3 for _ in range(4))
    width = (480 - 24 * (columns - 1)) / columns
    lines = []
    for section in range(1, lot.randint(2, 5)):
        lines.append((0, f"{section} {lot.choice(plain).title()} {lot.choice(plain)}", "B"))
        for item in range(1, lot.randint(3, 7)):
            marker, depth = lot.choice([("", 0)] * 4 + [("- ", 1), (f"{item}. ", 1), ("(a) ", 2)])
            text = marker + " ".join(sentence() for _ in range(lot.randint(1, 4)))
            letters = int((width - 12 * depth) / size / (0.6 if font == "courier" else 0.52))
            wrapped = wrap(text, letters, break_on_hyphens=False, break_long_words=False)
            lines += [*((12 * depth, line, "") for line in wrapped), (0, "", "")]
    lines.pop()
    file, height = FPDF(unit="pt", format=(600, 600)), int(420 / leading)
    for start in range(0, len(lines), height * columns):
        file.add_page()
        with file.rotation(turn, 300, 300):
            file.set_font(font, size=size)
            if heads and len(lines) > height * columns:
                file.text(60, 40, "The County Gazette")
                file.text(300, 570, str(file.page))
            for _ in range(1 + twice):
                for place, (indent, text, style) in enumerate(lines[start : start + height * columns]):
                    x, y = 60 + place // height * (width + 24), 90 + place % height * leading
                    file.set_font(font, style, size)
                    write(file, x + indent, y, text, split_accents=split_accents)
                    if numbered and columns == 1:
                        file.set_font("helvetica", size=7)
                        file.text(30, y, str(start + place + 1))
    return bytes(file.output()), " ".join(text for _, text, _ in lines).split()


@pytest.mark.parametrize("seed", [*range(60), 291, 325, 922])
def test_every_word_comes_back_in_order(read, seed):
    data, words = generated(seed)
    (document,) = read(data)
    assert (document.text.split(), document.notes) == (words, ())
    assert not [block for block in document.blocks if block.kind in ("code", "row") and block.end - block.start > 40]


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (r"[(The caf) -55 (\302) 388 (e in Z) -83 (\310) 416 (urich opens.)] TJ", "The café in Zürich opens."),
        (r"[(We went ) -55 (\301) 388 (a la na) 27 (\310) 305 (\365ve gare.)] TJ", "We went à la naïve gare."),
        (r"(Le) Tj 13 2.5 Td 1.4 0 Td (\302) Tj -1.4 -2.5 Td (Etat signe.) Tj", "Le État signe."),
        (r"[(Un garc) 388 (\313) -55 (on passe.)] TJ", "Un garçon passe."),
        (r"(Run \301ls ~/a\301 for x^n, as it\302s quick.) Tj", "Run `ls ~/a` for x^n, as it´s quick."),
        (
            "(There are 10) Tj 4 Ts /F 7 Tf (6) Tj 0 Ts /F 10 Tf ( cells in 3 m) Tj 4 Ts /F 7 Tf (2) Tj",
            "There are 10⁶ cells in 3 m²",
        ),
        (
            "(The bridge is shut.) Tj 4 Ts /F 7 Tf (12) Tj 0 Ts /F 10 Tf ( It is old.) Tj",
            "The bridge is shut. It is old.",
        ),
        ("(We allo) Tj 2.6 Tc (wt) Tj 0 Tc [260 (he lorries through.)] TJ", "We allow the lorries through."),
        ("1.2 Tc (SPACED OUT) Tj", "SPACED OUT"),
        ("(Bold ill will.) Tj 0.4 0.3 Td (Bold ill) Tj ( will.) Tj", "Bold ill will."),
        ("(He had had a a b b 1 1 1 fit.) Tj", "He had had a a b b 1 1 1 fit."),
    ],
)
def test_glyphs_that_are_not_simply_side_by_side(read, content, text):
    assert read(drawn(content))[0].text == text


def test_a_drop_capital_joins_its_word(read):
    lines = wrap(PROSE[1:], 70)
    page = [(72, 124, "T", 44), *column(100, 100, lines[:3]), *column(72, 136, lines[3:])]
    assert read(pdf(page))[0].text == PROSE


@pytest.mark.parametrize(("x", "step"), [(40, 1), (520, 1), (40, 5)])
def test_line_numbers_go(read, x, step):
    lines = wrap(PROSE + " " + PROSE, 80)
    numbers = [(x, 100 + 12 * place, str(place + 1), 7) for place in range(step - 1, len(lines), step)]
    assert read(pdf(column(72, 100, lines) + numbers))[0].text == PROSE + " " + PROSE


@pytest.mark.parametrize("width", [200, 50])
def test_the_numbers_of_paragraphs_stay(read, width):
    page, y = [], 100
    for number, sentence in enumerate(PROSE.split(". "), 1):
        lines = wrap(sentence.rstrip(".") + ".", width)
        page += [(50, y, str(number), 10), *column(72, y, lines)]
        y += 12 * len(lines) + 6
    assert [block.marker for block in read(pdf(page))[0].blocks] == list("123456")


def test_a_left_column_that_begins_below_the_end_of_the_right(read):
    lines = wrap(PROSE, 40)
    assert read(pdf(column(320, 100, lines[4:]) + column(72, 400, lines[:4])))[0].text == PROSE


def test_the_two_sides_of_a_chat_stay_in_turn(read):
    turns = [sentence[:45].strip() + "." for sentence in PROSE.split(". ")]
    page = [(72 + 250 * (place % 2), 100 + 30 * place, turn, 10) for place, turn in enumerate(turns)]
    assert read(pdf(page))[0].text.split() == " ".join(turns).split()


def test_prose_set_sideways_is_kept_and_a_watermark_is_noted(read):
    file = FPDF(unit="pt")
    file.add_page()
    file.set_font("helvetica", size=10)
    for x, y, text, _ in column(72, 100, wrap(PROSE, 80)):
        file.text(x, y, text)
    for angle, text in [(90, "The ferry is not affected by this."), (45, "This copy is for your own use")]:
        with file.rotation(angle, 300, 600):
            file.text(300, 600, text)
    (document,) = read(bytes(file.output()))
    assert document.text == PROSE + "\n\nThe ferry is not affected by this."
    assert document.notes == ("left out a watermark or stamp on page 1",)


def test_text_that_is_cropped_away_is_noted(read):
    with pdfium.PdfDocument(pdf([(72, 100, "This is shown.", 10), (72, 700, "This is hidden.", 10)])) as file:
        file[0].set_cropbox(0, 400, 595, 842)
        file.save(cropped := io.BytesIO())
    (document,) = read(cropped.getvalue())
    assert (document.text, document.notes) == ("This is shown.", ("left out text beyond the visible edge of page 1",))


def test_a_glyph_without_a_character_is_noted(read):
    (document,) = read(drawn(r"(The of\004ce is shut.) Tj", differences="4 /g77"))
    assert "page 1 lack a letter" in document.notes[0]


def test_a_page_of_glyphs_without_characters_is_not_ranked(read):
    (failure,) = read(drawn("(abc cab bac) Tj", differences="97 /uniE001 /uniE002 /uniE003"))
    assert (failure.code, "fonts name no characters" in failure.error) == ("no-text-layer", True)


def bitmap_lines(text, codes):
    lines = (" -400 ".join(f"<{bytes(map(codes, word)).hex()}>" for word in line.split()) for line in wrap(text, 70))
    return bitmaps(" ".join(f"[{line}] TJ 0 -12 Td" for line in lines))


def test_bitmap_fonts_are_read_if_their_codes_are_letters_and_refused_if_not(read):
    assert read(bitmap_lines(PROSE, ord))[0].text == PROSE
    # Some drivers number the glyphs as they first meet them.
    (failure,) = read(bitmap_lines(PROSE, lambda letter: 33 + list(dict.fromkeys(PROSE)).index(letter)))
    assert (failure.code, "run OCR" in failure.error) == ("no-text-layer", True)


def test_the_kern_before_a_bitmap_j_is_no_space(read):
    (document,) = read(bitmaps("[(The) -400 (ob) -140 (ject) -400 (is) -400 (to) -400 (join) -400 (them.)] TJ"))
    assert document.text == "The object is to join them."
