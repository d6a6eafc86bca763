"""Print the quality tables, in Markdown, for the sets in a folder.

python benchmarks/quality.py DATA [--system NAME]... [--set NAME]... [--half even|odd|all]... [--ablations]
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import click
import numpy as np

from cnatar.cli import options
from cnatar.errors import CnatarError
from cnatar.evaluation import bootstrap, datasets, run
from cnatar.evaluation.examples import label
from cnatar.evaluation.scorecard import Key, Scorecard
from cnatar.evaluation.systems import Systems
from cnatar.evaluation.table import p_value
from cnatar.settings import PRESETS, Settings
from cnatar.types.ranking import Length

# Each set's length in sentences, and its budget of words.
SETS = {
    "news-cnn": (3, 75),
    "news-dailymail": (3, 75),
    "mixed": (3, 75),
    "email": (8, 200),
    "papers-short": (3, 75),
    "papers-full": (6, 150),
    "stories": (20, 400),
}
MEAD = "mead-sample"
FIFTH = Length(percent=20)
SYSTEMS = ("lead", "random", "textrank", "lexrank", "published", "fast", "standard", "oracle")
HALVES = {"even": slice(0, None, 2), "odd": slice(1, None, 2), "all": slice(None)}


@dataclass(frozen=True)
class Column:
    """One measure at one length of one set."""

    report: Scorecard
    length: Length
    measure: str

    def values(self, system: str) -> np.ndarray:
        return np.array(self.report.values(Key(system, label(self.length), self.measure)))

    def mean(self, system: str) -> float:
        values = self.values(system)
        return math.nan if np.isnan(values).all() else float(np.nanmean(values))


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--system", "names", multiple=True, default=SYSTEMS, show_default=True)
@click.option("--set", "sets", multiple=True, type=click.Choice([*SETS, MEAD]), help="[default: all]")
@click.option("--half", "halves", multiple=True, type=click.Choice(list(HALVES)), default=["all"], help="Repeatable.")
@click.option("--ablations", is_flag=True, help="Add the ablations of each preset among the systems.")
@click.option("--limit", type=click.IntRange(1), help="The first N documents of each set.")
@options.preset
@options.method
@options.runtime
def main(data, names, sets, halves, ablations, limit, preset, **values):
    """Score systems on the sets in DATA. A half is the documents at even or odd places of each file, from 0."""
    factory = Systems(preset, options.take(Settings, values), options.take_runtime(values))
    systems = factory.named(names)
    varied = [factory.ablations(name) for name in names if ablations and name in PRESETS]
    everything = {system.name: system for group in [systems, *varied] for system in group}.values()
    reports, places = {}, {}
    for name in sets or [*SETS, MEAD]:
        click.echo(f"{name} ...", err=True)
        if name == MEAD:
            dataset, lengths = datasets.load("summbank", data / MEAD, limit=limit), [FIFTH]
        else:
            dataset = datasets.load(str(data / f"{name}.jsonl"), limit=limit)
            lengths = [*set_lengths(name), *([FIFTH] if dataset.judges else [])]
        places[name] = [example.id for example in dataset.examples]
        wanted = {place for half in halves for place in range(len(dataset.examples))[HALVES[half]]}
        dataset = replace(dataset, examples=[dataset.examples[place] for place in sorted(wanted)])
        judges = replace(factory, judges=dataset.judges).named(["judges"] if dataset.judges > 1 else [])
        reports[name] = run.evaluate(dataset, [*everything, *judges], factory.ranker(), lengths=lengths)
        for skipped in reports[name].skipped:
            click.echo(f"{name}: skipped {skipped.id}: {skipped.reason}", err=True)

    for half in halves:
        part = {name: only(report, places[name][HALVES[half]]) for name, report in reports.items()}
        counts = ", ".join(f"{name} {len(report.documents)}" for name, report in part.items())
        click.echo(f"## {half.title()} documents\n\n{counts}.\n")
        click.echo("\n".join(tables(part, [system.name for system in systems])))
        for group in varied:
            click.echo("\n".join(ablation_table(part, [system.name for system in group])))
    click.echo("\n".join(f"<!-- {name}: {report.signature} -->" for name, report in reports.items()))


def set_lengths(name: str) -> tuple[Length, Length]:
    sentences, words = SETS[name]
    return Length(sentences=sentences), Length(words=words)


def only(report: Scorecard, ids: Sequence[str]) -> Scorecard:
    return replace(report, documents=[(id, scores) for id, scores in report.documents if id in ids])


def columns(reports: dict[str, Scorecard], measure: str, budget: bool = False) -> dict[str, Column]:
    return {name: Column(reports[name], set_lengths(name)[budget], measure) for name in SETS if name in reports}


def utilities(reports: dict[str, Scorecard]) -> dict[str, Column]:
    every = {name: Column(report, FIFTH, "utility") for name, report in reports.items()}
    return {name: c for name, c in every.items() if any(key.measure == "utility" for key in c.report.scored())}


def tables(reports: dict[str, Scorecard], systems: Sequence[str]) -> Iterator[str]:
    for title, shown, rows in [
        ("ROUGE-1 at each set's length", columns(reports, "rouge1"), systems),
        ("ROUGE-2 at each set's length", columns(reports, "rouge2"), systems),
        ("ROUGE-1 at each set's budget of words", columns(reports, "rouge1", budget=True), systems),
        ("ROUGE-2 at each set's budget of words", columns(reports, "rouge2", budget=True), systems),
        ("Relative utility at 20%", utilities(reports), [*systems, "judges"]),
        ("Words in a summary, at each set's length", columns(reports, "words"), systems),
    ]:
        if shown:
            means = {system: [column.mean(system) for column in shown.values()] for system in rows}
            body = [[system, *map(cell, [*row, np.mean(row)])] for system, row in means.items()]
            yield from markdown(title, ["", *shown, "mean"], body)


def ablation_table(reports: dict[str, Scorecard], systems: Sequence[str]) -> Iterator[str]:
    """Means over the sets. The paired test weighs each set alike too, so that it tests the difference shown."""
    whole = systems[0]
    groups = {
        "ROUGE-1": columns(reports, "rouge1"),
        "ROUGE-2": columns(reports, "rouge2"),
        "ROUGE-1, budget": columns(reports, "rouge1", budget=True),
        "Utility": utilities(reports),
    }
    groups = {title: [c for name, c in group.items() if name != MEAD] for title, group in groups.items()}
    groups = {title: group for title, group in groups.items() if group}
    body = []
    for system in systems:
        row = [system]
        for group in groups.values():
            differences = [column.values(system) - column.values(whole) for column in group]
            total = sum(map(len, differences))
            weighted = np.concatenate([part * total / (len(group) * max(len(part), 1)) for part in differences])
            delta, p = bootstrap.paired(weighted, 0)
            difference = "" if system == whole or delta is None else f"{delta:+.2f} ({p_value(p)})"
            row += [cell(np.mean([column.mean(system) for column in group])), difference]
        body.append(row)
    header = ["", *(text for title in groups for text in (title, "Δ (p)"))]
    yield from markdown(f"Ablations of `{whole}`", header, body)


def cell(value: float) -> str:
    return "" if math.isnan(value) else f"{value:.1f}"


def markdown(title: str, header: Sequence[str], body: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(header, *body, strict=True)]
    yield f"### {title}\n"
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    for name, *cells in [header, rule, *body]:
        yield f"| {' | '.join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])} |"
    yield ""


if __name__ == "__main__":
    try:
        main()
    except CnatarError as error:
        raise SystemExit(str(error)) from None
