"""A scorecard as text for people: a table for each length, with a row for each system."""

from collections.abc import Iterator, Sequence

from tabulate import tabulate

from cnatar.evaluation.scorecard import Result, Scorecard
from cnatar.writers.escapes import visible

TITLES = {
    "evidence": "Evidence",
    "marks": "Marks",
    "rouge1": "ROUGE-1",
    "rouge2": "ROUGE-2",
    "rougeL": "ROUGE-L",
    "bleu1": "BLEU-1",
    "bleu2": "BLEU-2",
    "utility": "Utility",
    "words": "Words",
}
_NAMED = 10


def table(card: Scorecard) -> str:
    results = card.results()
    asked = f" on {sum(card.questions):,} questions" if card.questions else ""
    lines = [f"{card.dataset}: {len(card.documents):,} scored{asked}, {len(card.skipped):,} skipped", *card.notes]
    for length in dict.fromkeys(result.length for result in results):
        rows = list(_rows([result for result in results if result.length == length], card))
        sides = ["left", *["right"] * (len(rows[0]) - 2), "left"]
        aligned = tabulate(rows, tablefmt="plain", colalign=sides, disable_numparse=True, preserve_whitespace=True)
        lines += ["", *aligned.splitlines()]
    lines += ["", "± is half the width of the 95% interval. Δ and p compare the first measure, by a paired bootstrap."]
    lines += [f"Skipped {skipped.id}: {skipped.reason}" for skipped in card.skipped[:_NAMED]]
    if len(card.skipped) > _NAMED:
        lines.append(f"Skipped {len(card.skipped) - _NAMED:,} more; --format json names them all.")
    lines.append(f"Signature: {card.signature}")
    return "".join(visible(line) + "\n" for line in lines)


def _rows(results: Sequence[Result], card: Scorecard) -> Iterator[list[str]]:
    measures = list(dict.fromkeys(result.measure for result in results))
    cells = {(result.system, result.measure): result for result in results}
    yield [results[0].length, *(TITLES.get(measure, measure) for measure in measures), "Δ", "p", "against"]
    for system in dict.fromkeys(result.system for result in results):
        row = [visible(system), *(_mean(cells.get((system, measure))) for measure in measures)]
        first = cells.get((system, measures[0]))
        if first and first.delta is not None:
            row += [f"{first.delta:+.1f}", p_value(first.p), card.baselines[system]]
        yield row


def p_value(p: float | None) -> str:
    return "-" if p is None else "<0.001" if p < 0.001 else f"{p:.3f}"


def _mean(result: Result | None) -> str:
    if result is None:
        return "-"
    if result.measure == "words":
        return f"{result.value:.0f}"
    return f"{result.value:.1f} {f'±{(result.high - result.low) / 2:.1f}':<5}"
