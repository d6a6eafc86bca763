"""Pronouns. coreferee's rules say which nouns a pronoun may stand for, and salience chooses among them.

An entity is salient when it was mentioned lately, and as a subject (after Lappin and Leass, 1994). A person is also
salient for having been named often. A pronoun without a clear winner is left alone.
"""

import copy
import heapq
from dataclasses import dataclass
from functools import cache

from coreferee.data_model import Mention
from coreferee.rules import RulesAnalyzer, RulesAnalyzerFactory
from spacy.language import Language
from spacy.tokens import Doc, Token

LANGUAGES = ("en", "de", "fr", "pl")
SUBJECTS = ("nsubj", "nsubjpass", "nsubj:pass", "sb")
SUFFIXES = ("II", "III", "IV", "Jr", "Jr.", "Sr", "Sr.")  # The name is the word before.
ROLES = dict.fromkeys(SUBJECTS, 4) | dict.fromkeys(("poss", "dobj", "obj", "oa"), 2)
ATTENTION = 30  # Tokens in which a mention loses half its salience.
MEMORY = 100  # The same for a person's prominence.
CONSIDERED = 24  # The most salient entities, of which a pronoun may name one.
UNLIKELY = 0.3  # What remains of a claim that is possible but odd, such as a place's to be "he".
UNKNOWN = 0.5  # The salience of whatever was never named, which every winner must beat as well.


@dataclass(eq=False)
class _Entity:
    noun: Token
    latest: Token
    """The noun, or the last pronoun that stood for it."""
    attention: float = 0.0
    prominence: float = 0.0
    is_person: bool = False
    is_place: bool = False
    agreement: str | None = None
    """The gender and number of the pronouns that have stood for it."""

    def salience(self, place: int, personal: bool) -> float:
        gap = place - self.latest.i
        return self.attention * 0.5 ** (gap / ATTENTION) + personal * self.prominence * 0.5 ** (gap / MEMORY)

    def mention(self, token: Token) -> None:
        role = ROLES.get(token.dep_, 1)
        self.attention = self.salience(token.i, False) + role
        self.prominence += 0.5 * role * (token == self.noun)
        self.latest = token


def resolve(doc: Doc, nlp: Language) -> dict[int, int]:
    """The head word of each sure pronoun's antecedent, by token index. coreferee writes its notes on `doc`."""
    if nlp.lang not in LANGUAGES or not any(token.pos_ in ("PRON", "DET") and _agreement(token) for token in doc):
        return {}
    rules, preparer = _rules(RulesAnalyzerFactory.get_rules_analyzer(nlp))
    preparer.initialize(doc)
    entities: dict[str, _Entity] = {}
    entity_of: dict[int, _Entity] = {}
    referents = {}
    for token in doc:
        entity = None
        if token.pos_ in ("NOUN", "PROPN") and token.dep_ != "compound":
            if (described := _described(token)) is None or (token.dep_ == "appos" and described not in entity_of):
                entity = _named(token, entities, rules)
            elif described in entity_of:
                entity_of[token.i] = _describe(entity_of[described], token, entities, rules)
        elif token.pos_ in ("PRON", "DET") and rules.is_potential_anaphor(token):
            subject = next((s for above in token.ancestors if (s := _subject(above)) in range(token.i)), -1)
            if entity := _antecedent(token, list(dict.fromkeys(entities.values())), entity_of.get(subject), rules):
                referents[token.i], entity.agreement = _name(entity.noun), _agreement(token)
        if entity:
            entity.mention(token)
            entity_of[token.i] = entity
    return referents


class _Words(frozenset[str]):
    """The French rules add one of their lists to another, for each pronoun."""

    @cache  # noqa: B019  There are a few, and they last as long as the process.
    def __add__(self, other: frozenset[str]) -> "_Words":
        return _Words(self | other)


@cache
def _rules(shared: RulesAnalyzer) -> tuple[RulesAnalyzer, RulesAnalyzer]:
    """coreferee's rules with their word lists as sets, and a copy that prepares a Doc without searching it.

    Left as it is, coreferee weighs every noun of five sentences for each pronoun, which takes as long as parsing.
    """
    rules = copy.copy(shared)
    vars(rules).update({name: _Words(v) for name, v in vars(shared).items() if name.endswith(("_names", "_words"))})
    preparer = copy.copy(rules)
    preparer.is_potential_anaphor = preparer.is_independent_noun = lambda token: False
    return rules, preparer


def _described(noun: Token) -> int | None:
    """The word that this noun only describes, as "mayor" does in "Ann, the mayor" and "Ann is the mayor"."""
    if noun.dep_ == "appos":
        return noun.head.i
    while noun.dep_ == "conj":
        noun = noun.head
    return _subject(noun.head) if noun.dep_ in ("attr", "oprd") else None


def _named(noun: Token, entities: dict[str, _Entity], rules: RulesAnalyzer) -> _Entity:
    entity = entities.setdefault(noun.lemma_.lower(), _Entity(noun, noun))
    entity.noun = noun
    entity.is_place |= noun.dep_ == "pobj" and noun.head.lower_ in ("in", "at", "on")
    return _describe(entity, noun, entities, rules)


def _describe(entity: _Entity, noun: Token, entities: dict[str, _Entity], rules: RulesAnalyzer) -> _Entity:
    """Learn what the noun tells of the entity: that it is a person, and what else it is called."""
    entity.is_person |= noun.lemma_ in getattr(rules, "exclusively_person_words", ())
    if noun.pos_ == "PROPN":
        if noun.dep_ == "appos" and entity.noun.pos_ != "PROPN":
            entity.noun = entity.latest = noun
            entities[noun.lemma_.lower()] = entity
        for part in (noun, *(left for left in noun.lefts if left.dep_ == "compound")):
            if part.text in rules.male_names or part.text in rules.female_names:
                entities[part.lower_], entity.is_person = entity, True
    return entity


def _antecedent(
    pronoun: Token, entities: list[_Entity], subject: _Entity | None, rules: RulesAnalyzer
) -> _Entity | None:
    agreement = _agreement(pronoun)
    personal = pronoun.lang_ == "en" and ("Masc" in agreement or "Fem" in agreement)
    claims = []
    for entity in heapq.nlargest(CONSIDERED, entities, key=lambda entity: entity.salience(pronoun.i, personal)):
        claim, noun = entity.salience(pronoun.i, personal), entity.noun
        if personal and noun.text.isupper() and not entity.is_person:  # An acronym, or a dateline.
            continue
        if personal:
            is_title = noun.pos_ == "PROPN" and any(left.dep_ == "det" for left in noun.lefts)
            claim *= (2 if entity.is_person else 1) * (UNLIKELY if entity.is_place or is_title else 1)
        if "Plur" in agreement and "Plur" not in noun.morph.get("Number", None):
            claim *= UNLIKELY
        if entity.agreement not in (None, agreement):
            claim *= UNLIKELY
        if entity is subject:
            claim *= 6 if pronoun.dep_ == "poss" else 2
        claims.append((claim, entity))
    winner, best, second = None, 0.0, 0.0
    for claim, entity in sorted(claims, key=lambda claim: -claim[0]):
        if claim <= second:
            break
        mention = Mention(entity.latest if entity.agreement == agreement else entity.noun, False)
        claim *= rules.is_potential_anaphoric_pair(mention, pronoun, True) / 2  # 0: impossible, 1: doubtful, 2: fine.
        winner, best, second = (entity, claim, best) if claim > best else (winner, best, max(claim, second))
    lead = 1.25 if personal else 2 if pronoun.lower_ == "it" else 1.5  # "It" often stands for a clause, or nothing.
    return winner if winner and best >= lead * (UNKNOWN + second) and not winner.noun.is_stop else None


def _name(noun: Token) -> int:
    return noun.i - (noun.text in SUFFIXES and noun.i > 0 and noun.nbor(-1).pos_ == "PROPN")


def _subject(verb: Token) -> int:
    return next((child.i for child in verb.children if child.dep_ in SUBJECTS), -1)


def _agreement(pronoun: Token) -> str:
    """The gender and number of a third-person pronoun; nothing for any other word."""
    third = "3" in pronoun.morph.get("Person", None) or (
        pronoun.lang_ != "en" and "Yes" in pronoun.morph.get("Poss", None)
    )
    return " ".join(pronoun.morph.get("Gender", None) + pronoun.morph.get("Number", None)) if third else ""
