import json
import subprocess
import sys
from itertools import count, islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cnatar
from cnatar import Document
from cnatar.stages import stage_file

PIECES = [
    *["The ferry is late.", "She sold her boat.", "It is.", "Dr. Venn", "harbour", "and", "42", "(", ")", '"', "?"],
    *[" ", " ", "\n", "\n\n", "- ", "> ", "\xa0", "\u200b", "é", "😀", "[SEP]", "\x1b", "\ufffd", "İ"],
]
texts = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


@given(texts, st.sampled_from(["standard", "published"]), st.integers(0, 30), st.sampled_from([None, "ferry?"]))
@settings(max_examples=120)
def test_properties_of_any_ranking(text, preset, length, query):
    ranking = cnatar.rank(text, preset=preset, encoders="small", language="en", query=query)
    assert sorted(sentence.index for sentence in ranking) == list(range(ranking.sentence_count))
    assert [sentence.rank for sentence in ranking] == list(range(1, len(ranking) + 1))
    assert all(sentence.text == " ".join(text[sentence.start : sentence.end].split()) for sentence in ranking)
    assert sum(sentence.score for sentence in ranking) == pytest.approx(1 if ranking else 0, abs=1e-4)
    assert list(ranking.top(length)) == list(ranking)[:length]
    kept = ranking.within(length)
    assert len(str(kept).split()) <= length
    assert bool(kept) == any(len(sentence.text.split()) <= length for sentence in ranking)


def test_given_sentences_are_never_split_joined_or_dropped(standard):
    sentences = ["One. Two.", "", "and three", "...", "word " * 3000]
    ranking = standard.rank(sentences=sentences).top(9, order="document")
    assert [sentence.text for sentence in ranking] == [sentence.strip() for sentence in sentences]


def test_each_similarity_gives_its_own_topics(standard, article):
    rankings = [standard.but(similarity=name).rank(article) for name in ("sentence", "words", "wmd")]
    assert len({tuple(s.topic for s in ranking.top(999, order="document")) for ranking in rankings}) == 3


def test_t5_scores_pairs_as_the_paper_words_it(standard):
    ranker = standard.but(similarity="pairwise")
    text = "A man is playing a guitar. A man plays the guitar. The harvest failed again."
    analysis = ranker.embed(ranker.parse(Document("", text)))
    assert analysis.pair_scores[0, 1] >= 4 and analysis.pair_scores[0, 2] <= 1
    assert len(ranker.finish(analysis)) == 3


def test_a_list_is_ambiguous(standard):
    with pytest.raises(TypeError, match="sentences="):
        cnatar.rank(["One.", "Two."], preset="standard")
    with pytest.raises(TypeError, match="list"):
        standard.rank_many("One text.")


@pytest.mark.parametrize(
    "options", [{"preset": "best"}, {"beta": 2}, {"colour": 1}, {"device": "tpu"}, {"language": "xx"}]
)
def test_wrong_options(options):
    with pytest.raises(cnatar.UsageError):
        cnatar.Ranker.load(**options)


def test_rank_many_is_lazy_and_ordered(standard):
    rankings = islice(standard.rank_many(f"Ferry {number} is late." for number in count()), 5)
    assert [(r.id, str(r)) for r in rankings] == [(str(number), f"Ferry {number} is late.") for number in range(5)]


def test_a_bad_document_is_raised_or_recorded(standard, tmp_path):
    sources = ["Rain fell.", tmp_path / "absent.txt", "x" * 5_000_001, "Crops grew."]
    results = list(standard.rank_many(sources, errors="record"))
    assert [result.to_dict().get("code") for result in results] == [None, "unreadable", "too-large", None]
    with pytest.raises(cnatar.CnatarError, match="absent"):
        list(standard.rank_many(sources))


def test_the_result_does_not_depend_on_threads_or_neighbours(standard, article):
    alone = cnatar.rank(article, preset="standard", threads=1).to_dict()
    assert list(standard.rank_many(["Rain fell.", article, "Crops grew."]))[1].to_dict() == alone


@pytest.mark.parametrize("format", [1, 2, 3, 4])
def test_a_stage_file_of_each_format_opens(standard, request, format):
    analysis, _ = stage_file.loads((request.path.parent / "stages" / f"format-{format}.jsonl").read_bytes(), "cluster")
    assert (analysis.settings.leaning, analysis.settings.flawed, analysis.settings.coref) == (0.8, 0.8, format == 1)
    assert standard.select(analysis).top(1)
    assert [sentence.text for sentence in standard.finish(analysis).top(2, order="document")] == [
        "Rain fell.",
        "Crops grew.",
    ]


def test_a_stage_file_with_edges_out_of_range_is_refused(standard):
    record = json.loads(
        stage_file.dumps(standard.network(standard.embed(standard.parse(Document("", "Rain fell.")))), "network")
    )
    record["syntactic"]["indices"] = stage_file._text(stage_file._array(record["syntactic"]["indices"]) + 99)
    with pytest.raises(cnatar.DocumentError, match="stage file"):
        stage_file.loads(json.dumps(record))


def test_importing_costs_nothing():
    code = "import sys, cnatar, cnatar.cli; sys.exit(bool({'numpy', 'spacy', 'torch'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
