"""How sections, speakers, lists and a sentence's job bear on its rank, with and without a parser."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cnatar
from cnatar import Document
from cnatar.lexicons import Phrases
from cnatar.settings import ABLATIONS
from cnatar.stages.score.fitness import introductions
from cnatar.stages.score.priors import priors_of
from cnatar.stages.score.sections import sections_of
from cnatar.stages.score.sentence_kinds import kinds_of

PAPER = """Shade and the Growth of Oak Seedlings

1. Introduction

Oak woods are failing to renew themselves in much of the lowlands. Foresters blame deer, drought and the closed canopy.
Section 2 describes the oak seedlings, the shade cloth and the plots.

2. Method

The term shade refers to the share of daylight that oak seedlings lose under cloth. Four hundred acorns were sown in
pots of loam in March. The pots stood on gravel behind a deer fence. Growth is g = h(t) - h(0) for oak seedlings of
height h in shade. A student watered the pots twice a week.

3. Results

Half of the acorns came up within six weeks. Mildew appeared on a few leaves in August. The tallest plant reached forty
centimetres by the autumn. Slugs ate two trays in the wet weeks of June.

4. Discussion

Gardeners have long noticed that mildew follows damp nights. Pots warm faster than woodland soil in the spring. The
fence kept out rabbits as well as deer. Loam holds more water than the sand of most heaths.

5. Conclusion

Oak seedlings grow best in light shade, and die under a closed canopy.

6. Acknowledgements

The forestry trust paid for the oak seedlings, the shade cloth and the deer fence.
"""
MEETING = """Orla: Thanks a lot, everyone, for coming to talk about the roof of the hall today.
Tam: Can you hear me now, or is my microphone still playing up on the hall computer?
Orla: The roof of the hall leaked again during the storm, and the nursery had to close for two days.
Tam: Yeah, um, I mean, the roof, the roof is, you know, sort of an old roof on an old hall or something.
Wren: The gutters were cleaned in the spring by the caretaker.
Tam: My brother had a lovely holiday on the coast last month.
Wren: We will hire the slate firm to repair the roof above the nursery before the end of March.
Orla: Agreed, that sounds good.
Tam: Okay, moving on to the next item on the agenda for the hall.
"""
TERMS = """The hirer may use the hall and its kitchen on weekday evenings. The fee for the hall is paid a month ahead.

If the hirer damages the hall or its kitchen:

- leave the hall at once and hand the keys of the hall to the caretaker;
- pay for the repair of the hall and its kitchen.

The caretaker lives beside the church. Parking is free after six.
"""


@pytest.fixture(scope="module", params=["standard", "fast"])
def ranker(request):
    return cnatar.Ranker.load(request.param)


def rank_of(ranking, words):
    return next(sentence.rank for sentence in ranking if words in sentence.text)


def kinds(ranker, text):
    analysis = ranker.parse(Document("", text))
    return kinds_of(analysis, sections_of(analysis))


def test_a_conclusion_outranks_definitions_formulas_signposts_and_thanks(ranker):
    ranking = ranker.rank(PAPER)
    assert rank_of(ranking, "grow best") <= 2
    assert min(rank_of(ranking, words) for words in ("refers to", "g = h", "Section 2")) > 3
    assert rank_of(ranking, "forestry trust") > rank_of(ranking, "Slugs")


def test_a_decision_outranks_thanks_chairing_and_filler(ranker):
    ranking = ranker.rank(MEETING)
    assert {rank_of(ranking, "hire the slate"), rank_of(ranking, "leaked")} == {1, 2}


def test_in_a_thread_the_answer_ranks_with_the_question(ranker):
    thread = [
        "Orla: Our nightly backup of the library catalogue has failed since the upgrade.",
        "Orla: Why does the backup stop at the loans table?",
        *(f"Tam: I saw {thing} on my way to work this morning." for thing in ("a fox", "two swans", "the old mayor")),
        "Wren: The upgrade locks the loans table at midnight, so the backup has to start an hour later.",
    ]
    assert rank_of(ranker.rank("\n".join(thread)), "locks the loans") <= 2


def test_a_long_summary_reaches_every_main_section(ranker, article):
    others = {"Parking": "Visitors leave their cars beside the chapel.", "Meals": "Soup is served from noon onwards."}
    text = "# Guide\n\n## Power\n\n" + article.read_text().partition("\n\n")[2]
    text += "".join(f"\n\n## {name}\n\n{sentence}" for name, sentence in others.items()) + "\n\n## Dogs\n\nDogs bark."

    def reached(ranking):
        return {sentence.section[0] for sentence in ranking.top(15)}

    assert reached(ranker.rank(text)) >= {"Power", *others}
    assert reached(ranker.but(sections=0).rank(text)) == {"Power"}


def test_a_command_in_a_list_follows_its_condition_and_both_wait(ranker):
    ranking = ranker.rank(TERMS)
    lead_in, items = rank_of(ranking, "If the hirer"), [rank_of(ranking, words) for words in ("leave", "pay for")]
    assert lead_in > 3 and min(items) == lead_in + 1


@given(st.integers(1, 80))
def test_a_budget_keeps_no_half_of_a_list(ranker, words):
    kept = str(ranker.rank(TERMS).within(words))
    assert ("If the hirer" in kept) == ("leave the hall" in kept or "pay for" in kept)


@pytest.mark.parametrize(
    ("heading", "place", "apparatus"),
    [("References", 9, True), ("References", 3, False), ("Funding", 4, False), ("Order of play", 9, False)],
)
def test_a_heading_marks_sources_and_notices_only_where_they_stand(ranker, heading, place, apparatus):
    parts = [f"## {heading if n == place else f'Topic {n}'}\n\nThe value is passed to step {n}." for n in range(10)]
    sections = sections_of(ranker.parse(Document("", "\n\n".join(["# Manual", *parts]))))
    assert sections.apparatus.any() == apparatus and not sections.summing_up.any()


@pytest.mark.parametrize(
    ("sentence", "cue"),
    [
        ("We found that shade slows growth.", "finding"),
        ("The tenant shall repair the roof.", "obligation"),
        ('"The Premises" means the hall and its yard.', "definition"),
        ("Table 2 lists the plots.", "signpost"),
        ("The farmer found a table in the barn.", None),
        ('"Go home," he said, and he means it.', None),
        ("Two sections of the wall fell in May.", None),
    ],
)
def test_cues_and_the_ordinary_sentences_that_resemble_them(ranker, sentence, cue):
    cues = kinds(ranker, sentence).cues
    assert [name for name in ("finding", "obligation", "definition", "signpost") if cues[name][0]] == [cue] * bool(cue)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("We'll go.", {"a"}),
        ("So we'll go.", set()),
        ("See page 12", {"b"}),
        ("Page 12 is torn", set()),
        ("我同意", {"c"}),
    ],
)
def test_phrases_match_whole_words_at_their_anchors(text, found):
    assert Phrases({"a": ["^ i|we ll"], "b": ["page # $"], "c": ["同意"]}).found(text) == found


@pytest.mark.parametrize(
    "changes",
    [*ABLATIONS.values(), *({"selection": name} for name in ("size", "round-robin", "score")), {"syntax": "window"}],
    ids=str,
)
def test_every_variant_changes_a_result_and_loses_nothing(standard, article, changes):
    texts = [article.read_text() + "\nThe island has been burning diesel since 1958.", PAPER, MEETING]
    texts.append((article.parents[1] / "docs" / "method.md").read_text("utf-8"))  # One setting needs a long text.
    for text in texts:
        usual, varied = standard.rank(text), standard.but(**changes).rank(text)
        assert sorted(sentence.index for sentence in varied) == list(range(len(usual)))
        if varied.to_dict() != usual.to_dict():
            return
    pytest.fail("the setting changed nothing")


@pytest.mark.parametrize(
    ("kind", "marked", "ordinary"),
    [
        ("fragment", "– while the ferry waits at the pier.", "-5 degrees is the coldest that the ferry sails in."),
        ("fragment", "Saturday timetable), the ferry waits for trains.", "The ferry waits for 1) trains and 2) buses."),
        ("fragment", "Returns: the fare, if the ferry is in service.", "The sign at the pier reads: no dogs."),
        ("fragment", "(If the ferry waits for trains, it leaves late.", "(Wire) The ferry waits for the trains."),
        ("referring", "In both cases the ferry waits for the train.", "In this report the ferry is called a ship."),
        ("referring", "Each of these costs the ferry an hour.", "Each of the piers costs the ferry an hour."),
        ("speech", '"I never took the ferry," said the cook.', "I never took the ferry to the island."),
        ("referring", "Such use is no sale of the ferry.", "This agreement covers the sale of the ferry."),
        ("furniture", "An HTML attachment was scrubbed...", "The deck of the ferry was scrubbed."),
        ("furniture", "This paper is included in the Proceedings of the Ferry Guild.", "This paper is about ferries."),
        ("furniture", "Everyone is permitted to copy this timetable.", "Everyone is permitted to board the ferry."),
        ("furniture", "Heard before: the whole harbour board", "The board had one demand: a new pier."),
        ("furniture", "The timetables are copyright © 2031 the harbour.", "The © sign does not make the copyright."),
    ],
)
def test_what_cannot_be_read_alone_and_the_ordinary_sentences_that_resemble_it(ranker, kind, marked, ordinary):
    text = f"The ferry is back in service.\n\nFares have not changed at all.\n\n{marked}\n\n{ordinary}"
    assert getattr(kinds(ranker, text), kind).tolist() == [False, False, True, False]


def test_a_sentence_without_a_finite_verb_is_a_fragment_unless_most_are(standard):
    phrase = "Automatic selling and checking of tickets, following the refit of the old ferry."
    assert kinds(standard, f"The ferry is back. Fares are low. {phrase}").fragment.tolist() == [False, False, True]
    assert not kinds(
        standard, "Peel the onions with a sharp knife. Fry them in butter over a low flame."
    ).fragment.any()


@pytest.mark.parametrize(
    ("sentence", "dangles"),
    [
        ("The harbour board has since dropped that rule.", True),
        ("After all, he never paid the fare.", True),
        ("The board made a rule and has since dropped that rule.", False),
        ("The cook said that he never paid the fare.", False),
        ("The fares are listed in this report.", False),
        ("In winter it is hard to keep the timetable.", False),
        ("Those who stayed on the island were glad.", False),
    ],
)
def test_a_word_that_points_at_nothing_in_its_sentence_dangles(standard, sentence, dangles):
    assert kinds(standard, sentence).dangling.tolist() == [dangles]


def test_the_order_is_heard_though_it_repeats_the_issue(ranker, article):
    claim = "The claim of the island council to a grant for its wind turbines and its battery store"
    body = article.read_text().partition("\n\n")[2]
    text = f"# Ruling\n\n## Issue\n\n{claim} is disputed.\n\n## Facts\n\n{body}\n\n## Costs\n\nEach side pays its own."
    ranking = ranker.rank(f"{text}\n\n## Order\n\n{claim} is refused.")
    assert max(rank_of(ranking, "disputed"), rank_of(ranking, "refused")) <= 4
    assert "refused" in str(ranking.within(130))


def test_in_minutes_what_was_resolved_is_heard(ranker):
    minutes = f"## Roof\n\n{MEETING.replace(chr(10), 2 * chr(10))}## Conclusion\n\n"
    minutes += "The parish pays for the new gutters out of the fund that was raised at the summer fair."
    assert rank_of(ranker.rank(minutes), "parish") < rank_of(ranker.but(sections=0).rank(minutes), "parish")


def test_the_sentence_that_first_names_the_subject_introduces_it(ranker):
    text = (
        "Rain was falling again. The ferry has a new engine. The engine is quiet. The ferry and its engine cost a lot."
    )
    analysis = ranker.parse(Document("", text))
    assert introductions(analysis, np.ones(4, bool)).argmax() == 1


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        ("The builder sends the plans for the roof by Friday.", "The builder sends the plans for the roof by post."),
        ("The builder has the plans for roofs B12 and B14.", "The builder has the plans for roofs east and west."),
        ("The roof is the one part that builders can mend.", "The roof is the one part that you can mend."),
    ],
)
def test_in_talk_dates_and_particulars_count_and_addressing_someone_does_not(ranker, better, worse):
    def votes(sentence):
        analysis = ranker.embed(ranker.parse(Document("", f"{MEETING}Wren: {sentence}")))
        return priors_of(ranker.network(analysis)).location[-1]

    assert votes(better) > 1.2 * votes(worse)


@pytest.mark.parametrize("scrap", ["I have it, and…", "Roofs need slate tiles."])
def test_a_scrap_does_not_fill_the_end_of_a_budget(ranker, scrap):
    decision = "We decided to mend the roof of the hall before the winter storms come in from the west."
    turns = [
        decision,
        scrap,
        "The builder says that the slates for the roof will take three weeks to come.",
    ]
    text = "\n".join(f"{name}: {turn}" for name, turn in zip(["Orla", "Finn", "Orla"], turns, strict=True))
    text += "\nFinn: The gutters on the north side of the hall have been leaking ever since the spring."
    assert [sentence.text for sentence in ranker.rank(text).within(len(decision.split()) + 4)] == [decision]


def test_a_budget_counts_chinese_by_the_character():
    text = "工程师检查了大桥，发现桥面需要重修。市政府决定下个月关闭大桥。学生们只好绕道上学，每天多走半小时。" * 2
    kept = cnatar.rank(text, preset="fast").within(35)
    assert 15 <= len(str(kept).replace("\n", "")) <= 35
