"""A ranking for a person at a terminal."""

import io
import shutil

from rich.console import Console
from rich.table import Table
from rich.text import Text

from cnatar.types.ranking import RankedSentence, Ranking
from cnatar.writers.escapes import visible

_FILE_WIDTH, _WIDEST = 100, 120


def render(ranking: Ranking, *, with_id: bool, terminal: bool) -> str:
    places = [_place(sentence) for sentence in ranking]
    table = Table(box=None, pad_edge=False, header_style="dim")
    table.add_column("rank", justify="right", style="bold", no_wrap=True)
    for name in ("index", "score", "topic"):
        table.add_column(name, justify="right", style="dim", no_wrap=True)
    if any(places):
        table.add_column("from", style="cyan", overflow="fold", max_width=24)
    table.add_column("sentence", overflow="fold")
    for sentence, place in zip(ranking, places, strict=True):
        figures = (str(sentence.rank), str(sentence.index), f"{sentence.score:#.3g}", str(sentence.topic))
        table.add_row(*figures, *([Text(place)] if any(places) else []), Text(visible(sentence.text)))
    width = max(50, min(shutil.get_terminal_size().columns, _WIDEST)) if terminal else _FILE_WIDTH
    console = Console(file=(out := io.StringIO()), width=width, force_terminal=terminal)
    if with_id:
        console.print(Text(visible(ranking.id), "bold underline"), soft_wrap=True)
    console.print(table)
    return "".join(line.rstrip() + "\n" for line in out.getvalue().splitlines())


def _place(sentence: RankedSentence) -> str:
    parts = [visible(sentence.source)] if sentence.source else []
    if sentence.page is not None:
        parts.append(f"p. {sentence.page}")
    if sentence.time is not None:
        minutes, seconds = divmod(int(sentence.time), 60)
        parts.append(f"{minutes // 60}:{minutes % 60:02}:{seconds:02}")
    return " ".join(parts)
