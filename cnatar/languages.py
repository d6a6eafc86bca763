"""The manifest's rows, and which of them a text belongs to."""

import re
import runpy
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib import import_module, resources
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from cnatar.errors import DocumentError

PAPER_DELTA = 0.7
PAIR_SCORER = "google-t5/t5-small"
_SAMPLE = 20_000
_DETECTOR_CODES = {"no": "nb", "nn": "nb", "zh-Hant": "zh", "iw": "he", "ku": "kmr", "sco": "en", "un": "en"}
# Vowel signs and accents that are characters of their own, which Python does not count as parts of a word.
MARKS = "\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u064b-\u065f\u0670\u0900-\u0963\u0971-\u0df3\u0f71-\u0fbc\u200c\u200d"
_NOT_LATIN = re.compile("[^\x00-\u036f\u1e00-\u1eff]+")
_WORD = re.compile(rf"(?:[^\W\d_]++|[{MARKS}\u0e31-\u0e4e])+")


@dataclass(frozen=True)
class Encoders:
    words: str
    sentences: str


@dataclass(frozen=True)
class Language:
    code: str
    name: str
    large: Encoders
    small: Encoders
    pipeline: str
    licence: str
    megabytes: int | None = None
    sha256: str | None = None
    needs: tuple[str, ...] = ()


@cache
def manifest() -> dict[str, Any]:
    return tomllib.loads(resources.files("cnatar.models").joinpath("manifest.toml").read_text("utf-8"))


def row(code: str, *, tokenized: bool = False) -> Language:
    """With `tokenized` the language needs no pipeline, only spaCy's list of its stop words."""
    if code not in manifest()["languages"]:
        name = _name(code)
        if tokenized and code in tokenizable():
            family = manifest()["families"]["multilingual"]
            return Language(code, name, Encoders(**family["large"]), Encoders(**family["small"]), "", "")
        raise DocumentError(
            "unsupported-language",
            f"spaCy has no pipeline for {name}; rank it with `--preset fast`, which needs none"
            if code in tokenizable()
            else f"{name} is not supported, as spaCy does not know it; see `cnatar models list`",
        )
    fields = dict(manifest()["languages"][code])
    fields["needs"] = tuple(fields.get("needs", ()))
    family = manifest()["families"][fields.pop("family")]
    return Language(code, large=Encoders(**family["large"]), small=Encoders(**family["small"]), **fields)


@cache
def tokenizable() -> frozenset[str]:
    """The codes of the languages that need no more than the tokenizer."""
    return frozenset(path.parent.name for path in _spacy_data().glob("*/stop_words.py"))


@cache
def stop_words(code: str) -> frozenset[str]:
    """spaCy's. The file is run by itself, since importing spaCy takes longer than ranking a hundred articles."""
    if code not in tokenizable():
        return frozenset()
    return frozenset(runpy.run_path(str(_spacy_data() / code / "stop_words.py"))["STOP_WORDS"])


def abbreviations(code: str) -> frozenset[str]:
    """Those that spaCy's tokenizer knows, without their last full stop."""
    if not (_spacy_data() / code / "tokenizer_exceptions.py").exists():
        return frozenset()
    forms = import_module(f"spacy.lang.{code}.tokenizer_exceptions").TOKENIZER_EXCEPTIONS
    return frozenset(form[:-1] for form in forms if form.endswith("."))


def delta(word_model: str | None) -> float:
    return manifest()["encoders"].get(word_model, {}).get("delta", PAPER_DELTA)


def detect(text: str) -> str:
    """The code of the text's language. Whatever is not clearly prose in another language is English."""
    import pycld2

    middle = len(text) // 2
    sample = text if len(text) <= _SAMPLE else text[: _SAMPLE // 2] + text[middle : middle + _SAMPLE // 2]
    words = _WORD.findall(sample)  # The detector raises on control characters.
    joined = " ".join(words)
    reliable, _, ((_, code, _, _), *_) = pycld2.detect(joined, isPlainText=True)
    # In another script, a weak guess is still better than English.
    if not joined.isascii() and 2 * sum(map(len, _NOT_LATIN.findall(joined))) > len(joined) - len(words) + 1:
        code = pycld2.detect(joined, isPlainText=True, bestEffort=True)[2][0][1]
        return _DETECTOR_CODES.get(code, code)
    code = _DETECTOR_CODES.get(code, code)
    return code if code != "en" and reliable and _is_prose(words, code) else "en"


def _is_prose(words: list[str], code: str) -> bool:
    """Whether these words hang together as that language's do. A list of foreign names or dishes does not."""

    def share(language: str) -> float:
        known = stop_words(language)
        return sum(word in known for word in words if len(word) > 1) / len(words)

    if code in manifest()["languages"]:
        return share(code) > max(0.1, share("en"))
    return len(words) >= 12 and sum(map(str.islower, words)) > 0.6 * len(words) and share("en") < 0.15


@cache
def _name(code: str) -> str:
    import pycld2

    names = {_DETECTOR_CODES.get(short, short): name.title() for name, short in reversed(pycld2.LANGUAGES)}
    return names.get(code, code)


def _spacy_data() -> Path:
    spec = find_spec("spacy")
    assert spec and spec.origin
    return Path(spec.origin).with_name("lang")
