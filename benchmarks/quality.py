"""Print the quality tables, in Markdown.

python benchmarks/quality.py DATA [--system NAME]... [--set NAME]... [--half even|odd|all]... [--ablations]
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import click
import numpy as np
from timing import table

from cnatar.errors import CnatarError
from cnatar.evaluation import bootstrap, datasets, run
from cnatar.evaluation.examples import label
from cnatar.evaluation.scorecard import Key, Scorecard
from cnatar.evaluation.systems import Systems
from cnatar.evaluation.table import p_value
from cnatar.settings import PRESETS, Runtime
from cnatar.types.ranking import Length

# Each folder's sets, with the length at which they are scored.
FOLDERS = {
    "ranking": {
        name: Length(sentences=count)
        for name, count in {
            "news-cnn": 3,
            "news-dailymail": 3,
            "mixed": 3,
            "email": 8,
            "papers-short": 3,
            "papers-full": 6,
            "stories": 20,
        }.items()
    },
    "working": {
        name: Length(words=count)
        for name, count in {"meetings": 110, "calls": 300, "trials": 270, "bills": 150, "appeals": 220}.items()
    },
    "languages": {
        name: Length(words=count)
        for name, count in {"german": 150, "french-news": 45, "french-debates": 500, "chinese-meetings": 340}.items()
    },
}
SETS = {name: folder for folder, sets in FOLDERS.items() for name in sets}
FIFTH = Length(percent=20)
HALVES = {"even": slice(0, None, 2), "odd": slice(1, None, 2), "all": slice(None)}


@dataclass(frozen=True)
class Column:
    """One measure at one length of one set."""

    card: Scorecard
    length: Length
    measure: str

    def values(self, system: str) -> np.ndarray:
        return np.array(self.card.values(Key(system, label(self.length), self.measure)))

    def mean(self, system: str) -> float:
        values = self.values(system)
        return math.nan if np.isnan(values).all() else float(np.nanmean(values))


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--system", "names", multiple=True, default=("lead", "lexrank", "fast", "standard"), show_default=True)
@click.option("--set", "sets", multiple=True, type=click.Choice([*FOLDERS, *SETS]), help="[default: all]")
@click.option("--half", "halves", multiple=True, type=click.Choice(list(HALVES)), default=["odd"], help="Repeatable.")
@click.option("--ablations", is_flag=True, help="Add the ablations of each preset among the systems.")
@click.option("--limit", type=click.IntRange(1), help="The first N documents of each set.")
@click.option("--threads", type=click.IntRange(1))
def main(data, names, sets, halves, ablations, limit, threads):
    """Score systems on the sets in DATA's folders. A half is the documents at even or odd places of a file, from 0."""
    factory = Systems("standard", {}, Runtime(threads=threads))
    systems = factory.named(names)
    varied = [factory.ablations(name) for name in names if ablations and name in PRESETS]
    everything = list({system.name: system for group in [systems, *varied] for system in group}.values())
    cards, ids = {}, {}
    for name, folder in SETS.items():
        if sets and not {name, folder} & {*sets}:
            continue
        click.echo(f"{name} ...", err=True)
        dataset = datasets.load(str(data / folder / f"{name}.jsonl"), limit=limit)
        ids[name] = [example.id for example in dataset.examples]
        wanted = {id for half in halves for id in ids[name][HALVES[half]]}
        dataset = replace(dataset, examples=[example for example in dataset.examples if example.id in wanted])
        lengths = [FOLDERS[folder][name], *([FIFTH] if dataset.judges else [])]
        cards[name] = run.evaluate(dataset, everything, factory.ranker(), lengths=lengths)
        for skipped in cards[name].skipped:
            click.echo(f"{name}: skipped {skipped.id}: {skipped.reason}", err=True)

    for half in halves:
        part = {name: only(card, ids[name][HALVES[half]]) for name, card in cards.items()}
        click.echo(f"## {half.title()}: {', '.join(f'{name} {len(card.documents)}' for name, card in part.items())}\n")
        groups = columns(part)
        for title, group in groups.items():
            means = {system.name: [column.mean(system.name) for column in group.values()] for system in systems}
            table([title, *group, "mean"], [[f"`{name}`", *row, np.mean(row)] for name, row in means.items()], ".1f")
        for whole, *variants in varied:
            rows = [
                [f"`{v.name}`", *(change(g.values(), v.name, whole.name) for g in groups.values())] for v in variants
            ]
            table(["", *groups], rows)


def only(card: Scorecard, ids: Sequence[str]) -> Scorecard:
    return replace(card, documents=[(id, scores) for id, scores in card.documents if id in ids])


def columns(cards: dict[str, Scorecard]) -> dict[str, dict[str, Column]]:
    """ROUGE-1, or the F1 of characters where people marked sentences. The ranking sets have two more measures."""
    has = {name: {key.measure for key in card.scored()} for name, card in cards.items()}
    groups = {
        folder: {
            name: Column(cards[name], length, "marks" if "marks" in has[name] else "rouge1")
            for name, length in sets.items()
            if name in cards
        }
        for folder, sets in FOLDERS.items()
    }
    ranking = groups["ranking"]
    groups["ROUGE-2"] = {name: replace(column, measure="rouge2") for name, column in ranking.items()}
    groups["utility"] = {name: Column(cards[name], FIFTH, "utility") for name in ranking if "utility" in has[name]}
    return {title: group for title, group in groups.items() if group}


def change(group: Sequence[Column], system: str, whole: str) -> str:
    """Of the mean over the sets. The paired test weighs each set alike too, so that it tests the difference shown."""
    differences = [column.values(system) - column.values(whole) for column in group]
    total = sum(map(len, differences))
    weighted = np.concatenate([part * total / (len(group) * max(len(part), 1)) for part in differences])
    delta, p = bootstrap.paired(weighted, 0)
    return "" if delta is None else f"{delta:+.1f} ({p_value(p)})"


if __name__ == "__main__":
    try:
        main()
    except CnatarError as error:
        raise SystemExit(str(error)) from None
