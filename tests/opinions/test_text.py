import pytest
from hypothesis import given
from hypothesis import strategies as st

from cnatar.opinions.text import cases, passages, recase, tidy
from cnatar.opinions.words import stem

typed = st.lists(st.sampled_from([*"aI .!?\n<>&;😀é\x1b", "ok", "<br />", "&amp;", "&#34;", "Dr"])).map("".join)


@pytest.mark.parametrize(
    ("review", "sentences"),
    [
        ("good fit. runs small!!! would buy", ["good fit.", "runs small!!!", "would buy"]),
        ("It broke (twice).This is bad.I left.", ["It broke (twice).", "This is bad.", "I left."]),
        ("Dr. Li paid $3.50 at shop.com. Fine.", ["Dr. Li paid $3.50 at shop.com.", "Fine."]),
        ("Fish &amp; chips<br /><BR>So <b>&#34;hot.&#34; Yes", ["Fish & chips", 'So "hot."', "Yes"]),
        ("Sen. Smith met Prof. Jones in Jan. 2020.", ["Sen. Smith met Prof. Jones in Jan. 2020."]),
        ("Good fit. runs small", ["Good fit.", "runs small"]),
        ("很好用。电池不行。", ["很好用。", "电池不行。"]),
        ("👍👍 5/5 ...", []),
    ],
)
def test_splitting(review, sentences):
    assert [passage.text for passage in passages([review])] == sentences


@given(st.lists(typed | st.text(), max_size=3))
def test_a_passage_is_an_exact_quotation_and_safe_to_print(reviews):
    for passage in passages(reviews):
        assert reviews[passage.review].startswith(passage.source, passage.start)
        assert not {"\n", "\x1b"} & set(tidy(passage.text))


@pytest.mark.parametrize(
    ("sentence", "tidied"),
    [
        ("i think it's ok ,really", "I think it's ok, really."),
        ("WORKS GREAT!!!", "Works great!"),
        ("- light ( 2 lb ) and .5 inch thick,", "Light (2 lb) and .5 inch thick."),
        ("iPhone fits, i.e. snugly", "iPhone fits, i.e. snugly."),
        ("3 of 1,000 broke", "3 of 1,000 broke."),
    ],
)
def test_tidy(sentence, tidied):
    assert tidy(sentence) == tidied


def test_decoded_text_takes_the_reviewers_capitals():
    usual = cases(["The USB port fits my iPad.", "I LOVE The Sony.", "Fits well.", "THE PORT IS BAD"])
    assert recase("i love the usb port , it fits the sony ipad", usual) == "I love the USB port, it fits the Sony iPad."


@pytest.mark.parametrize("forms", ["fit fits fitted fitting", "battery batteries", "size sizes sized", "glass glasses"])
def test_inflections_share_a_stem(forms):
    assert len({stem(word) for word in forms.split()}) == 1
