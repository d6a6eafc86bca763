"""A web page that a browser saved as a single file."""

from cnatar.errors import DocumentError
from cnatar.readers import html
from cnatar.readers.mail import mime
from cnatar.types.document import Document


def read(data: bytes, name: str, encoding: str | None) -> Document:
    for part in mime.parse(mime.with_line_feeds(data)).walk():
        if part.get_content_type() in ("text/html", "application/xhtml+xml"):
            return html.read(mime.text(part, encoding), name)
    raise DocumentError("unreadable", "the file holds no web page; save the page again, as HTML")
