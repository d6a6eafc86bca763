"""The name of an input's output. It depends on the path as typed alone, and no two paths share one."""

import hashlib
import os
import re
from pathlib import PurePath

BOOKKEEPING = ".cnatar"
INDEX = "index.html"

_STAND_INS = {"/": "_root_", "//": "_root_", "..": "_up_"}
_RESERVED = re.compile(rf"_+(root|up|stdin)_|_*{re.escape(BOOKKEEPING)}")
_USUAL_SUFFIXES = r"\.txt|\.table|\.json|\.jsonl|\.tsv|\.html"  # Fixed, since stored folders are named by them.
_LONGEST = 255  # Bytes in a file's name.


def output_name(path: str, suffix: str) -> str:
    """Relative to the output folder. A real name that looks like one of ours gains an underscore."""
    parts = [_STAND_INS.get(part) or "_" * bool(_RESERVED.fullmatch(part)) + part for part in _parts(path)]
    *folders, name = ["_stdin_"] if path == "-" else parts or ["_up_"]
    if not folders and name.lstrip("_") + suffix == INDEX:
        name = "_" + name
    # The folder a.txt.jsonl must not meet the output of a.txt.
    like_an_output = re.compile(rf"(?s).*({_USUAL_SUFFIXES}|{re.escape(suffix)})_*")
    folders = [_fitted(folder, "_" * bool(like_an_output.fullmatch(folder))) for folder in folders]
    return "/".join([*folders, _fitted(name, suffix)]).replace("\0", "_")


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:32]


def _parts(path: str) -> tuple[str, ...]:
    """A Windows drive or share becomes folders below the root, since its own spelling would lead out of ours."""
    pure = PurePath(path)
    if not pure.anchor.strip("/"):
        return pure.parts
    pure = pure if pure.is_absolute() else PurePath(os.path.abspath(path))
    share = ["UNC"] * pure.drive.startswith("\\")
    return ("/", *share, *re.findall(r"[^\\:?]+", pure.drive), *pure.parts[1:])


def _fitted(name: str, ending: str) -> str:
    if len(os.fsencode(name + ending)) <= _LONGEST:
        return name + ending
    return f"{os.fsencode(name)[:200].decode(errors='ignore')}-{digest(name)}{ending}"
