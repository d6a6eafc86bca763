"""A report as text for people: a table for each length, with a row for each system."""

from collections.abc import Iterable, Iterator, Sequence

from cnatar.evaluation.report import Report, Result
from cnatar.writers.escapes import visible

TITLES = {
    "rouge1": "ROUGE-1",
    "rouge2": "ROUGE-2",
    "rougeL": "ROUGE-L",
    "bleu1": "BLEU-1",
    "bleu2": "BLEU-2",
    "utility": "Utility",
    "words": "Words",
}
_NAMED = 10


def table(report: Report) -> str:
    results = report.results()
    lines = [f"{report.dataset}: {len(report.documents):,} scored, {len(report.skipped):,} skipped", *report.notes]
    for length in dict.fromkeys(result.length for result in results):
        lines += ["", *_aligned(list(_rows([result for result in results if result.length == length], report)))]
    lines += ["", "± is half the width of the 95% interval. Δ and p compare the first measure, by a paired bootstrap."]
    lines += [f"Skipped {skipped.id}: {skipped.reason}" for skipped in report.skipped[:_NAMED]]
    if len(report.skipped) > _NAMED:
        lines.append(f"Skipped {len(report.skipped) - _NAMED:,} more; --format json names them all.")
    lines.append(f"Signature: {report.signature}")
    return "".join(visible(line) + "\n" for line in lines)


def _rows(results: Sequence[Result], report: Report) -> Iterator[list[str]]:
    measures = list(dict.fromkeys(result.measure for result in results))
    cells = {(result.system, result.measure): result for result in results}
    yield [results[0].length, *(TITLES.get(measure, measure) for measure in measures), "Δ", "p", "against"]
    for system in dict.fromkeys(result.system for result in results):
        row = [system, *(_mean(cells.get((system, measure))) for measure in measures)]
        first = cells.get((system, measures[0]))
        if first and first.delta is not None:
            row += [f"{first.delta:+.1f}", p_value(first.p), report.baselines[system]]
        yield row


def p_value(p: float | None) -> str:
    return "-" if p is None else "<0.001" if p < 0.001 else f"{p:.3f}"


def _mean(result: Result | None) -> str:
    if result is None:
        return "-"
    if result.measure == "words":
        return f"{result.value:.0f}"
    return f"{result.value:.1f} {f'±{(result.high - result.low) / 2:.1f}':<5}"


def _aligned(rows: Sequence[Sequence[str]]) -> Iterable[str]:
    widths = [max(len(row[column]) for row in rows if column < len(row)) for column in range(len(rows[0]))]
    for row in rows:
        sides = ["<", *">" * (len(widths) - 2), "<"]
        yield "  ".join(f"{cell:{side}{width}}" for cell, side, width in zip(row, sides, widths, strict=False)).rstrip()
