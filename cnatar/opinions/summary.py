"""An item's summary, and the record that is written for it."""

from dataclasses import dataclass
from typing import Any

from cnatar.opinions.text import Passage


@dataclass(frozen=True)
class Sentence:
    text: str
    topic: int
    """Numbered depth first; the root is 0."""
    label: str
    """The topic's place in the tree, such as 1.2.4."""
    quoted: bool
    evidence: tuple[Passage, ...]

    @property
    def level(self) -> int:
        return self.label.count(".")

    def to_dict(self) -> dict[str, Any]:
        evidence = [{"review": passage.review, "text": passage.source} for passage in self.evidence]
        return {"text": self.text, "topic": self.topic, "quoted": self.quoted, "evidence": evidence}


@dataclass(frozen=True)
class Summary:
    id: str
    sentences: tuple[Sentence, ...]
    """From general to specific: a topic's sentence comes before its children's."""

    @property
    def text(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences)

    def to_dict(self) -> dict[str, Any]:
        return {"id": self.id, "summary": self.text, "sentences": [sentence.to_dict() for sentence in self.sentences]}
