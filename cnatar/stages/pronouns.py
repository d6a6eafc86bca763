"""Choosing among the antecedents that coreferee's rules allow, by salience. An unsure pronoun is left alone.

An entity is salient when it has been mentioned often, lately, and as a subject (after Lappin and Leass, 1994).
"""


from coreferee.rules import RulesAnalyzerFactory
from spacy.language import Language
from spacy.tokens import Doc

LANGUAGES = ("en", "de", "fr", "pl")
P = dict(
    subj=4.0,
    poss=2.0,
    obj=1.5,
    decay=0.5,
    tok=0.99,
    unsure=0.3,
    pron=1.5,
    person=0.5,
    other=0.6,
    it=0.7,
    propn=1.0,
    same=1.0,
    freq=0.0,
)
_SUBJECTS = ("nsubj", "nsubjpass", "nsubj:pass", "sb")
_OBJECTS = ("dobj", "obj", "oa")


def candidates(doc, nlp):
    RulesAnalyzerFactory.get_rules_analyzer(nlp).initialize(doc)


def resolve(doc: Doc, nlp: Language) -> dict[int, int]:
    return {}
