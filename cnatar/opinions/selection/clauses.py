"""The parts of an English sentence that can stand alone, as "it fits" can in "I was worried, but it fits"."""

import re
from collections.abc import Iterator

from cnatar.opinions.text import tidy

_SUBJECT = r"(?:it|its|they|the|this|these|you|there|i|my|we|he|she)\b"
_JOINT = re.compile(
    r"^(?:and|but|so|also|plus|however|overall|anyway|otherwise|honestly|unfortunately),? "
    rf"|(?:[,;:]| -+)? (?:and|but|so|because|however|although|though|plus),? (?={_SUBJECT})"
    rf"|(?:[,;:]| -+) (?={_SUBJECT})"
    rf"|\bI (?:think|find|found|feel|love|like|must say|have to say)(?: that| how)? (?=(?:it|they|the|this|these)\b)"
    r"|(?P<tail>,? (?:but|because|so|although|though|which|since|especially) |, and | \()",
    re.I,
)
_STATEMENT = re.compile(
    r"(?:it|they|this|these|you|there|(?:the|this|these)(?: [\w-]+){1,3})"
    r"(?:['’](?:s|re|ll)|(?: (?:also|really|still|just|definitely))?"
    r" (?:is|are|was|were|has|have|can|will|do|does|did|(?:fit|look|work|feel|hold|run|come|seem|make|keep|last|stay)s?"
    r"|worked|looked|came)(?:n['’]t|['’]t)?) \S",
    re.I,
)
# What follows these is no plain statement, and what stands before a joint in them is unfinished.
_DEPENDENT = re.compile(
    r"\b(?:if|when|unless|while|once|since|which|by the time|the fact"
    r"|wish|hop(?:e|ed|ing)|thought|said|says?|claims?)\b|[\"“(?]",
    re.I,
)
_UNFINISHED = re.compile(r"\b(?:is|are|was|were|be|not|just|only|that|the|a|and|or|ever|thing)$", re.I)
LEAST_WORDS, MOST_WORDS = 4, 60


def clauses(sentence: str) -> Iterator[str]:
    """Runs of the sentence's own words, tidied. Whether one keeps the sentence's meaning is for the support check."""
    if len(sentence.split()) > MOST_WORDS:
        return
    joints = list(_JOINT.finditer(sentence))
    starts = [0, *(joint.end() for joint in joints if not joint["tail"])]
    ends = [*(joint.start() for joint in joints if not joint[0].startswith("I ")), len(sentence)]
    for start in starts:
        for end in ends:
            clause = sentence[start:end]
            if (
                len(clause.split()) >= LEAST_WORDS
                and clause != sentence
                and _STATEMENT.match(clause)
                and not _DEPENDENT.search(sentence[:start] if end == len(sentence) else sentence[:end])
                and not _UNFINISHED.search(clause)
            ):
                yield tidy(clause)
