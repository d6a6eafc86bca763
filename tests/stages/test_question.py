"""The ranking for a question: what comes first, what comes with it, and when nothing matches."""

import json
import socket

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cnatar
from cnatar import store
from cnatar.stages import stage_file
from cnatar.stages.question import constants
from cnatar.stages.question.index import Index, terms
from cnatar.stages.question.match import match
from cnatar.stages.question.wording import read_wording
from cnatar.toolkit import RESCORERS

MANUAL = """# The Tern pump

## Contents of the box

The box holds the pump, a hose and a wall bracket. Keep the packaging for a year. The courier takes old pumps away.

## Installation

Mount the bracket on a solid wall. The pump must stand level, or the bearings wear early. Part TX-4471 seals the inlet.

The grey sleeve covers the impeller shaft. It must be greased every spring. This takes about ten minutes.

## Settings

The pump reads its settings from a file. Settings are grouped by purpose. Every setting has a default.
The default pressure is 3 bar, which suits most houses. A setting that is misspelt is ignored.

To restore the factory state, run this command:

```
ternctl wipe --all
ternctl start
```

The light on the front shows these faults:

| Colour | Fault |
|---|---|
| amber | blocked filter |
| violet | dry running |

## Warranty

The warranty does not cover the following:

- frost
- sand or grit
- lightning

Customers get their money back within thirty days of purchase. The warranty is honoured by Halvorsen Marine.

## The maker

Halvorsen Marine was founded by two sisters. Its workshop stands in Bergen. Forty people work there.
"""


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    (path := tmp_path_factory.mktemp("manual") / "manual.md").write_text(MANUAL)
    return path


@pytest.fixture(scope="module")
def manual(standard, path):
    return standard.prepare(path)


@pytest.fixture(scope="module", params=["standard", "fast"])
def either(request, path):
    return cnatar.Ranker.load(request.param).prepare(path)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What is the default pressure?", "3 bar"),
        ("TX-4471", "seals the inlet"),
        ("What does violet mean?", "dry running"),
        ("ternctl", "wipe --all"),
    ],
)
def test_the_best_match_comes_first(either, question, answer):
    ranking = either.rank(query=question)
    assert answer in ranking[0].text and ranking.matched
    assert ranking[0].relevance == max(sentence.relevance for sentence in ranking) >= 0.5


def test_a_paraphrase_is_found(manual):
    assert "money back" in manual.rank(query="Can I have a refund?")[0].text


def test_the_second_hop_is_kept(manual):
    kept = str(manual.rank(query="In which city is the firm that honours the warranty?").within(45))
    assert "honoured by Halvorsen" in kept and "Bergen" in kept


def test_a_heading_finds_its_section_and_is_not_the_answer(either):
    best = either.rank(query="installation")[0]
    assert best.section[-1] == "Installation" and best.kind == "prose"


@pytest.mark.parametrize(
    ("question", "words", "together"),
    [
        ("How do I restore the factory state?", 14, ["run this command:", "ternctl wipe"]),
        ("What does the warranty not cover?", 13, ["the following:", "frost", "sand or grit", "lightning"]),
        ("What does violet mean?", 14, ["these faults:", "dry running"]),
        ("What takes ten minutes?", 18, ["grey sleeve", "It must be greased", "This takes"]),
    ],
)
def test_a_unit_brings_what_it_cannot_be_read_without(either, question, words, together):
    ranking = either.rank(query=question)
    for kept in ranking.within(words), ranking.top(len(together)):
        assert [part for part in together if part not in str(kept)] == []


def test_a_second_she_brings_the_sentence_that_names_her_and_not_the_first_she(standard):
    text = "Mara Quill keeps the lighthouse. She rows out at dawn. She breeds ferrets. It pays well. Gulls nest there."
    ranking = standard.rank(text, query="Who breeds ferrets?")
    assert [sentence.index for sentence in ranking.top(2, order="document")] == [0, 2]


SCRAPS = ["The mayor shrugged.", "Nobody on the quay spoke."]


@pytest.fixture(scope="module")
def account(standard, article):
    return standard.rank(f"{article.read_text()}\n{' '.join(SCRAPS)}", query="Describe the mood of the island.")


@given(st.integers(30, 150))
def test_scraps_do_not_fill_the_last_words_of_a_broad_answer(account, words):
    assert not {sentence.text for sentence in account.within(words)} & set(SCRAPS)


def test_the_best_match_comes_alone_where_there_is_no_room(manual):
    assert str(manual.rank(query="What takes ten minutes?").within(6)) == "This takes about ten minutes."


@pytest.fixture(scope="module")
def rankings(manual):
    return [
        manual.rank(query=q) for q in ("When is it greased?", "lightning", "Describe the pump.", "Who won the cup?")
    ]


@given(st.integers(0, 3), st.integers(25, 160))
def test_no_budget_is_exceeded_and_nothing_dangles(rankings, place, words):
    kept = rankings[place].within(words)
    assert 0 < sum(len(sentence.text.split()) for sentence in kept) <= words
    pairs = [("This takes", "It must"), ("It must", "grey sleeve"), ("Its workshop", "two sisters")]
    pairs += [("ternctl", "command:"), ("command:", "ternctl"), ("frost", "following:"), ("faults:", "Colour")]
    assert [(part, needed) for part, needed in pairs if part in str(kept) and needed not in str(kept)] == []


def test_headings_do_not_fill_the_last_words_of_a_budget(manual):
    ranking = manual.rank(query="What is the default pressure?")
    assert {sentence.kind for words in range(10, 30) for sentence in ranking.within(words)} == {"prose"}


def test_relevance_compares_between_documents(standard, manual, article):
    own, other = (d.rank(query="What is the default pressure?") for d in (manual, standard.prepare(article)))
    assert (own.matched, other.matched) == (True, False)
    assert 0 <= min(s.relevance for s in other) <= max(s.relevance for s in other) < 0.5 < own[0].relevance <= 1


@pytest.mark.parametrize("preset", ["standard", "fast"])
def test_the_user_is_told_when_nothing_matches(cli, path, preset):
    result = cli("rank", path, "--preset", preset, "--query", "Who composed the opera Carmen?", "--format", "jsonl")
    assert (result.status, json.loads(result.out)["matched"]) == (0, False)
    assert "nothing matches the question" in result.err


@pytest.mark.parametrize("question", ["What is this article about?", "Summarize the main points."])
def test_a_question_about_the_whole_gets_a_summary(standard, article, question):
    ranking = standard.rank(article, query=question)
    assert ranking.matched and {s.text for s in ranking.top(4)} & {s.text for s in standard.rank(article).top(2)}


@pytest.mark.parametrize(
    ("question", "language", "account", "is_open", "subject"),
    [
        ("Describe the harbour in the story.", "en", True, True, ["harbour"]),
        ("How many pages has the report?", "en", False, False, ["page", "report"]),
        ("Why did the boat sink?", "en", False, True, ["boat", "sink"]),
        ("Wann sank das Boot?", "de", False, False, ["sank", "boot"]),
        ("Waarom zonk de boot?", "nl", False, False, ["zonk", "boot"]),
    ],
)
def test_the_wording(question, language, account, is_open, subject):
    wording = read_wording(question, language)
    assert (wording.account, wording.open, wording.subject) == (
        account,
        is_open,
        terms([" ".join(subject)], language)[0],
    )


@pytest.mark.parametrize("preset", ["standard", "fast"])
@pytest.mark.parametrize("text", ["Rain.", "It is. It is. It is.", "# Rain", "```\nrain --now\n```", ""])
@pytest.mark.parametrize("question", ["rain", "Describe the rain.", "Summarize", "the"])
def test_the_smallest_documents(tmp_path, preset, text, question):
    (path := tmp_path / "small.md").write_text(text)
    ranking = cnatar.rank(path if text else "", query=question, preset=preset, language="en")
    assert sorted(s.index for s in ranking) == list(range(len(ranking))) and bool(ranking) == bool(text)
    assert all(0 <= s.relevance <= 1 and s.score > 0 for s in ranking)


@pytest.mark.parametrize(
    ("question", "broad"),
    [
        ("Describe the pump.", True),
        ("What worries people about the pump?", True),
        ("Describe the grey impeller sleeve.", False),
        ("Is the pump loud?", False),
        ("What is the default pressure?", False),
    ],
)
def test_a_question_is_broad_if_it_is_put_so_and_singles_out_nothing(standard, manual, question, broad):
    analysis = standard.score(standard.network(standard.ask(manual.analysis, question)))
    assert match(analysis, Index(analysis), analysis.query).broad == broad


def test_a_passage_is_the_sum_that_it_stands_for(manual):
    index = Index(manual.analysis)
    steps = [a.section != b.section for a, b in zip(index.units, index.units[1:], strict=False)]
    places = (np.cumsum(index.sizes) - index.sizes / 2) / constants.REACH + np.cumsum([0, *steps])
    values = np.random.default_rng(0).random(len(places))
    assert index.spread(values) == pytest.approx(np.exp(-abs(places[:, None] - places)) @ values)


def test_the_published_method_answers_too(path):
    assert (
        "3 bar"
        in cnatar.rank(path, query="What is the default pressure?", preset="published", encoders="small")[0].text
    )


def test_fast_needs_no_model(cli, path, tmp_path, monkeypatch):
    monkeypatch.setenv("CNATAR_CACHE", str(tmp_path))
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("a connection was opened"))
    result = cli("rank", path, "--preset", "fast", "--query", "TX-4471", "-n", 1)
    assert result == (0, "Part TX-4471 seals the inlet.\n", "")


def test_offline_a_missing_cross_encoder_is_named_and_download_fetches_it(cli, path, monkeypatch):
    asked, folder = [], store.hub_folder
    monkeypatch.setattr(store, "hub_folder", lambda name, *rest: asked.append(name) or folder(name, *rest))
    assert cli("models", "download", "--preset", "standard").status == 0 and RESCORERS[0] in asked
    monkeypatch.setattr("cnatar.toolkit.RESCORERS", ("nobody/cross-encoder",))
    result = cli("rank", path, "--query", "pressure", "--offline")
    assert result.status == 3 and "nobody/cross-encoder" in result.err and "cnatar models download" in result.err


def test_a_question_in_a_stage_file_of_format_2_is_answered(standard, request):
    record = json.loads((request.path.parent / "format-2.jsonl").read_bytes())
    analysis, _ = stage_file.loads(json.dumps(record))
    asked = json.loads(stage_file.dumps(standard.ask(analysis, "What grew?"), "embed"))["query"]
    record["query"] = {"text": "What grew?", "lemmas": ["grow"], "vector": asked["vector"]}
    assert standard.finish(stage_file.loads(json.dumps(record))[0])[0].text == "Crops grew."
