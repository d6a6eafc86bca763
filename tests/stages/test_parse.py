from dataclasses import replace

import pytest
import spacy
from coreferee.rules import RulesAnalyzerFactory

from cnatar import Document, languages, store
from cnatar.stages.embed.vectors import resolved
from cnatar.stages.parse import blocks, pronouns
from cnatar.stages.parse.abbreviations import lexicon
from cnatar.stages.parse.parser import Parser
from cnatar.stages.parse.sentences import sentence_spans, split
from cnatar.stages.parse.speedups import ColumnMatcher
from cnatar.types.document import Block


@pytest.mark.parametrize(
    "marked",
    [
        "She moved to the U.S.| The firm followed in 2020.",
        "The U.S. Senate met at 9 a.m. on Monday.| Sen. Alder spoke.",
        "He wore No. 7.| Did he score?| No.| Nobody did.",
        "It was signed by J. A. Marsh Jr. and filed.| Nothing happened.",
        '"Where is it?" Tom asked.| "Gone!" she said.| "It sank."| He sat down.',
        "It costs less (about 3.5 percent. See the table) than before.| Buy it.",
        "Wait... it moved.| So did I.| Then it stopped.",
        '"The wind has dropped. ...| We can sail tomorrow," she said.',
        "The dose was doubled.12| Nobody noticed.",
        "Call System.Console.Write or see Main.Java for that.| It works.",
        "the bus stops in june .| smith et al . agree .| it is empty .",
        "The winger scored twice in the match that we call The Derby of the North.",
        "To keep a second copy of the file, choose Save As from the menu.",
        "She once played the lead in the series Harbour Mysteries: The Last Boat.",
        "He leaned over the rail and said 'We sail at dawn.'",
        "She has always liked to read The Times on Sunday.",
        "The pier closed.| Scroll down for video evidence Divers left.",
        # A name in lower case, and abbreviations that no list has.
        "It writes the checksum.| length may be zero.",
        "Open the file and name the file.| grep reads it.",
        "It takes approx. three days, or misc. longer spells, with the hyperparameters set.",
        "It is unbelievable. [laughs] and so we left.",
        "It was paid under contract no. DE-AC03 and shown in Fig. S2 of the report.",
        "The answer was no.| NASA agreed.",
        # Citations, and the same words in ordinary prose.
        "It follows Ash Mut. Ins. Co. v. Birch, 12 F. Supp. 2d 8 (D. Mass. 2006).| See Fed. R. Evid. 403.",
        "It was passed as Pub. L. No. 104-1 and 38 C.F.R. § 3.3 applies.| Nobody objected.",
        "She went to Mass.| Priests were there.| He fears the Fed.| Markets fell.",
        "We met Tom.| Dr. Lee came later.",
        # A letter that ends a sentence, and initials that do not.
        "They lacked vitamin K.| Doctors noticed.| It ran at 5 V.| Cells were counted.",
        "The nurses moved to C.| Nurses like it there.",
        "It was built by the architect J. Marsh for Albert I. Jones and John F. Baker, a baker.",
        "That leaves you and I.| Shall we go?",
        "At 5 a.m. Mr. Lee left.| He was back by 6 p.m.| Mr. Ray was not.",
        # Notes after the stop, and brackets that are not notes.
        "It was rebuilt.[note 2]| Its wheel turns.[citation needed]| It was sold.[a][3]| Nobody came.",
        "It was rebuilt.| [The mill] still turns.",
        'He wrote "it was [...] Never mind" (Lee 5).',
        # Numbers that are no list, and signs that are no markers.
        "Turn to page 1.| Then read step 2.| Then stop.",
        "He scored 1.| She scored 2.| They drew.",
        ">50% of them recovered.| <5% did not. :-)",
        "3.5 Million people came.",
        "A. Smith came first.",
        "It is 3 • 4 in the old notation.",
    ],
)
def test_sentence_boundaries(marked):
    assert split(marked.replace("|", "")) == marked.split("| ")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ferry Returns\nBy A. Writer\nThe ferry is back.\nIt was away for a week.", "heading prose prose prose"),
        ("Prices rose.\nFigure 2: Prices by month\nThey fell again.", "prose caption prose"),
        ("Dear Sam,\nThe hall is booked.\n\n> Is the hall booked\n> for Friday?\nYes.", "prose prose quote prose"),
        ("Bring:\n- a tent that keeps out the wind and\n  the rain\n- a stove", "prose item item"),
        ("The report was sent to the members of the\n\ncommittee in May.\n\nNobody read it.", "prose prose"),
        (
            "The vote was put off again until the end of\nMarch, when the chair comes back from a trip to\nLisbon.",
            "prose",
        ),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_blocks_of_plain_text(text, expected, newline):
    assert [block.kind for block in blocks.text_blocks(text.replace("\n", newline))] == expected.split()


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        ("es", "Vive en EE. UU. desde mayo.| ¿Dónde?| En la Avda. Sur, núm. 3.| ¡Qué lejos!"),
        ("fr", "M. Roux habite av. Foch.| « Où ? » demanda-t-elle.| Voir p. 3."),
        ("pl", "Mieszka przy ul. Długiej od 3. maja.| To daleko."),
        ("zh", "桥坏了。|“要重修。”她说。|他在读《你好！春天》。|“走吧！”|大家都走了。"),
        ("ja", "「橋は古い。」と彼は言った。|雨が降った。"),
        ("hi", "पुल बंद है।| लोग नाव से जाते हैं।"),
    ],
)
def test_boundaries_in_other_languages(language, marked):
    assert split(marked.replace("|", ""), language) == [sentence.strip() for sentence in marked.split("|")]


def test_a_careless_writer_needs_neither_capitals_nor_spaces():
    text, rules = "Good fit. runs small (12 oz. size).This is bad.See shop.com now", lexicon("en")
    found = [text[a:b] for a, b in sentence_spans(text, Block(0, len(text)), replace(rules, careless=True))]
    assert found == ["Good fit.", "runs small (12 oz. size).", "This is bad.", "See shop.com now"]


def test_the_quicker_pipeline_gives_what_spacy_does(standard, article):
    ours = standard.toolkit("en").parser().nlp
    assert isinstance(ours.get_pipe("attribute_ruler").match, ColumnMatcher)
    plain = spacy.load(store.find_pipeline(languages.row("en")), exclude=["ner"])
    text = article.read_text("utf-8") + "  I can't, y'all ain't gonna say nothin' to 'em. Let's go; he'd've won."
    first, second = ([(t.head.i, t.dep_, t.pos_, t.lemma_, str(t.morph)) for t in nlp(text)] for nlp in (ours, plain))
    assert first == second


def test_japanese_is_parsed_in_pieces_that_its_tokenizer_can_take():
    nlp = spacy.blank("xx")  # It stands in for SudachiPy, whose dictionary is 70 MB.
    tokenize, sizes = nlp.tokenizer, []
    nlp.lang, nlp.tokenizer = "ja", lambda text: sizes.append(len(text.encode())) or tokenize(text)
    tokens = Parser(nlp).tokens(["橋は古い。"] * 4_000 + ["𠮷" * 20_000], coref=False)
    assert max(sizes) <= 49_149
    assert set(tokens.sentence) == set(range(4_001))


def test_word_lists_can_be_added_as_the_french_pronoun_rules_add_them():
    rules, _ = pronouns._rules(RulesAnalyzerFactory.get_rules_analyzer(spacy.blank("fr")))
    assert {"Jean", "Marie"} <= rules.male_names + rules.female_names


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("Maria bought a boat. She painted her cabin.", "Maria painted Maria's cabin."),
        ("The engineers checked the bridge. They found rust.", "engineers found rust."),
        ("The mayor, John Marsh, spoke in Leeds. He blamed the rain.", "Marsh blamed the rain."),
        ("The roof leaks. It is important that somebody climbs up.", "It is important that somebody climbs up."),
        ("LONDON (AP) -- Rain fell all day. He stayed at home.", "He stayed at home."),
        ("John Marsh III bought a boat. He sailed in May.", "Marsh sailed in May."),
        ("Nothing was said. They left early.", "They left early."),
    ],
)
def test_the_encoder_reads_sure_pronouns_as_their_antecedents(standard, text, read):
    analysis = standard.but(coref=True).parse(Document("", text))
    texts, starts, ends = resolved(analysis)
    assert texts[-1] == read
    words = [texts[s][a:b].lower() for s, a, b in zip(analysis.nodes.sentence, starts, ends, strict=True)]
    assert all(word.isalpha() and word in text.lower() for word in words)
    assert analysis.sentences[-1].text == text.split(". ")[-1]
    assert resolved(standard.parse(Document("", text)))[0] == split(text)
