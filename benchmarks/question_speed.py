"""A further question's time, and ten retrieved passages' beside the peers: `python question_speed.py DATA`.

It needs `pip install sentence-transformers llmlingua`.
"""

import re
from pathlib import Path
from statistics import fmean, median

import click
from questions import ENGLISH, examples
from timing import processor, seconds, table

from cnatar import Ranker, store
from cnatar.evaluation.examples import best_first, cut
from cnatar.evaluation.measures import Characters
from cnatar.integrations.passages import Compressor
from cnatar.toolkit import RESCORERS
from cnatar.types.ranking import Length

LLMLINGUA = "microsoft/llmlingua-2-bert-base-multilingual-cased-meetingbank"
LONG, WORDS = 10_000, ENGLISH["passages"]


def further_questions(data, ranker):
    """The first question's time includes reading and encoding the document."""
    firsts, others = [], []
    long = [e for name in ("contracts", "meetings") for e in examples(data, name, "all")]
    for example in [e for e in long if len(e.document.text.split()) > LONG and len(e.questions) > 1][::4]:
        text = "".join(re.findall(r"\s*\S+", example.document.text)[:LONG])
        reading, document = seconds(ranker.prepare, text)
        first, *rest = (seconds(answer, document, question.query)[0] for question in example.questions)
        firsts.append(reading + first)
        others += rest
    row = [len(firsts), median(firsts), median(others), median(others) / median(firsts)]
    table([f"Documents of {LONG:,} words", "First question, s", "A further one, s", "Share"], [row])


def answer(document, query):
    return document.rank(query=query).within(500)


def systems(ranker):
    """Each takes passages, their sentences and a question, and gives the (passage, start, end) that it keeps."""
    from llmlingua import PromptCompressor
    from sentence_transformers import CrossEncoder

    compressor = Compressor(words=WORDS)
    cross_encoder = CrossEncoder(str(store.hub_folder(RESCORERS[0])), device="cpu")
    llmlingua = PromptCompressor(LLMLINGUA, "cpu", {"trust_remote_code": False}, use_llmlingua2=True)

    def compressed(passages, _, query):
        return [(e.place, *span) for e in compressor.extracts(passages, query) for span in e.metadata["cnatar_spans"]]

    def merged(passages, _, query):
        return [(s.document, s.start, s.end) for s in ranker.rank_merged(passages, query=query).within(WORDS)]

    def rescored(_, sentences, query):
        texts = [s.text for s in sentences]
        order = best_first(cross_encoder.predict([(query, text) for text in texts]))
        return [
            (s.document, s.start, s.end) for s in map(sentences.__getitem__, cut(order, texts, Length(words=WORDS)))
        ]

    def pruned(passages, *_):  # As one text, or it pads each passage to 512 tokens.
        llmlingua.compress_prompt("\n\n".join(passages), rate=WORDS / len(" ".join(passages).split()))

    return {"The compressor": compressed, "`rank_merged`": merged, "Cross-encoder": rescored, "LLMLingua-2": pruned}


def retrieved_passages(data, ranker, limit):
    """The systems take turns on each question. The cross-encoder is given its sentences, and is not timed for them."""
    contenders = systems(ranker)
    times, evidence = {name: [] for name in contenders}, {name: [] for name in contenders}
    for example in [examples(data, "passages", "even")[0], *examples(data, "passages", "odd")[:limit]]:
        text, question = example.document.text, example.questions[0]
        passages = text.split("\n\n")
        starts = [sum(len(passage) + 2 for passage in passages[:place]) for place in range(len(passages))]
        sentences = ranker.prepare_merged(passages).analysis.sentences
        for name, system in contenders.items():
            taken, kept = seconds(system, passages, sentences, question.query)
            times[name].append(taken)
            if kept is not None:
                spans = [(starts[place] + start, starts[place] + end) for place, start, end in kept]
                evidence[name].append(Characters(text).recall(spans, question.evidence))
    ours = fmean(times["The compressor"][1:])  # The first question warms them up.
    rows = [
        [name, 1000 * fmean(own[1:]), ours / fmean(own[1:]), fmean(evidence[name][1:]) if evidence[name] else ""]
        for name, own in times.items()
    ]
    table(["Ten passages", "ms", "The compressor's share of that", f"Evidence in {WORDS} words"], rows, ".2f")


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--limit", type=click.IntRange(1), help="The first N questions on retrieved passages.")
def main(data, limit):
    click.echo(processor())
    ranker = Ranker.load(device="cpu")
    ranker.rank("The models load now.", query="When?")
    further_questions(data, ranker)
    retrieved_passages(data, ranker, limit)


if __name__ == "__main__":
    main()
