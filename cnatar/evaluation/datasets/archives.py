"""The files in a folder or an archive, and in the archives inside it. Nothing is unpacked or written."""

import gzip
import io
import lzma
import os
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any, BinaryIO
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from cnatar.errors import DocumentError, SetupError
from cnatar.readers import decode, streams

_TARS = (".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tbz2", ".tar.xz", ".txz")
_DEEPEST = 4


@dataclass(frozen=True)
class File:
    """Readable only until the next file is taken, since a tar is read as a stream."""

    path: PurePosixPath
    open: Callable[[], Any]

    @property
    def name(self) -> str:
        return self.path.name.lower().removesuffix(".gz")

    @contextmanager
    def stream(self) -> Iterator[BinaryIO]:
        with _intact(self.path), self.open() as file:
            yield streams.unwrap(file)[0]

    def bytes(self) -> bytes:
        with self.stream() as stream:
            return streams.read_all(stream, "text")

    def text(self) -> str:
        return decode(self.bytes()).replace("\r\n", "\n")

    def xml(self) -> Element:
        """No DTD is loaded, and a file that declares entities is refused."""
        data = self.bytes()
        try:
            return ElementTree.fromstring(data)
        except DefusedXmlException as error:
            raise DocumentError("unreadable", "the XML declares entities, which are never loaded") from error
        except (ParseError, ValueError, LookupError) as error:
            raise DocumentError("unreadable", f"malformed XML: {error}") from error


def walk(root: Path) -> Iterator[File]:
    """A folder's files come by name, and an archive's in its own order."""
    if not root.is_dir():
        yield from _unpacked(File(PurePosixPath(root.name), partial(root.open, "rb")), 0)
    seen = set()
    for folder, folders, names in os.walk(root, followlinks=True):
        if (real := os.path.realpath(folder)) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders.sort()
        for path in filter(Path.is_file, (Path(folder, name) for name in sorted(names))):
            yield from _unpacked(File(PurePosixPath(path.relative_to(root).as_posix()), partial(path.open, "rb")), 0)


def _unpacked(file: File, depth: int) -> Iterator[File]:
    name = file.path.name.lower()
    if name.startswith("._"):  # macOS adds these to archives.
        return
    if not name.endswith((".zip", *_TARS)):
        yield file
        return
    if depth == _DEEPEST:
        raise SetupError(f"{file.path}: archives are nested over {_DEEPEST} deep; unpack the outer ones")
    with _intact(file.path), file.open() as stream:
        for member in _zip(stream, file.path, depth) if name.endswith(".zip") else _tar(stream, file.path):
            yield from _unpacked(member, depth + 1)


def _zip(stream: BinaryIO, path: PurePosixPath, depth: int) -> Iterator[File]:
    # A zip is read from its end, which a stream inside another archive cannot seek.
    with zipfile.ZipFile(io.BytesIO(streams.read_all(stream, "docx")) if depth else stream) as archive:
        for member in archive.infolist():
            if member.flag_bits & 1:
                raise SetupError(f"{path}: the archive has a password; unpack it, and give the folder")
            if not member.is_dir():
                yield File(path / member.filename.lstrip("/"), partial(archive.open, member))


def _tar(stream: BinaryIO, path: PurePosixPath) -> Iterator[File]:
    with tarfile.open(fileobj=stream, mode="r|*") as archive:
        for member in archive:
            if member.isfile():
                yield File(path / member.name.lstrip("/"), partial(archive.extractfile, member))


@contextmanager
def _intact(path: PurePosixPath) -> Iterator[None]:
    """Stop the run at a damaged archive: nobody can count the documents that it hides."""
    try:
        yield
    except (tarfile.TarError, zipfile.BadZipFile, gzip.BadGzipFile, EOFError, zlib.error, lzma.LZMAError) as error:
        raise SetupError(f"{path}: the archive is damaged or cut short ({error}); fetch it again") from error
    except NotImplementedError as error:
        raise SetupError(f"{path}: {error}; unpack the archive, and give the folder") from error
