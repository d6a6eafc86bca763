"""Keeping a document's characters from acting on a terminal, a page or a spreadsheet."""

import re

CONTROL = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
"""Controls, line separators, overrides of direction, and the bytes of a file name that are no characters."""


def visible(text: str, keep: str = "") -> str:
    """Controls spelled as Python spells them, such as \\x1b and \\t, except those in `keep`."""
    return CONTROL.sub(lambda match: match[0] if match[0] in keep else ascii(match[0])[1:-1], text)


def visible_lines(text: str) -> str:
    """The same for a text whose lines and tabs matter, such as code."""
    return visible(text.replace("\r\n", "\n"), keep="\n\t")


def cell(text: str) -> str:
    """A spreadsheet takes a leading = + - or @ for a formula, and a leading quotation mark for quoting."""
    text = visible(text)
    if text.lstrip().startswith(("=", "+", "-", "@")) and text != "-":
        return "'" + text
    return '"' + text.replace('"', '""') + '"' if text.lstrip().startswith('"') else text
