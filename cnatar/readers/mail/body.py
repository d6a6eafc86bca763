"""The text of one message: what its sender wrote, what they quote and from whom, and their signature."""

import re
from collections.abc import Iterator
from itertools import groupby, takewhile

from cnatar.lexicons.tables import structure_words
from cnatar.readers import markup
from cnatar.readers.blocks import Part, ends_sentence, is_prose
from cnatar.readers.markup import Passage

_QUOTE = re.compile(r"(?:(?: ?\|(?= |$)(?!.{1,500}\w *\|\s*$)| {0,8}>(?!=|\d+%))+ ?)?")
# A line such as `"AB" == Ann Brown` says that "AB>" will mark her words.
_CITED, _MOST_CITED = re.compile(r'(?m)^[ >]*> "([^"\s]{1,20})" == '), 20
_BULLET = re.compile(r"\s*(?:[-*•]|(\(?\d{1,2}[.)]|\(?[a-z]\)))\s+(?=\S)")
_CODE = re.compile(r"[{};]\s*$|^\s*(?:\$ |#|@@ |diff -|\+\+\+ |--- a/)|\w\(.*\)\s*$| <- | [:+]?= |\S {3,}\S")
# A step and its result, a place in a file, a time stamp, a level, a command's options.
_LOG = re.compile(
    r"\.\.\. ?(\[.*\] )?([A-Z]{2,}|ok|yes|no|done)\b|\.\w+:\d+|^\W*[\d/-]*[ T]?\d\d:\d\d:\d\d|^\W*[A-Z]{4,7}[]:]"
    r"| -\w\S* -\w"
)
_WROTE = re.compile(
    r"(?i)\b(wrote|writes|schrieb|a écrit|escribió|ha scritto|schreef|skrev|пишет|写道)\b([^:]{0,99})[:：]\s*$"
)
_HISTORY = re.compile(
    r"(?i)-{2,} ?(original|forwarded|ursprüngliche|weitergeleitete|message)[\w' ]*-{2,}|begin forwarded message:"
)
_SIGNATURE = re.compile(
    r"(--|[_#-]{20,})\s*$|-+ next part -+|-----BEGIN PGP SIGNATURE|(Sent from my|Get Outlook for) [\w ]{1,30}$"
)
_SUBJECT_FIELDS = ("subject", "betreff", "objet", "sent", "gesendet", "envoyé")
_NOTICE = re.compile(r"\s*(\[\[.*\]\]|-----BEGIN PGP SIGNED MESSAGE-----|Hash: SHA\d+)\s*$")
_FIELD = re.compile(r"\*?([^\W\d][\w-]{0,11}) ?:\*?(\s+|$)")
_SENDER_FIELDS = ("from", "von", "de")
_WRAPPED = 45  # No program wraps lines shorter than this.


def parts(text: str, sender: str | None, *, is_html: bool, is_forward: bool) -> list[Part]:
    found = markup.passages(markup.parse(text)) if is_html else list(_paragraphs(text))
    _attribute(found, sender, is_forward)
    for _, turn in groupby(found, lambda part: (part.quoted, part.speaker)):
        _mark_courtesies([part for part in turn if not part.furniture])
    return list(found)


def name_in(address: str) -> str | None:
    """The name in "Name <address>" or "address (Name)", else the address. Archives mangle addresses past parsing."""
    address = re.split(r"(?i) on behalf of ", address[:300])[-1]
    old_style = re.fullmatch(r"[^<(\"]*(?:@| at )[^<(]*\((.+)\)\s*", address)
    name = old_style[1] if old_style else re.split(r"<|\[mailto:| via ", address)[0]
    return name.strip(" \"'*").replace('\\"', '"') or address.strip(" <>") or None


def _paragraphs(text: str) -> Iterator[Passage]:
    """Lines are joined where a program wrapped them."""
    for label in set(_CITED.findall(text)[:_MOST_CITED]):
        text = re.sub(rf"(?m)^([ >]*){re.escape(label)}>", r"\1>", text)
    lines = [
        (len(mark[0].replace(" ", "")), line[mark.end() :]) for line in text.split("\n") if (mark := _QUOTE.match(line))
    ]
    for (depth, is_blank), group in groupby(lines, lambda line: (line[0], not line[1].strip())):
        paragraph = [line for _, line in group]
        if is_blank:
            continue
        if _is_code(paragraph):
            yield Passage("\n".join(paragraph), "code", quoted=depth)
            continue
        starts = [
            place for place, line in enumerate(paragraph) if not place or _parts_lines(paragraph[place - 1], line)
        ]
        for start, end in zip(starts, [*starts[1:], None], strict=True):
            joined = " ".join(paragraph[start:end])
            if bullet := _BULLET.match(joined):
                yield Passage(joined[bullet.end() :], "item", 1, bullet[1] or "", quoted=depth)
            else:
                yield Passage(joined, quoted=depth)


def _is_code(lines: list[str]) -> bool:
    words = " ".join(lines).split()
    is_wordy = len(words) >= 6 and sum(word.strip(",.;:()").isalpha() for word in words) > 0.75 * len(words)
    coded = sum(bool(_CODE.search(line[:200])) and not ends_sentence(line) for line in lines)
    is_log = len(lines) > 2 and sum(bool(_LOG.search(line[:200])) for line in lines) > 0.4 * len(lines)
    return (is_log or (coded > 0.6 * len(lines) and not is_wordy)) and not any(map(_stands_alone, lines))


def _stands_alone(line: str) -> bool:
    return bool(_SIGNATURE.match(line) or _HISTORY.match(line.strip()) or _NOTICE.match(line))


def _parts_lines(before: str, line: str) -> bool:
    if _stands_alone(before) or _stands_alone(line) or _field(line):
        return True
    is_short = len(before.rstrip()) < _WRAPPED
    if bullet := _BULLET.match(line):
        # A wrapped sentence may put a dash, or the "2." that ends it, at the start of a line.
        return bool(
            is_short or _BULLET.match(before) or re.search(r"^\s|[.:;?!]\s*$", before) or bullet[1] in ("1.", "1)")
        )
    return is_short and not line.lstrip()[0].islower() and not _WROTE.search(line[:_WRAPPED])


def _field(line: str) -> str | None:
    """The name of a header, in the copy of them that opens a quoted or forwarded message."""
    field = _FIELD.match(line.lstrip())
    return field[1].lower() if field and field[1].lower() in structure_words("headers") else None


def _attribute(parts: list[Passage], sender: str | None, is_forward: bool) -> None:
    """Give each part its speaker, and mark quotations, signatures and the lines that only say who wrote."""
    speakers = {0: sender}
    signed: set[int] = set()
    in_history = in_headers = False
    for place, part in enumerate(parts):
        text, depth, following = part.text.strip(), part.quoted, parts[place + 1 : place + 12]
        is_forward |= bool(_HISTORY.match(text) and re.search(r"(?i)forward|weiter", text))
        writer, below = _writer(text), following[0].quoted if following else 0
        # Outlook marks no line of what it quotes, and nor do some others.
        has_headers = _field(text) in _SENDER_FIELDS and any(_field(p.text) in _SUBJECT_FIELDS for p in following[:5])
        is_unmarked = bool(writer and place and following and below == depth and re.search(r"\d:\d\d", text))
        in_headers = has_headers or (in_headers and _field(text) is not None)
        if has_headers or is_unmarked:
            speakers[depth] = writer if is_unmarked else name_in(" ".join(text.partition(":")[2].split()))
            in_history |= depth == 0 and not is_forward
            signed.discard(depth)
        if introduces := bool(writer and below and below != depth):
            speakers = {at: name for at, name in speakers.items() if at < below} | {below: writer}
            signed = {at for at in signed if at < below}
        if _SIGNATURE.match(text) and (part.text == "-- " or _is_near_end(part, following)):
            signed.add(depth)
        # "Thanks. Ann wrote:" has words of the sender's own.
        only_names = (introduces or is_unmarked) and not re.search(r"[a-z]{4}[.?!] +[A-Z]", text.partition("<")[0])
        part.speaker = speakers.get(depth)
        part.furniture = in_headers or only_names or depth in signed or _stands_alone(text)
        if depth > is_forward or in_history:
            part.kind, part.level = "quote", 0


def _is_near_end(rule: Passage, following: list[Passage]) -> bool:
    """A rule across the page opens a signature, unless the message goes on under it."""
    own = takewhile(lambda part: part.quoted == rule.quoted and not _field(part.text), following)
    return not any(is_prose(part.text) and ends_sentence(part.text) and "://" not in part.text for part in own)


def _writer(line: str) -> str | None:
    """The name in "On 5 May, at 10:00, Name <address> wrote:"."""
    if len(line) > 300 or not (wrote := _WROTE.search(line)):
        return None
    who = wrote[2] if wrote[1].lower() in ("schrieb", "schreef", "skrev") else ""
    who = " ".join((who if re.match(r" (?!am |op )\w", who) else line[: wrote.start()]).split())
    named = re.sub(r"^\S+ == |<.*| '.*|\(\S*@.*|, \S+@\S+| via .*| on \w+,? \d.*", "", who)
    named = re.split(
        r"\b\d[\d:./-]*(?i:\W?[ap]\.?m\b\.?)?(?: [+-]\d+| [A-Z]{3,4}\b)?,? |^On \w+,|(?<=[a-z]{3})[.?!] ", named
    )[-1]
    return named.strip(" ,\"'") or next(iter(re.findall(r"[\w.+-]+@[\w.-]+", who)), None)


def _mark_courtesies(parts: list[Passage]) -> None:
    """A greeting that opens a turn, and a farewell or the sender's name with what follows it."""
    if not parts:
        return
    words = [re.findall(r"\w+", part.text.lower()) for part in parts]
    greets = not structure_words("greetings").isdisjoint(words[0][:1])
    parts[0].furniture = 0 < len(words[0]) <= (4 if greets else parts[0].text.rstrip().endswith(","))
    names = set(re.findall(r"\w+", (parts[0].speaker or "").lower()))
    is_name = [0 < len(some) <= 4 and names.issuperset(some) for some in words] + [False]
    last_prose = max((p for p, part in enumerate(parts) if is_prose(part.text) and ends_sentence(part.text)), default=0)
    signed = False
    for place, part in enumerate(parts[1:], 1):
        opening = re.split(r"[,!.]", part.text.lower())[0].strip()
        is_farewell = len(words[place]) <= 5 and opening in structure_words("farewells")
        # Under a farewell and a name, even sentences are the employer's notice. A postscript is not.
        signed |= (is_farewell and is_name[place + 1]) or (place > last_prose and (is_farewell or is_name[place]))
        signed &= not re.match(r"\s*P\.? ?(P\.?)?S\b", part.text)
        part.furniture = signed or is_name[place]
