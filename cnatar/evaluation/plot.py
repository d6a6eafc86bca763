"""Score against length: a panel for each measure, and a line for each system."""

import math
from pathlib import Path

from cnatar.errors import SetupError, UsageError
from cnatar.evaluation.scorecard import Scorecard
from cnatar.evaluation.table import TITLES
from cnatar.system.files import atomic

FORMATS = (".png", ".svg", ".pdf")


def check(path: Path) -> None:
    """Fail before the evaluation rather than after it."""
    if path.suffix.lower() not in FORMATS:
        raise UsageError(f"{path}: a plot's name ends in one of {', '.join(FORMATS)}")
    try:
        import matplotlib  # noqa: F401
    except ImportError as error:
        raise SetupError("--plot needs matplotlib; run: pip install 'cnatar[plot]'") from error


def save(card: Scorecard, path: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    results = card.results()
    words = {result.system: result.value for result in results if result.measure == "words"}
    results = [result for result in results if result.measure != "words"]
    systems, lengths, measures = (
        list(dict.fromkeys(getattr(result, name) for result in results)) for name in ("system", "length", "measure")
    )
    several = len(lengths) > 1  # At one length, the systems still differ in words.
    label = "% of the sentences" if lengths[0].endswith("%") else "Budget, in words"
    label = label if several else f"Words in a summary, at {lengths[0]}"
    columns = min(len(measures), 3)
    with rc_context({"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False}):
        figure = Figure(figsize=(13, 8), layout="constrained")
        lines = {}
        for number, measure in enumerate(measures, 1):
            axes = figure.add_subplot(
                math.ceil(len(measures) / columns), columns, number, title=TITLES.get(measure, measure), xlabel=label
            )
            for place, system in enumerate(systems):
                points = [result for result in results if (result.system, result.measure) == (system, measure)]
                x = [float(point.length.rstrip("% words")) if several else words[system] for point in points]
                colour, style = f"C{place % 10}", ("o-", "s--", "^:")[place // 10 % 3]
                [lines[system]] = axes.plot(x, [point.value for point in points], style, color=colour, markersize=4)
                axes.vlines(x, [point.low for point in points], [point.high for point in points], colour, alpha=0.35)
            axes.grid(alpha=0.2)
        figure.legend(lines.values(), lines.keys(), loc="outside right upper", frameon=False)
        figure.suptitle("\n".join([f"{card.dataset}: {len(card.documents):,} scored", *card.notes]))
        with atomic(path) as partial:
            figure.savefig(partial, format=path.suffix[1:].lower())
