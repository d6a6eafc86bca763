"""A long run's progress as lines, which suit a log file as well as a terminal."""

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from statistics import fmean

SECONDS = 30


def reports(steps: Iterable[dict[str, float]], done: int, total: int) -> Iterator[str]:
    """Run `steps`; after the first, the last and every half minute, yield the mean losses since the last line."""
    if done:
        yield f"resuming after step {done:,}"
    losses: defaultdict[str, list[float]] = defaultdict(list)
    since, reported = time.monotonic(), done
    for step, figures in enumerate(steps, done + 1):
        for name, value in figures.items():
            losses[name].append(value)
        elapsed = time.monotonic() - since
        if elapsed >= SECONDS or step in (done + 1, total):
            means = ", ".join(f"{name} {fmean(values):.2f}" for name, values in losses.items())
            left = elapsed / (step - reported) * (total - step) / 60
            yield f"step {step:,} of {total:,}: {means}" + (f"; {left:.0f} min left" if elapsed >= SECONDS else "")
            losses.clear()
            since, reported = time.monotonic(), step
