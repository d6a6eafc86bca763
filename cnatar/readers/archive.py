"""A zip of XML files, which is what docx, pptx, OpenDocument and EPUB all are."""

import io
import posixpath
import re
import zipfile
import zlib
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

from lxml import etree

from cnatar.errors import DocumentError
from cnatar.readers import streams

Element = Any

_ERRORS = (zipfile.BadZipFile, zlib.error, etree.XMLSyntaxError, EOFError, KeyError, ValueError, NotImplementedError)


class Archive:
    """It unpacks only the parts that are asked for, and no more of them than the limit on text."""

    def __init__(self, data: bytes, format: str) -> None:
        self._format, self._allowance = format, streams.MAX_TEXT_BYTES
        if data.startswith(b"\xd0\xcf\x11\xe0"):
            problem = "the file has a password or is in an old Office format"
            raise DocumentError("unreadable", f"{problem}; save it as a plain .{format}")
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except _ERRORS as error:
            raise self.damaged() from error
        self._parts = {part.filename.replace("\\", "/").lower(): part for part in self._zip.infolist()}

    def __contains__(self, path: str) -> bool:
        return path.lower() in self._parts

    def bytes(self, path: str) -> bytes:
        try:
            part = self._parts[path.lower()]
            self._allowance -= part.file_size
            if self._allowance < 0:
                raise streams.too_large(streams.MAX_TEXT_BYTES)
            if part.flag_bits & 1:
                raise self.locked()
            with self._zip.open(part) as file:
                return file.read(part.file_size + 1)
        except _ERRORS as error:
            raise self.damaged() from error

    def xml(self, path: str, *, optional: bool = False) -> Element:
        """Without namespaces, which differ between a format's versions. A relationship's r:id becomes "r-id"."""
        if optional and path not in self:
            return etree.Element("missing")
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True, huge_tree=True)
        try:
            root = etree.fromstring(self.bytes(path).lstrip(), parser)
        except etree.XMLSyntaxError as error:
            raise self.damaged() from error
        for element in root.iter(etree.Element):
            element.tag = _local(element.tag)
            for name, value in element.items():
                element.set(_local(name), value)
        return root

    def related(self, path: str) -> dict[str, str]:
        """The parts that a part of an Office file refers to, both by id and by type."""
        folder, name = posixpath.split(path)
        return {
            key: resolve(path, link.get("Target", ""))
            for link in self.xml(posixpath.join(folder, "_rels", f"{name}.rels"), optional=True)
            for key in (link.get("Id"), link.get("Type", "").rpartition("/")[2])
        }

    def main_part(self, root: str) -> tuple[str, Element]:
        """The path and content of an Office file's main part, whose root has this name."""
        usual = "word/document.xml" if root == "document" else "ppt/presentation.xml"
        path = usual if usual in self else self.related("").get("officeDocument", "")
        if path not in self or (content := self.xml(path)).tag != root:
            problem = f"this archive is not a {self._format} file"
            raise DocumentError("unsupported-format", f"{problem}; export it as docx, pptx, PDF or CSV")
        return path, content

    def damaged(self) -> DocumentError:
        return DocumentError("unreadable", f"the {self._format} is damaged or cut short; save or fetch it again")

    def locked(self) -> DocumentError:
        return DocumentError("unreadable", f"the {self._format} has a password or DRM; give a copy that has none")


def resolve(base: str, link: str) -> str:
    """The path that a link in the file `base` leads to."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(base), unquote(link.partition("#")[0]))).lstrip("/")


def integer(text: str | None, default: int) -> int:
    return int(text) if text and re.fullmatch(r"-?[0-9]{1,9}", text) else default


@lru_cache(maxsize=4096)
def _local(name: str) -> str:
    namespace, _, local = name.rpartition("}")
    return f"r-{local}" if re.search(r"officeDocument/(2006/)?relationships$", namespace) else local
