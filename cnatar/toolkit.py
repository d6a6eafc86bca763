"""The models that one language needs under some settings, each loaded when it is first used."""

import hashlib
import json
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cnatar import __version__, encoders, languages, store
from cnatar.encoders.spelling import NoEncoder, Spelling
from cnatar.errors import DocumentError
from cnatar.settings import Runtime, Settings
from cnatar.stages.parse.tokenizer import Tokenizer
from cnatar.system import machine
from cnatar.system.once import once
from cnatar.system.spacy_import import import_spacy

if TYPE_CHECKING:
    from cnatar.encoders.pairwise import PairScorer
    from cnatar.stages.parse.parser import Parser

RESCORERS = "cross-encoder/ms-marco-MiniLM-L6-v2", "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"


@dataclass(frozen=True)
class Toolkit:
    language: languages.Language
    word_model: str | None
    sentence_model: str | None
    spacy_model: str | None
    runtime: Runtime
    by_spelling: bool = False
    tokenized: bool = False

    @classmethod
    def of(cls, code: str, settings: Settings, runtime: Runtime) -> "Toolkit":
        tokenized = settings.parser == "tokenizer"
        language = languages.row(code, tokenized=tokenized)
        if settings.encoders in ("none", "spelling"):
            return cls(language, None, None, settings.spacy_model, runtime, settings.encoders == "spelling", tokenized)
        usual = language.large if settings.encoders == "large" else language.small
        words, sentences = settings.word_model or usual.words, settings.sentence_model or usual.sentences
        return cls(language, words, sentences, settings.spacy_model, runtime, tokenized=tokenized)

    @property
    def encoder_names(self) -> list[str]:
        return list(dict.fromkeys(name for name in (self.word_model, self.sentence_model) if name))

    def parser(self) -> "Parser | Tokenizer":
        if self.tokenized:
            return _tokenizer(self.language.code)
        if not self.spacy_model:
            self._require(store.find_pipeline(self.language) and not self.missing_packages())
        return _parser(self.spacy_model or store.spacy_pipeline(self.language, self.runtime.offline))

    def encoder(self, name: str) -> encoders.Encoder:
        usual = (*vars(self.language.large).values(), *vars(self.language.small).values())
        self._require(name not in usual or store.has_encoder(name))
        return encoders.load(name, self.runtime)

    def word_encoder(self) -> encoders.Encoder | Spelling | NoEncoder:
        return self.encoder(self.word_model) if self.word_model else Spelling() if self.by_spelling else NoEncoder()

    def sentence_encoder(self) -> encoders.Encoder | Spelling | NoEncoder:
        return self.encoder(self.sentence_model) if self.sentence_model else self.word_encoder()

    @property
    def rescorer_name(self) -> str | None:
        """The cross-encoder that reads a question with its best matches. Settings without encoders have none."""
        return RESCORERS[self.language.code != "en"] if self.encoder_names else None

    def rescorer(self) -> encoders.Encoder | None:
        return self.encoder(self.rescorer_name) if self.rescorer_name else None

    def pair_scorer(self) -> "PairScorer":
        return _pair_scorer(store.hub_folder(languages.PAIR_SCORER, self.runtime.offline), machine.device(self.runtime))

    def load_ahead(self) -> None:
        encoders.load_ahead(tuple(self.encoder_names), self.runtime)

    def warm(self) -> None:
        self.parser()
        for name in self.encoder_names:
            self.encoder(name)

    def download(self) -> None:
        """Fetch and prepare everything, in any language."""
        if not (self.spacy_model or self.tokenized):
            store.spacy_pipeline(self.language, self.runtime.offline)
        for name in filter(None, [*self.encoder_names, self.rescorer_name]):
            encoders.load(name, self.runtime)

    def missing_packages(self) -> list[str]:
        return [package.replace("_", "-") for package in self.language.needs if not find_spec(package)]

    def _require(self, present: object) -> None:
        """English arrives by itself. Another language is never fetched on a detector's word."""
        if not present and self.language.code != "en":
            preset = " --preset standard" if self.word_model == self.language.small.words else ""
            install = f"pip install {' '.join(missing)} && " if (missing := self.missing_packages()) else ""
            raise DocumentError(
                "unsupported-language",
                f"the text is {self.language.name}, whose models are not installed; "
                f"run `{install}cnatar models download --language {self.language.code}{preset}`, "
                "or use `--preset fast`, which needs none",
            )


def fingerprint(settings: Settings, runtime: Runtime, stage: str, language: str | None = None) -> str:
    """A hash of all that decides a stage's result for a document in this language, besides the document."""
    toolkit = Toolkit.of(settings.language or language or "en", settings, runtime)
    pipeline = None if toolkit.tokenized else store.pipeline_identity(toolkit.language, toolkit.spacy_model)
    decisive: list[Any] = [__version__, settings.up_to(stage), pipeline]
    if stage != "parse" and (names := toolkit.encoder_names):
        decisive += [*map(store.identity, names), encoders.precision(runtime)]
    return hashlib.sha256(json.dumps(decisive, sort_keys=True).encode()).hexdigest()[:16]


@once
def _parser(pipeline: str | Path) -> "Parser":
    import_spacy()
    from cnatar.stages.parse.parser import Parser

    return Parser.load(pipeline)


@once
def _tokenizer(language: str) -> Tokenizer:
    return Tokenizer(language)


@once
def _pair_scorer(folder: Path, device: str) -> "PairScorer":
    from cnatar.encoders.pairwise import PairScorer

    return PairScorer(folder, device)
