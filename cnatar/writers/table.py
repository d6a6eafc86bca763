"""A ranking for a person at a terminal."""

import io
import shutil

from rich.console import Console
from rich.table import Table
from rich.text import Text

from cnatar.types.ranking import RankedSentence, Ranking
from cnatar.writers.escapes import visible, visible_lines
from cnatar.writers.units import place

_FILE_WIDTH, _WIDEST = 100, 120


def render(ranking: Ranking, *, with_id: bool, question: str | None, terminal: bool) -> str:
    labels = {
        "from": [" ".join(filter(None, [sentence.source, place(sentence)])) for sentence in ranking],
        "speaker": [sentence.speaker or "" for sentence in ranking],
    }
    labels = {name: values for name, values in labels.items() if any(values)}
    table = Table(box=None, pad_edge=False, header_style="dim")
    table.add_column("rank", justify="right", style="bold", no_wrap=True)
    for name in ("index", "score", "topic"):
        table.add_column(name, justify="right", style="dim", no_wrap=True)
    for name in labels:
        table.add_column(name, style="cyan", overflow="fold", max_width=24 if len(labels) == 1 else 14)
    table.add_column("sentence", overflow="fold")
    for sentence, *own in zip(ranking, *labels.values(), strict=True):
        figures = (str(sentence.rank), str(sentence.index), f"{sentence.score:#.3g}", str(sentence.topic))
        table.add_row(*figures, *(Text(visible(label)) for label in own), _text(sentence))
    width = max(50, min(shutil.get_terminal_size().columns, _WIDEST)) if terminal else _FILE_WIDTH
    console = Console(file=(out := io.StringIO()), width=width, force_terminal=terminal)
    if with_id:
        console.print(Text(visible(ranking.id), "bold underline"), soft_wrap=True)
    if question:
        console.print(Text(f"Question: {visible(question)}", "bold"), soft_wrap=True)
    console.print(table)
    return "".join(line.rstrip() + "\n" for line in out.getvalue().splitlines())


def _text(sentence: RankedSentence) -> Text:
    text = visible_lines(sentence.text) if sentence.kind == "code" else visible(sentence.text)
    return Text.assemble((sentence.marker and visible(sentence.marker) + " ", "cyan"), text)
