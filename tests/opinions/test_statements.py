import pytest
from hypothesis import given
from hypothesis import strategies as st

from cnatar.opinions.selection.meanings import Meanings, item_names
from cnatar.opinions.selection.retractions import Retractions
from cnatar.opinions.selection.statements import compounds, statements
from cnatar.opinions.text import passages
from cnatar.opinions.words import words
from cnatar.settings import Runtime


@pytest.mark.parametrize(
    ("review", "quotes"),
    [
        ("The cord is short, and it is too stiff.", ["The cord is short.", "The cord is short, and it is too stiff."]),
        ("Linux is too plain and it gets useless.", ["Linux is too plain.", "Linux is too plain and it gets useless."]),
        ("This kettle is fast and it is quiet.", ["This kettle is fast.", "It is quiet."]),
        (
            "We only ate breakfast in a small place down by the old harbour wall but it was good.",
            ["We only ate breakfast in a small place down by the old harbour wall but it was good."] * 2,
        ),
        ("Easy setup, great sound", ["Easy setup.", "Great sound."]),
        ("Quick and easy setup.", ["Quick and easy setup."]),
        ("Very quiet and easy to clean.", ["Very quiet.", "Easy to clean."]),
        ("The lid and the cord are thin.", ["The lid and the cord are thin."]),
        ("The lid is thin and very loose.", ["The lid is thin and very loose."]),
        ("It is not fast and easy to use.", ["It is not fast and easy to use."]),
        ("It is better than I expected.", ["It is better than I expected."]),
        ("Nothing but trouble.", ["Nothing but trouble."]),
        ("It is quiet, but it leaks.", ["It is quiet, but it leaks.", "It leaks."]),
        ("It is quiet. But it leaks.", ["It leaks."]),
        ("It is quiet. If you never turn it on.", []),
        ("The gym is big. So is the pool. Thanks!", ["The gym is big."]),
        ("For the size of the thing, it is strong.", ["It is strong."]),
        ("I ordered the red brand instead and love it!", []),
        ("I switched to a steel one. It is perfect.", []),
        ("So far, I am not impressed.", ["So far, I am not impressed."]),
        ("It looked sturdy in the photo. Mine is flimsy.", ["Mine is flimsy."]),
        ("Other than that...", []),
        ("Other than that, I have had no problems.", []),
        ("Otherwise the lid is sturdy.", ["The lid is sturdy."]),
        ("The rooms, however, are clean.", ["The rooms, however, are clean."]),
        ("I loved my old kettle.", []),
        ("If you oil it, the hinge is quiet.", ["If you oil it, the hinge is quiet."]),
        ("Unlike my old one, it is quiet.", ["Unlike my old one, it is quiet."]),
        ("I was afraid it would leak, but it doesn't.", ["I was afraid it would leak, but it doesn't."]),
        ("I was worried, but it is very quiet.", ["It is very quiet."]),
        ("At first it was quiet, and it was fast.", []),
        ("I hoped it would be quiet.", []),
        ("The box says it is steel, and it is rust proof.", []),
        ("My old kettle leaked. It was loud.", []),
        ("Is it quiet?", []),
    ],
)
def test_a_quotation_keeps_what_limits_it(review, quotes):
    assert [statement.quote for statement in statements(passages([review])) if statement.quote] == quotes


@pytest.mark.parametrize(
    ("review", "is_whole"),
    [
        ("The cord is short, and it is too stiff.", True),
        ("The cord is short.", False),
        ("It is quiet, but it leaks.", False),
        ("It is quiet, and it is fast. Then it died.", False),
        ("It is red, and it is steel, and I hoped it would last.", False),
    ],
)
def test_statements_are_quoted_together_only_if_each_may_be(review, is_whole):
    assert [whole.quote for whole, _ in compounds(statements(passages([review])))] == [review] * is_whole


@given(st.lists(st.sampled_from([*",.?;", " but ", " and ", "it is ", "good", "if ", " ", "So ", "..."])).map("".join))
def test_a_quotation_is_a_run_of_its_sentences_words(review):
    for statement in statements(passages([review])):
        assert " ".join(words(statement.quote or statement.text)) in " ".join(words(statement.passage.text))


@pytest.mark.parametrize(
    ("review", "stands"),
    [
        ("It worked very well. A week later it stopped responding.", False),
        ("It worked great for two months.", False),
        ("The zip was lovely and smooth for a few days.", False),
        ("Works great. Update: it died.", False),
        ("The battery is great. I like the case. The battery no longer holds a charge.", False),
        ("It has worked well for two months.", True),
        ("It boils fast. The zip stopped working after a week.", True),
        ("The staff were friendly. The wifi was slow.", True),
    ],
)
def test_praise_that_is_taken_back_is_not_counted(summarizer, review, stands):
    said = statements(passages([review]))
    assert Retractions(said, Meanings([review], Runtime())).undone(said[:1]) == (set() if stands else {said[0]})


def test_the_items_name_is_told_from_its_parts():
    reviews = ["This Echo Dot is loud.", "I love my Echo Dot.", "The cord is short at this price.", "Buy the echo."]
    assert item_names(reviews) == {"echo", "dot"}
    phones = ["This phone is a good phone.", "I like this phone.", "Get this cellphone, a cellphone with a headphone."]
    assert item_names(phones) == {"phone", "cellphone"}
