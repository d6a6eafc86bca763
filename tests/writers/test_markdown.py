import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from cnatar import Document, RankedSentence, Ranking
from cnatar.types.ranking import Length
from cnatar.writers import Style

PIECES = [*"\\`*_[]()<>!#+-=~|&$:.1aé ", "&amp;", "<b>", "```", "1. ", "---", "<a@b.c>", "[a](b)", "$a$", "    "]
MARKUP = st.lists(st.sampled_from(PIECES), min_size=1).map(lambda pieces: " ".join("".join(pieces).split())).filter(len)
PARSER = MarkdownIt().enable(["table", "strikethrough"]).use(dollarmath_plugin, allow_digits=False)


def markdown(rows, title=None, per=None):
    """A row is whether a sentence is chosen, its paragraph, its text and its other fields."""
    sentences = [
        RankedSentence(n + 1 + 100 * (not chosen), n, text, n, n + 1, paragraph, 0.5, 0, **fields)
        for n, (chosen, paragraph, text, fields) in enumerate(rows)
    ]
    ranking = Ranking("a", "en", len(rows), sentences, [Document("a", "", title=title)], None)
    count = 1 if per else sum(row[0] for row in rows)
    return Style("markdown", Length(count, per=per)).piece(ranking).removesuffix("\n").split("\n\n")


def test_sentences_stand_under_their_headings_with_the_gaps_marked():
    fees, late, end = ({"section": path} for path in [("7. Fees",), ("7. Fees", "7.2 Late"), ("8. End",)])
    rows = [
        (0, 0, "Lease", {"kind": "heading"}),
        (0, 1, "Preamble.", {}),
        (0, 2, "Fees", {"kind": "heading", **fees}),
        (0, 3, "Late", {"kind": "heading", **late}),
        (1, 4, "One.", late),
        (0, 4, "Two.", late),
        (1, 4, "Three.", late),
        (0, 5, "First.", {"kind": "item", "marker": "1.", **late}),
        (1, 6, "Second.", {"kind": "item", "marker": "2.", **late}),
        (1, 7, "Deep.", {"kind": "item", "level": 4, **late}),
        (1, 8, "Said.", {"kind": "quote", **late}),
        (0, 8, "Unsaid.", {"kind": "quote", **late}),
        (0, 9, "End", {"kind": "heading", **end}),
        (0, 10, "Last.", end),
    ]
    assert markdown(rows, title="Lease") == [
        "# Lease",
        "[…]",
        "## 7. Fees",
        "### 7.2 Late",
        "One. […] Three.",
        "[…]",
        "**2.** Second.",
        "- Deep.",
        "> Said. […]",
    ]


def test_a_digest_per_speaker_goes_person_by_person():
    rows = [(n > 1, n, f"Turn {n}.", {"speaker": name}) for n, name in enumerate(["Ann", "Bo", "Bo", "Ann"])]
    assert markdown(rows, per="speaker") == ["## Ann", "[…]", "**Ann:** Turn 3.", "## Bo", "[…]", "**Bo:** Turn 2."]


@pytest.mark.parametrize(("kind", "tags"), [("prose", ["p"]), ("item", ["ul", "li"]), ("quote", ["blockquote", "p"])])
@settings(max_examples=150)
@given(text=MARKUP)
def test_a_users_text_stays_text(kind, tags, text):
    source = markdown([(1, 0, text, {"kind": kind, "section": (text,)})])
    page = BeautifulSoup(PARSER.render("\n\n".join(source)), "html.parser")
    assert [(tag.name, tag.text.strip()) for tag in page.find_all()] == [(tag, text) for tag in ["h2", *tags]]


@given(st.lists(MARKUP, min_size=1).map("\n".join))
def test_code_stays_in_its_fence(code):
    [token] = PARSER.parse("\n\n".join(markdown([(1, 0, code, {"kind": "code"})])))
    assert (token.type, token.content) == ("fence", code + "\n")


def test_ordinary_text_is_left_as_it_is():
    text = "If max_size < 5 & R&D costs $3.50 (or 4%), see item #2 - it's fine!"
    assert markdown([(1, 0, text, {})]) == [text]
