import pytest

from cnatar import Document
from cnatar.readers import captions


def vtt(*cues):
    return "WEBVTT\n\n" + "".join(
        f"c{n}\n00:{n:02}.000 --> 00:{n + 1:02}.000\n{text}\n\n" for n, text in enumerate(cues)
    )


@pytest.mark.parametrize(
    ("cues", "expected"),
    [
        (["<v Ann>So it is</v> <v.loud Bo>no", "it is not"], ["prose Ann| So it is", "prose Bo| no it is not"]),
        (
            ["ann | Ops: We need\ntwo", "pk9: yes", "ann | Ops: good"],
            ["prose ann | Ops| We need two", "prose pk9| yes", "prose ann | Ops| good"],
        ),
        (["Ann: a"] * 9 + ["who"], ["prose Ann| a a a a a a a a a", "prose| who"]),
        (["ANN: Stop", "- Why"], ["prose ANN| Stop", "prose| Why"]),
        (["Note: it is late.", "Step 1: run."], ["prose| Note: it is late. Step 1: run."]),
        (["No.", "No.", "1984", "(I never said that.)"], ["prose| No. No. 1984 (I never said that.)"]),
        (["(sighs)", "[door slams] Take a[i] at -5", "-5 is low"], ["prose| Take a[i] at -5 -5 is low"]),
    ],
)
def test_speakers_and_speech(outline, cues, expected):
    assert outline(vtt(*cues), "a.vtt") == expected


def test_captions_given_as_text_keep_their_offsets(standard):
    source = vtt("Ann Lee: The roof leaked and", "Ann Lee: the R&amp;D hall shut.", "Bo Chu: <i>We will mend it.</i>")
    first, second = sorted(standard.rank(source).sentences, key=lambda sentence: sentence.start)
    assert (first.speaker, first.text, first.time) == ("Ann Lee", "The roof leaked and the R&D hall shut.", 0)
    assert (second.speaker, source[second.start : second.end], second.time) == ("Bo Chu", "We will mend it.", 2)


def test_prose_about_captions_stays_prose():
    document = Document("a", "WEBVTT is the first word of a file of captions.")
    assert captions.in_place(document) is document
