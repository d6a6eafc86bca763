"""The points that a sentence earns in a meeting, a debate or a thread of mail. A point doubles its votes."""

import re

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cnatar.lexicons import lemmas
from cnatar.stages.score.echoes import sentence_echoes
from cnatar.stages.score.sentence_kinds import SentenceKinds
from cnatar.types.analysis import Analysis
from cnatar.types.arrays import Bools, Floats, Ints, among, group_z_scores, places_in_runs, runs

SOON = 25  # Sentences within which another speaker takes a point up.
THOUGHT = (16, 30)  # Words. A shorter sentence of talk is a scrap of a thought, and a longer one rambles.
RESTARTED = 3  # The most words that a speaker says over again.

DECISION, COMMITMENT, DEADLINE, AGREED, ANSWER = 2, 0.7, 0.8, 1, 0.5
TAKEN_UP, SUBSTANCE, CENTRAL, PRONOUNS, PARTICULAR = 0.3, 0.5, 0.3, -0.25, 0.4
CHAIRING, FORMULA, QUESTION, ADDRESSED, HESITATION, VAGUE, SCRAP, RAMBLE = -2, -2, -1, -0.6, -0.5, -0.5, -1.5, -1

_PARTICULAR = re.compile(r"[A-Z]{2}\w*|\d\w*|[a-z][A-Z]\w*", re.ASCII)  # A figure, an acronym or a product's name.


def in_talk(analysis: Analysis) -> Bools:
    """Whether most of each sentence's document has a speaker."""
    spoken = [sentence.speaker is not None for sentence in analysis.sentences]
    return (2 * np.bincount(analysis.sources, spoken) > np.bincount(analysis.sources))[analysis.sources]


def talk_points(analysis: Analysis, kinds: SentenceKinds, likeness: Floats) -> Floats:
    """`likeness` is how close each sentence is to the gist."""
    cues, sources, statement, lengths = kinds.cues, analysis.sources, kinds.statement, analysis.lengths
    tokens = analysis.tokens
    speakers = [(sentence.document, sentence.speaker) for sentence in analysis.sentences]
    numbers = {speaker: number for number, speaker in enumerate(dict.fromkeys(speakers))}
    who, turn = np.array([numbers[speaker] for speaker in speakers], np.int32), runs(speakers)
    before, after = places_in_runs(turn, statement)

    def in_turn(marked: Bools, step: int) -> Bools:
        """Whether the turn before (-1) or after (1) each sentence's has a marked sentence."""
        return np.pad(np.bincount(turn, marked), 1)[turn + 1 + step] > 0

    def takes_up(word: Ints, echo: Ints) -> Bools:
        return (who[word] != who[echo]) & (word < echo) & (echo <= word + SOON) & ~kinds.furniture[echo]

    def density(marked: Bools) -> Floats:
        return group_z_scores(np.bincount(tokens.sentence, marked, len(turn)) / (lengths + 3), sources, statement)

    particulars = np.array([len(_PARTICULAR.findall(sentence.text)) for sentence in analysis.sentences])
    return (
        DECISION * cues["decision"]
        + COMMITMENT * cues["commitment"]
        + DEADLINE * cues["deadline"]
        + AGREED * (in_turn(cues["agreement"] & (before < 2), 1) & (after < 2))
        + ANSWER * (in_turn(kinds.question & statement & (after < 2), -1) & (before < 3))
        + TAKEN_UP * group_z_scores(sentence_echoes(analysis, takes_up), sources, statement)
        + CENTRAL * group_z_scores(likeness, sources, statement)
        + SUBSTANCE * density(tokens.content)
        + PRONOUNS * density(among(tokens.pos, "PRON"))
        + PARTICULAR * particulars.clip(max=2)
        + VAGUE * _vague_words(analysis)
        + CHAIRING * (cues["chairing"] | cues["small_talk"])
        + FORMULA * kinds.formula
        + QUESTION * kinds.question
        + ADDRESSED * cues["addressing"]
        + HESITATION * (_stumbles(analysis) + cues["hedge"] + cues["filler"])
        + SCRAP * np.log(THOUGHT[0] / lengths.clip(4, THOUGHT[0]))
        + RAMBLE * np.log(lengths.clip(min=THOUGHT[1]) / THOUGHT[1])
    )


def _vague_words(analysis: Analysis) -> Floats:
    """How many, up to five, are interjections, or an "it" or "that" which only those in the room understood."""
    tokens = analysis.tokens
    pointing = among(tokens.pos, "PRON") & among(tokens.lemma, *lemmas(analysis.language, "vague"))
    return np.bincount(tokens.sentence, pointing | among(tokens.pos, "INTJ"), len(analysis.sentences)).clip(max=5)


def _stumbles(analysis: Analysis) -> Floats:
    """How often, up to twice, the speaker says a word or a phrase again at once, or trails off."""
    tokens = analysis.tokens
    again, words = among(tokens.lemma, "…", "..."), np.flatnonzero(~among(tokens.pos, "PUNCT"))
    keys = np.array([hash(key) for key in zip(tokens.sentence.tolist(), tokens.lemma, strict=True)])[words]
    for size in range(1, min(RESTARTED, len(words) // 2) + 1):
        again[words[2 * size - 1 :]] |= sliding_window_view(keys[size:] == keys[:-size], size).all(axis=1)
    return np.bincount(tokens.sentence, again, len(analysis.sentences)).clip(max=2)
