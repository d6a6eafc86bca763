"""The tokenizer that stands in for the parser."""

import subprocess
import sys
from importlib import import_module

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cnatar
from cnatar import languages
from cnatar.stages.parse.tokenizer import Tokenizer

ENGLISH = Tokenizer("en")


def forms(tokens, texts):
    return [texts[s][a:b] for s, a, b in zip(tokens.sentence, tokens.start, tokens.end, strict=True)]


def test_what_a_word_list_can_say():
    texts = ["We don't close libraries in the U.S., but 2,100 did.", "The US library closed."]
    tokens = ENGLISH.tokens(texts, coref=False)
    assert " ".join(forms(tokens, texts)[:12]) == "We do n't close libraries in the U.S. , but 2,100 did"
    content = [lemma for lemma, kept in zip(tokens.lemma, tokens.content, strict=True) if kept]
    assert content == ["close", "librari", "u.s.", "2,100", "us", "librari", "close"]
    assert [pos for pos in tokens.pos if pos] == ["PRON", "PUNCT", "CCONJ", "NUM", "PUNCT", "PUNCT"]
    assert tokens.inflected("Person=1", "Number=Plur").tolist() == [True] + [False] * 17


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("fr", "L'été qu’il aime", "L' été qu’ il aime"),
        ("hi", "पुल बंद है।", "पुल बंद है ।"),
        ("zh", "我们修桥3天", "我们 修 桥 3 天"),
        ("ja", "橋をテストした", "橋 を テスト した"),
    ],
)
def test_other_scripts(language, text, expected):
    assert forms(Tokenizer(language).tokens([text], coref=False), [text]) == expected.split()


@given(st.lists(st.text(max_size=30), min_size=1, max_size=4))
def test_tokens_cover_their_sentences(texts):
    texts = [" ".join(text.split()) for text in texts]
    assert "".join(forms(ENGLISH.tokens(texts, coref=False), texts)) == "".join(texts).replace(" ", "")


def test_every_language_that_spacy_knows_is_served():
    assert languages.manifest()["languages"].keys() < languages.tokenizable()
    for code in languages.tokenizable():
        assert languages.stop_words(code) == set(import_module(f"spacy.lang.{code}.stop_words").STOP_WORDS)
        ranker = cnatar.Ranker.load("fast", parser="tokenizer", language=code)
        assert len(ranker.parse(cnatar.Document("", "Aaxa bbxb. Ccxc aaxa!")).sentences) == 2


def test_spacy_is_never_imported():
    text = "Le conseil a décidé de fermer le vieux pont. Il ne sera pas réparé avant la fin de l'été."
    program = f"""import sys, cnatar
analysis = cnatar.Ranker.load("fast", parser="tokenizer").parse(cnatar.Document("", {text!r}))
print(analysis.language, "spacy" in sys.modules)"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["fr", "False"]
