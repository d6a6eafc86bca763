"""The manifest's rows, and which of them a text belongs to."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib import import_module, resources
from typing import Any

from cnatar.errors import DocumentError

PAPER_DELTA = 0.7
PAIR_SCORER = "google-t5/t5-small"
SUPPORT_JUDGE = "cross-encoder/nli-deberta-v3-xsmall"  # Trained on SNLI and MultiNLI, and on no summaries.
_SAMPLE = 20_000
_DETECTOR_CODES = {"no": "nb", "nn": "nb", "zh-Hant": "zh", "iw": "he", "sco": "en", "un": "en"}
_WORD = re.compile(r"[^\W\d_]+")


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


def row(code: str) -> Language:
    if code not in manifest()["languages"]:
        import pycld2

        names = {_DETECTOR_CODES.get(short, short): name.title() for name, short in reversed(pycld2.LANGUAGES)}
        raise DocumentError(
            "unsupported-language",
            f"{names.get(code, code)} is not supported, as spaCy has no pipeline for it; see `cnatar models list`",
        )
    fields = dict(manifest()["languages"][code])
    fields["needs"] = tuple(fields.get("needs", ()))
    family = manifest()["families"][fields.pop("family")]
    return Language(code, large=Encoders(**family["large"]), small=Encoders(**family["small"]), **fields)


def delta(word_model: str | None) -> float:
    return manifest()["encoders"].get(word_model, {}).get("delta", PAPER_DELTA)


def detect(text: str) -> str:
    """The code of the text's language. Whatever is not clearly prose in another language is English."""
    import pycld2

    middle = len(text) // 2
    sample = text if len(text) <= _SAMPLE else text[: _SAMPLE // 2] + text[middle : middle + _SAMPLE // 2]
    words = _WORD.findall(sample)  # The detector raises on control characters.
    reliable, _, ((_, code, _, _), *_) = pycld2.detect(" ".join(words), isPlainText=True)
    latin = sum(len(word) for word in words if max(word) < "\u0250" or "\u1e00" <= max(word) < "\u1f00")
    if latin < sum(map(len, words)) / 2:  # In another script, a weak guess is still better than English.
        code = pycld2.detect(" ".join(words), isPlainText=True, bestEffort=True)[2][0][1]
        return _DETECTOR_CODES.get(code, code)
    code = _DETECTOR_CODES.get(code, code)
    return code if code != "en" and reliable and _is_prose(words, code) else "en"


def _is_prose(words: list[str], code: str) -> bool:
    """Whether these words hang together as that language's do. A list of foreign names or dishes does not."""

    def share(language: str) -> float:
        stop_words = import_module(f"spacy.lang.{language}.stop_words").STOP_WORDS
        return sum(word in stop_words for word in words if len(word) > 1) / len(words)

    if code in manifest()["languages"]:
        return share(code) > max(0.1, share("en"))
    return len(words) >= 12 and sum(map(str.islower, words)) > 0.6 * len(words) and share("en") < 0.15
