"""What `--query` keeps: `python benchmarks/questions.py DATA [--half even|odd|all] [--preset NAME] [--set NAME]...`."""

import json
import random
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import click
from quality import HALVES
from timing import table

from cnatar import Ranker
from cnatar.evaluation import baselines, datasets, retrieval
from cnatar.evaluation.cache import Cache
from cnatar.evaluation.case import Case
from cnatar.evaluation.examples import Question
from cnatar.tokens import token_counter
from cnatar.types.ranking import Length

ENGLISH = {"wikipedia": 100, "passages": 100, "papers": 300, "trials": 100, "contracts": 500, "meetings": 800}
BUDGETS = ENGLISH | {"german": 50, "chinese": 80, "stories": 200}


def examples(data, name, half):
    if name != "stories":
        return datasets.load(str(data / "asking" / f"{name}.jsonl")).examples[HALVES[half]]
    asked = defaultdict(list)
    for row in map(json.loads, (data / "questions.jsonl").read_text("utf-8").splitlines()):
        asked[row["story"]].append(Question(row["query"], references=tuple(row["references"])))
    stories = datasets.load(str(data / "ranking" / "stories.jsonl")).examples[HALVES[half]]
    return [replace(story, questions=tuple(asked[story.id])) for story in stories]


def measures(case, ranker, budget, foreign):
    """One question's figures. `foreign` is a question of another set."""

    def score(summarize, words):
        scores = case.score(summarize(Length(words=words)), Length(words=words))
        return scores.get("evidence", scores.get("rouge1"))

    ranking, name = case.ranking(ranker), ranker.settings.preset
    yield "`lead`", score(baselines.lead(case), budget)
    yield "`bm25`", score(retrieval.bm25(case), budget)
    if name != "fast":
        yield "`cosine`", score(retrieval.cosine(case, ranker), budget)
    yield f"`{name}`", score(case.of_ranking(ranking), budget)
    yield f"`{name}` in half the words", score(case.of_ranking(ranking), budget // 2)
    yield "% of `--tokens` used", 100 * token_counter()(str(ranking.within(tokens=budget))) / budget
    yield "% of its own questions unmatched", 100 * (not ranking.matched)
    if foreign:
        case.question = foreign
        yield "% of other sets' unmatched", 100 * (not case.ranking(ranker).matched)


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--half", type=click.Choice(list(HALVES)), default="odd")
@click.option("--preset", default="standard")
@click.option("--set", "names", multiple=True, type=click.Choice(list(BUDGETS)), default=list(BUDGETS))
@click.option("--threads", type=click.IntRange(1))
def main(data, half, preset, names, threads):
    """The share of the evidence that is kept, or ROUGE-1 for the stories. A half is as in quality.py."""
    ranker, figures = Ranker.load(preset, threads=threads), defaultdict(lambda: defaultdict(list))
    pools = {name: [q for example in examples(data, name, half) for q in example.questions] for name in ENGLISH}
    for name in names:
        chance, others = random.Random(0), [pool for other, pool in pools.items() if other != name]
        for example in examples(data, name, half):
            case = Case(example, ranker, Cache())
            for case.question in example.questions:
                foreign = chance.choice(chance.choice(others)) if name in ENGLISH else None
                for row, value in measures(case, ranker, BUDGETS[name], foreign):
                    figures[row][name].append(float(value))
        click.echo(f"{name}: {len(figures['`lead`'][name])} questions", err=True)
    means = {row: {name: fmean(values) for name, values in sets.items()} for row, sets in figures.items()}
    if english := [name for name in names if name in ENGLISH]:
        rows = [[row, *(own[name] for name in english), fmean(own[n] for n in english)] for row, own in means.items()]
        table(["", *english, "mean"], rows, ".1f")
    if rest := [name for name in names if name not in ENGLISH]:
        table(["", *rest], [[row, *map(own.get, rest)] for row, own in means.items() if rest[0] in own], ".1f")


if __name__ == "__main__":
    main()
