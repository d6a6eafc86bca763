"""What decides a ranking (`Settings`), and where it runs (`Runtime`). A preset is a value, not a code path."""

from dataclasses import dataclass, fields, replace
from typing import Any, Literal, get_args, get_origin

from cnatar.errors import UsageError

Structure = Literal["auto", "inverted-pyramid", "pyramid", "hourglass", "rectangle"]
Device = Literal["auto", "cpu", "cuda"]
Precision = Literal["auto", "float32", "bfloat16", "int8"]
PAPER_GAMMA = 5.0


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The defaults are the paper's method. A model or threshold left at None comes from the language's manifest row."""

    preset: str = "published"
    # parse
    language: str | None = None
    spacy_model: str | None = None
    coref: bool = True
    parser: Literal["spacy", "tokenizer"] = "spacy"
    # embed
    encoders: Literal["large", "small", "spelling", "none"] = "large"
    word_model: str | None = None
    sentence_model: str | None = None
    similarity: Literal["sentence", "words", "wmd", "pairwise"] = "sentence"
    # network
    delta: float | None = None
    centred: bool = False
    """Compare word vectors after taking away the document's mean."""
    syntax: Literal["dependency", "window"] = "dependency"
    # score
    structure: Structure = "inverted-pyramid"
    beta: float = 0.2
    gamma: float = PAPER_GAMMA
    """How much more a pyramid's heavy end weighs than its light one. Under `auto`, it steepens or flattens `decay`."""
    damping: float = 0.85
    forward: float = 1.0
    """An edge's weight toward a later sentence, as a share of its weight toward an earlier one."""
    decay: float = 0.4
    """Under `structure="auto"`, the power by which location weights fall in a document that is fully trusted."""
    furniture: float = 1.0
    """The weight of whatever is not a statement, of an aside within one, and of a near-repeat."""
    leaning: float = 1.0
    """The weight of a sentence that needs its context."""
    flawed: float = 1.0
    """The weight of one that reads badly even in it: a fragment, a line of dialogue, a definition."""
    clarity: float = 0.0
    """How much it counts, in the first five ranks, to be understood with nothing before it, and to say a new thing."""
    introducing: float = 0.0
    """How much it counts to be the first to name what the document goes on about."""
    gist: float = 0.0
    """How much it counts to be close in meaning to the document as a whole."""
    sections: float = 0.0
    """How much the headings count: a section that sums up, a sentence that other sections echo, a section's ends."""
    cues: float = 0.0
    """How much it counts to be a finding or an obligation, and not a definition, a formula or a signpost."""
    talk: float = 0.0
    """How much it counts, where there are speakers, to decide, promise or be taken up, and not to chair or hesitate."""
    # cluster
    topics: bool = True
    """Without them every sentence is in topic 0, which changes no order under `coverage`."""
    # select
    explain: bool = True
    """Find each sentence's keywords and ties. They change no order."""
    selection: Literal["spread", "size", "round-robin", "score", "coverage"] = "spread"
    """The rest serve `coverage`."""
    length: float = 1.3
    """The summary aimed at has this many words for each root of the document's."""
    contrast: float = 0.33
    """The power of a word's score, and of its sentence's, in its vote."""
    echo: float = 3.0
    """How much it counts that a later sentence says a word again in the same sense."""
    minor: float = 0.5
    """The vote of a word outside noun phrases, of one in an attribution, and of a pair of words."""
    phrases: bool = True
    """Pairs of words are terms too."""
    overlap: float = 0.9
    """The share of a sentence that a chosen one must have said to make it a near-repeat."""

    def __post_init__(self) -> None:
        _check_choices(self)
        if self.delta is not None and not 0 < self.delta <= 1:
            raise UsageError(f"delta is {self.delta}; give a cosine above 0 and at most 1")
        for name in ("beta", "forward", "decay", "introducing", "gist", "contrast"):
            if not 0 <= getattr(self, name) <= 1:
                raise UsageError(f"{name} is {getattr(self, name)}; give 0 to 1")
        for name in ("gamma", "furniture", "leaning", "flawed", "length", "minor", "overlap"):
            if not 1e-6 <= getattr(self, name) <= 1e6:
                raise UsageError(f"{name} is {getattr(self, name)}; give a number above 0, from 1e-6 to 1e6")
        for name in ("echo", "clarity", "sections", "cues", "talk"):
            if not 0 <= getattr(self, name) <= 10:
                raise UsageError(f"{name} is {getattr(self, name)}; give 0 to 10")
        if not 0 <= self.damping < 1:
            raise UsageError(f"damping is {self.damping}; give 0 or more, and less than 1")

    @staticmethod
    def of(preset: str = "standard", **changes: Any) -> "Settings":
        """A preset with some settings changed. None leaves a setting as the preset has it."""
        if preset not in PRESETS:
            raise UsageError(f"there is no preset {preset!r}; choose from {', '.join(PRESETS)}")
        return PRESETS[preset].but(**changes)

    def up_to(self, stage: str) -> dict[str, Any]:
        """The settings that this stage and those before it read."""
        names = [field.name for field in fields(self)]
        end = {"parse": names.index("encoders"), "embed": names.index("delta")}.get(stage)
        return {name: getattr(self, name) for name in names[1:end]}

    def but(self, **changes: Any) -> "Settings":
        """A change that needs a parser or an encoder brings it in."""
        if unknown := changes.keys() - {field.name for field in fields(self)}:
            raise UsageError(f"there is no setting {min(unknown)!r}")
        changes = {name: value for name, value in changes.items() if value is not None}
        if self.parser == "tokenizer" and (changes.get("coref") or changes.get("spacy_model")):
            changes = {"parser": "spacy", "syntax": "dependency"} | changes
        if self.encoders in ("spelling", "none") and changes.keys() & {"word_model", "sentence_model"}:
            changes = {"encoders": "small"} | changes
        return replace(self, **changes)


@dataclass(frozen=True, kw_only=True)
class Runtime:
    device: Device = "auto"
    precision: Precision = "auto"
    threads: int | None = None
    offline: bool = False

    def __post_init__(self) -> None:
        _check_choices(self)
        if self.threads is not None and self.threads < 1:
            raise UsageError(f"threads is {self.threads}; give 1 or more")


def _check_choices(values: Settings | Runtime) -> None:
    for field in fields(values):
        if get_origin(field.type) is Literal and (value := getattr(values, field.name)) not in get_args(field.type):
            raise UsageError(f"{field.name} is {value!r}; choose from {', '.join(get_args(field.type))}")


_STANDARD = Settings(
    preset="standard",
    coref=False,
    encoders="small",
    centred=True,
    delta=0.3,
    structure="auto",
    beta=1.0,
    damping=0.6,
    forward=0.1,
    furniture=0.05,
    leaning=0.8,
    flawed=0.8,
    clarity=1.0,
    introducing=0.1,
    gist=0.2,
    sections=1.0,
    cues=1.0,
    talk=1.0,
    length=2.0,
    selection="coverage",
)
PRESETS = {
    "standard": _STANDARD,
    "fast": replace(_STANDARD, preset="fast", parser="tokenizer", encoders="spelling", syntax="window", echo=1.5),
    "large": replace(_STANDARD, preset="large", encoders="large"),
    "published": Settings(),
}

# Each takes one signal away from `standard`.
ABLATIONS: dict[str, dict[str, Any]] = {
    "no-encoders": {"encoders": "none"},
    "spelling-for-encoders": {"encoders": "spelling"},
    "with-pronouns": {"coref": True},
    "no-network": {"damping": 0.0},
    "no-direction": {"forward": 1.0},
    "no-centring": {"centred": False, "delta": 0.7},
    "no-auto-structure": {"structure": "inverted-pyramid"},
    "no-position": {"structure": "rectangle"},
    "no-furniture": {"furniture": 1.0},
    "no-leaning": {"leaning": 1.0},
    "no-flaws": {"flawed": 1.0},
    "no-clarity": {"clarity": 0.0},
    "no-introductions": {"introducing": 0.0},
    "no-gist": {"gist": 0.0},
    "no-sections": {"sections": 0.0},
    "no-cues": {"cues": 0.0},
    "no-talk": {"talk": 0.0},
    "no-echo": {"echo": 0.0},
    "no-roles": {"minor": 1.0},
    "no-phrases": {"phrases": False},
    "no-near-repeats": {"overlap": 2.0},
    "topic-quotas": {"selection": "spread"},
}
