import pytest

from cnatar.opinions.selection.consensus import terms
from cnatar.opinions.selection.fluency import follows_phrasing, is_fluent


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("The lid is a good fit.", "Nice lid, great fit."),
        ("It is easy to fill and the spout is wide.", "It was super easy to fill and the spout is wide."),
        ("The handle is sturdy.", "Sturdy handle."),
        ("This kettle is a waste of money.", "It was a waste of money for me. I returned this kettle."),
        ("You get a good kettle.", "It costs more, but you get a quality kettle for the money."),
    ],
)
def test_a_sentence_built_like_its_evidence_is_kept(claim, evidence):
    assert follows_phrasing(claim, evidence)


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("This is a great for the price.", "This was a great price for the kettle."),
        ("It is a minutes to boil.", "It takes 4 minutes to boil."),
        ("The water is huge.", "The water tank is huge."),
        ("The kettle is the best.", "The kettle is one of the best."),
        ("They go to everything.", "They go with everything."),
        ("These are great buy.", "These are great buys."),
        ("This kettle is a basic.", "This is a basic kettle."),
        ("It is easy to fill and the spout.", "It is easy to fill and the spout is wide."),
    ],
)
def test_a_decoders_slip_is_dropped(claim, evidence):
    assert not follows_phrasing(claim, evidence)


@pytest.mark.parametrize(
    ("text", "fluent"),
    [
        ("The lid is sturdy.", True),
        ("The lid is sturdle.", False),
        ("The lid is a lid.", False),
        ("The lid is a.", False),
    ],
)
def test_made_up_repeated_and_missing_words(text, fluent):
    assert is_fluent(text, set(terms("The lid is sturdy. It is a lid."))) == fluent
