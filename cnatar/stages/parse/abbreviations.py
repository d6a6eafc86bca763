"""The words that decide whether a full stop ends a sentence."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Lexicon:
    leading: frozenset[str]
    """Abbreviations that always have something after them: Dr., e.g."""
    trailing: frozenset[str]
    """Abbreviations that may end a sentence: Ltd., etc."""
    numbering: frozenset[str]
    """Words that are abbreviations only before a number: No. 5, Sat. 9."""
    openers: frozenset[str]
    """Words that, with a capital, start a sentence and not a name."""
    ordinals: bool = False
    """Whether a number with a full stop is an ordinal."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_ENGLISH = Lexicon(
    leading=_words(
        "Mr Mrs Ms Mx Messrs Dr Drs Prof Rev Fr Hon Gen Col Lt Maj Capt Cpl Sgt Pvt Pfc Spc Adm Cmdr Brig Det Insp "
        "Supt Sen Sens Rep Reps Gov Pres Atty Mt Ft Mme Mlle MR MRS DR e.g i.e E.g I.e eg ie cf Cf viz v vs approx "
        "Approx ca incl resp w.r.t a.k.a"
    ),
    trailing=_words(
        "St Ste Jr Sr Esq Inc Ltd Co Corp Bros Dept Univ Assn Ave Blvd Rd Hwy etc al seq ibid Ph.D PhD ed eds Ed Eds "
        "est ft lb lbs oz hr hrs sq Jan Feb Apr Aug Sep Sept Oct Nov Dec Ala Ariz Calif Colo Conn Fla Ga Ky Md Mich "
        "Minn Neb Nev Okla Ore Pa Tenn Va Vt Wis Fig Figs fig figs Eq Eqs Eqn Sect Tab Ref Refs Vol Proc Cir Ct Supp"
    ),
    numbering=_words(
        "No Nos no nos Nr p pp pg vol vols Ch ch chap Sec sec Art art para eq op Op Mar Jun Jul Mon Tue Wed Thu Fri "
        "Sat Sun c min max ext tel Tel Rs App Stat"
    ),
    openers=_words(
        "A An The This That These Those There Here It Its He She They We I You His Her Their Our My Your But And Yet "
        "So Or However Then Now Still Also Thus Meanwhile In On At For From By With After Before During Since As If "
        "When While Although Though Because What Who Why How Where Some Many Most All Both Each One No Not Such "
        "Despite According Later Last Mr Mrs Ms Dr Please Finally Moreover Instead Other Others Several"
    ),
)
_GERMAN = Lexicon(
    leading=_words("Dr Prof Hr Fr St bzw ca vgl Vgl sog ggf evtl inkl bspw zzgl gem z.B d.h u.a z.T geb med Dipl Ing"),
    trailing=_words("Mio Mrd Tsd usw etc Jh Str Chr Co Std Min Jan Feb Aug Sept Okt Nov Dez Abb Tab ff Hrsg al"),
    numbering=_words("Nr Abs Art Bd Kap Tel max min"),
    openers=_words(
        "Der Die Das Den Dem Ein Eine Einer Er Sie Es Wir Ich Ihr Man Dies Diese Dieser Dieses Aber Doch Und Oder Denn "
        "Dann Danach Dabei Damit Daher Deshalb Auch Im In Am An Auf Aus Bei Mit Nach Seit Von Vor Zum Zur Für Als Wenn "
        "Weil Wie Was Wer So Nun Hier Dort Sein Seine Ihre Nur Noch"
    ),
    ordinals=True,
)
_ORDINAL_LANGUAGES = _words("da fi hr nb pl sl")
_TITLES = _words("Dr Dra Prof Mr Mrs Ms Sr Sra Srta Sig Mme Mlle MM St Dott prof dr ул им")


def lexicon(language: str, known: frozenset[str] = frozenset(), stop_words: frozenset[str] = frozenset()) -> Lexicon:
    """A language's lexicon. One without its own is made from its spaCy tokenizer's abbreviations and stop words."""
    if language in ("en", "de"):
        return _ENGLISH if language == "en" else _GERMAN
    openers = frozenset(word.capitalize() for word in stop_words)
    return Lexicon(_TITLES, known, frozenset(), openers, ordinals=language in _ORDINAL_LANGUAGES)
