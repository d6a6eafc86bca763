"""What reStructuredText and MyST share: Sphinx's directives and roles, to which any project may add its own."""

import re

UNSEEN = ("toctree", "index", "contents", "include", "meta", "raw", "image", "autosummary", "highlight", "bibliography")
_CODE = re.compile(
    r".*code.*|(literal|test|ipython|jupyter|doctest|plot|production|eval-).*|math|mermaid|graphviz|uml|csv-table"
    r"|r|python|julia|bash|sh|sql|ojs|dot"  # The chunks of R Markdown and Quarto.
)
_SILENT = re.compile(
    r"figure|only|ifconfig|container|grid|tab-set|(current)?module|.*class|auto.*|version.*|deprecated"
)


def holds_prose(name: str) -> bool:
    """One that is unknown is taken to, so that no sentence is lost."""
    return name not in UNSEEN and not _CODE.fullmatch(name)


def shows_argument(name: str) -> bool:
    """Whether what follows the name is words to read, such as a title, and not a path or an option."""
    return not _SILENT.fullmatch(name.rpartition(":")[2])


def role_text(content: str) -> str:
    """What is shown of "the guide <setup>" or "~package.function"."""
    if content.endswith(">") and (shown := content.rpartition("<")[0]).endswith((" ", "\n")):
        return shown.rstrip()
    return content.rpartition(".")[2] if re.fullmatch(r"~[\w.]+(\(\))?", content) else content.removeprefix("!")
