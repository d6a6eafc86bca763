"""Budgets of tokens, lengths per section or speaker, and the lines that they count."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import ByteLevelBPETokenizer

import cnatar
from cnatar.tokens import DEFAULT, token_counter
from cnatar.types.ranking import Length


@pytest.fixture(scope="module")
def rankings(standard, article):
    """With three sections, two speakers and numbered paragraphs, from each of the selectors."""

    def structured(ranking):
        sentences = [
            replace(s, section=(f"Part {s.index // 9}", "Notes"), speaker=("Ann", "Bo Li")[s.index % 2], marker="(a)")
            for s in ranking
        ]
        return replace(ranking, sentences=sentences)

    asked = standard.rank(article, query="How is the power stored?")
    return [*map(structured, [standard.rank(article), standard.but(selection="spread").rank(article), asked])]


@pytest.fixture(scope="module")
def tokenizers(article, tmp_path_factory):
    """WordPiece, and a byte-level one, for which spaces and line breaks count."""
    (trained := ByteLevelBPETokenizer()).train([str(article)], vocab_size=600, show_progress=False)
    trained.enable_truncation(8)
    trained.save(path := str(tmp_path_factory.mktemp("tokenizer") / "tokenizer.json"))
    return [DEFAULT, path]


@given(st.integers(0, 2), st.integers(0, 1), st.integers(0, 1200), st.sampled_from(["rank", "document"]))
@settings(max_examples=60)
def test_the_printed_text_never_exceeds_its_tokens(rankings, tokenizers, place, kind, tokens, order):
    def printed(ranking):
        return "".join(f"- {line} […]\n" for line in ranking.lines())

    count = token_counter(tokenizers[kind])
    for printer in str, printed:
        kept = Length(tokens=tokens, tokenizer=tokenizers[kind]).cut(rankings[place], order, printer)
        assert not kept or count(printer(kept)) <= tokens


def test_a_budget_of_tokens_is_nearly_all_used(rankings, tokenizers):
    for ranking in rankings:
        shares = [
            token_counter(name)(str(ranking.within(tokens=tokens, tokenizer=name))) / tokens
            for name in tokenizers
            for tokens in (100, 200, 300, 400)
        ]
        assert sum(shares) / len(shares) > 0.9


def test_any_function_can_count(rankings):
    assert 250 < len(str(rankings[0].within(tokens=300, count=len))) <= 300


@pytest.mark.parametrize("length", [{"sentences": 2}, {"percent": 20}, {"words": 40}, {"tokens": 70}], ids=str)
@pytest.mark.parametrize("per", ["section", "speaker"])
def test_a_length_applies_to_each_section_or_speaker(rankings, length, per):
    for ranking in rankings:
        kept = Length(**length, per=per).cut(ranking)
        for group in {getattr(s, per) for s in ranking}:
            own = [s for s in ranking if getattr(s, per) == group]
            alone = Length(**length).cut(
                replace(ranking, sentences=own, sentence_count=len(own) if "percent" in length else len(ranking))
            )
            assert [s for s in kept if getattr(s, per) == group] == list(alone) != []
            assert "words" not in length or sum(len(s.text.split()) + 1 for s in alone) <= 40


def test_a_lone_heading_over_all_the_chapters_does_not_make_them_one_section(rankings):
    wrapped = replace(rankings[0], sentences=[replace(s, section=("The book", *s.section)) for s in rankings[0]])
    kept, plain = ([s.index for s in Length(1, per="section").cut(ranking)] for ranking in (wrapped, rankings[0]))
    assert kept == plain and len(kept) > 1


def test_a_line_has_its_speaker_and_its_number_once(rankings):
    first = replace(rankings[0][0], text="Pay.", speaker="Ann", marker="7.2")
    sentences = [first, replace(first, text="Now."), replace(first, paragraph=99, speaker=None)]
    assert str(replace(rankings[0], sentences=sentences)) == "Ann: 7.2 Pay.\nAnn: Now.\n7.2 Pay."
    assert first.to_dict().items() >= {"speaker": "Ann", "marker": "7.2", "kind": "prose"}.items()


@pytest.mark.parametrize(
    "options",
    [{}, {"words": 5, "tokens": 5}, {"words": 5, "tokenizer": DEFAULT}, {"tokens": 5, "tokenizer": "no.json"}],
)
def test_a_wrong_budget(rankings, options):
    with pytest.raises(cnatar.UsageError):
        rankings[0].within(**options)


def test_a_tokenizer_is_not_fetched_offline():
    with pytest.raises(cnatar.SetupError, match="offline"):
        cnatar.rank("Rain fell.", offline=True).within(tokens=5, tokenizer="nobody/nothing")
