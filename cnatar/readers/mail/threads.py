"""A message is a document, and so is each thread of a mailbox, with the senders as its speakers."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC
from email.message import Message
from email.utils import parsedate_to_datetime
from functools import partial

from cnatar.errors import DocumentError
from cnatar.readers import formats
from cnatar.readers.blocks import Part, assemble, counted
from cnatar.readers.mail import body, mime
from cnatar.types.document import Document, Failure

_PREFIXES = re.compile(r"(?i)(\s*(re|fwd?|aw|wg|sv|tr)(\[\d+\])?\s*:|\s*\[[^\]]*\](?=.{0,60}?\b(re|fwd?|aw)\s*:))*+\s*")
_ID = re.compile(r"<[^<>\s]+>")


@dataclass
class _Letter:
    id: str
    replies_to: list[str]
    subject: str
    time: float | None
    parts: list[Part] = field(default_factory=list)
    attachments: int = 0
    unread: list[DocumentError] = field(default_factory=list)


def read(data: bytes, name: str, encoding: str | None, several: bool) -> list[Document | Failure]:
    data = mime.with_line_feeds(data)
    if not several:
        return [_document([_letter(data, encoding)], name)]
    # Unlike `mailbox`, this leaves alone a line of prose that opens with "From ", which archives do not escape.
    sources = re.split(b"(?m)^" + formats.MAILBOX_LINE.encode(), data)
    letters = [_letter(re.sub(rb"(?m)^>(>*From )", rb"\1", source), encoding) for source in sources if source.strip()]
    threads = {f"{name}:{number}": thread for number, thread in enumerate(_threads(letters), 1)}
    return [Failure.or_result(id, partial(_document, thread, id)) for id, thread in threads.items()] or [
        Document(name, "")
    ]


def _letter(data: bytes, encoding: str | None) -> _Letter:
    message = mime.parse(data)
    time = None
    with suppress(ValueError, OverflowError):
        date = parsedate_to_datetime(mime.header(message, "date"))
        time = date.replace(tzinfo=date.tzinfo or UTC).timestamp()
    replies_to = _ID.findall(mime.header(message, "references") + mime.header(message, "in-reply-to"))
    letter = _Letter(
        "".join(_ID.findall(mime.header(message, "message-id"))), replies_to, mime.header(message, "subject"), time
    )
    _add_text(letter, message, encoding)
    if not letter.parts and not letter.unread:  # The subject is all that it says.
        letter.parts = [Part(_topic(letter.subject), speaker=body.name_in(mime.header(message, "from")))]
    return letter


def _add_text(letter: _Letter, message: Message, encoding: str | None) -> None:
    sender = body.name_in(mime.header(message, "from"))
    for part in mime.leaves(message):
        type, attached = part.get_content_type(), part.get_content_disposition() == "attachment"
        if type == "message/rfc822" and part.is_multipart():
            for forwarded in part.get_payload():
                _add_text(letter, forwarded, encoding)  # type: ignore[arg-type]
        elif type not in ("text/plain", "text/html") or attached:
            letter.attachments += not type.endswith("-signature")
        else:
            try:
                text = mime.text(part, encoding)
            except DocumentError as error:
                letter.unread.append(error)
                continue
            if str(part.get_param("delsp")).lower() == "yes":  # The space that ends a wrapped line was added.
                text = re.sub(r"(?<!^--) \n(>* ?)", "", text, flags=re.MULTILINE)
            is_forward = bool(re.match(r"(?i)\s*(fwd?|wg|tr)\s*:", letter.subject))
            letter.parts += body.parts(text, sender, is_html=type == "text/html", is_forward=is_forward)


def _threads(letters: list[_Letter]) -> Iterator[list[_Letter]]:
    """By the ids that messages refer to. A reply to none that is known joins the latest thread of its subject."""
    parents: dict[str, str] = {}

    def root(id: str) -> str:
        while parents.setdefault(id, id) != id:
            parents[id] = parents[parents[id]]
            id = parents[id]
        return id

    time = 0.0
    for place, letter in enumerate(letters):
        letter.id = letter.id or str(place)
        letter.time = time = time if letter.time is None else letter.time
    # A message that has two labels is exported twice.
    unique = {(letter.id, *(part.text for part in letter.parts)): letter for letter in letters}
    letters = sorted(unique.values(), key=lambda letter: letter.time or 0)
    by_subject: dict[str, str] = {}
    for letter in letters:
        topic = re.sub(r"^\[[^\]]*\]\s*", "", _topic(letter.subject)).lower()
        quotes = any(part.kind == "quote" for part in letter.parts)  # Archives take the "Re:" off.
        is_reply = letter.replies_to or quotes or _topic(letter.subject) != letter.subject
        is_orphan = is_reply and topic in by_subject and not any(id in parents for id in letter.replies_to)
        for other in letter.replies_to + ([by_subject[topic]] if is_orphan else []):
            parents[root(letter.id)] = root(other)
        by_subject[topic] = root(letter.id)
    threads = defaultdict(list)
    for letter in letters:
        threads[root(letter.id)].append(letter)
    return iter(threads.values())


def _topic(subject: str) -> str:
    return _PREFIXES.sub("", subject, count=1)


def _document(thread: list[_Letter], id: str) -> Document:
    parts = [part for letter in thread for part in letter.parts]
    unread = [error for letter in thread for error in letter.unread]
    if unread and not parts:
        raise unread[0]
    notes = [
        *counted("attachments left out", sum(letter.attachments for letter in thread)),
        *counted("messages left out, whose encoding cannot be told (name it with --encoding)", len(unread)),
    ]
    return assemble(id, parts, _topic(thread[0].subject), notes)
