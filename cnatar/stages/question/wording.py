"""What kind of answer a question's own words ask for."""

from dataclasses import dataclass

from cnatar.lexicons import lexicon, phrases
from cnatar.stages.question.index import terms


@dataclass(frozen=True)
class Wording:
    account: bool
    """It asks for an account of something: "Describe the harbour"."""
    open: bool
    """It does not ask for a number, a date, a yes or a no. Never, in a language that has no lists to tell by."""
    subject: list[str]
    """Its terms, without those that could be asked of any document."""
    of_the_whole: bool
    """It asks for no more than a summary: "What is this paper about?"."""


def read_wording(question: str, language: str) -> Wording:
    lists = phrases(language, "questions")
    found = lists.found(question)
    account = "account" in found
    general = {"framing", "whole", "aspect"} if account else {"framing"}
    named = [word for word in question.split() if not lists.found(word) & general]
    subject = terms([" ".join(named)], language)[0]
    is_open = "questions" in lexicon(language) and "fact" not in found
    return Wording(account, is_open, subject, account and not subject and "aspect" not in found)
