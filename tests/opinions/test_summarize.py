import json

import pytest

from cnatar.opinions.summarizer import Summarizer
from cnatar.opinions.text import tidy
from cnatar.opinions.words import content, words

pytestmark = pytest.mark.usefixtures("summarizer")


def records(result):
    return [json.loads(line) for line in result.out.splitlines()]


@pytest.mark.parametrize("method", ["consensus", "quoted", "verbatim"])
def test_every_sentence_is_backed_by_exact_quotations(summarize, kettle, method):
    result = summarize({"kettle": kettle}, "--format", "jsonl", "--method", method)
    (record,) = records(result)
    sentences = record["sentences"]
    assert (result.status, result.err, list(record)) == (0, "", ["id", "summary", "review_count", "sentences"])
    assert 2 <= len(sentences) <= 10 and record["summary"] == " ".join(sentence["text"] for sentence in sentences)
    topics = [sentence["topic"] for sentence in sentences]
    assert topics[0] == 0 and topics == sorted(topics)
    for sentence in sentences:
        counted = ["support", "sentiment"] * (method in ("consensus", "quoted"))
        assert list(sentence) == ["text", "topic", "quoted", *counted, "evidence"]
        assert sentence["text"] == tidy(sentence["text"])
        assert all(source["text"] in kettle[source["review"]] for source in sentence["evidence"])
        evidence = " ".join(source["text"] for source in sentence["evidence"])
        assert content(sentence["text"]) <= content(evidence)
        assert sentence["quoted"] and " ".join(words(sentence["text"])) in " ".join(words(evidence))


@pytest.mark.parametrize("options", [[], ["--no-nucleus"]])
def test_the_papers_method_prints_topic_sentences_depth_first(summarize, kettle, options):
    (record,) = records(summarize({"k": kettle}, "--format", "jsonl", "--method", "paper", *options))
    topics = [sentence["topic"] for sentence in record["sentences"]]
    assert len(topics) >= 2 and topics == sorted(set(topics))
    assert not any(sentence["quoted"] or sentence["evidence"] for sentence in record["sentences"])


def test_sampling_is_seeded_for_each_item(summarize, kettle):
    alone = summarize({"k": kettle}, "--method", "paper").out
    assert summarize({"other": kettle[:3], "k": kettle}, "--method", "paper").out.endswith(alone)
    assert summarize({"k": kettle}, "--method", "paper", "--seed", 1).out != alone


def test_covariances_shrink_from_root_to_leaves(summarizer, kettle):
    sentences = [sentence for review in kettle for sentence in review.split(". ")]
    sizes, levels = summarizer.topics(sentences).posteriors.covariance.logdet(), summarizer.model_file.model.tree.levels
    root, branches, leaves = (sizes[[own == level for own in levels]].mean() for level in range(3))
    assert root > branches > leaves


@pytest.mark.parametrize(
    ("reviews", "summary"),
    [
        (["works great"], "Works great."),
        (["", None, "  ", "Fits well 😀👍"], "Fits well 😀👍"),
        (["Salt &amp; pepper aren&#39;t included.<br />"], "Salt & pepper aren't included."),
        (["Same words here."] * 200, "Same words here."),
        (["Die Batterie hält nicht lange."], "Die Batterie hält nicht lange."),
        (["电池很好。"], "电池很好。"),
        (["It is.", "it is"], "It is."),
        (["\x1b[31mRed \ud83d alert."], "[31mRed \ufffd alert."),
    ],
)
def test_odd_reviews(summarize, reviews, summary):
    result = summarize({"x": reviews}, "--format", "jsonl")
    assert (result.status, records(result)[0]["summary"], result.err) == (0, summary, "")


def test_a_sentence_and_its_own_clause_are_not_both_printed(summarizer):
    assert summarizer.summarize(["It boils fast.", "I was worried, but it is very quiet."]).text.count("quiet") == 1


def test_an_item_without_words_fails_alone(summarize):
    result = summarize({"a": ["", "👍"], "b": [], "c": ["Good value."]}, "--format", "json")
    assert [record.get("code") for record in json.loads(result.out)] == ["empty", "empty", None]
    assert (result.status, result.err.splitlines()[0]) == (1, "cnatar: a: no review has any words")


def test_a_missing_column_or_file_is_one_line(cli, write, tmp_path):
    for path in (write("r.csv", "item,stars\na,5\n"), tmp_path / "absent.csv"):
        result = cli("opinions", "summarize", path)
        assert (result.status, result.out, result.err.count("\n")) == (1, "", 1) and path.name in result.err


def test_hundreds_of_reviews_give_what_most_of_them_say(summarizer, kettle):
    reviews = [f"Order {number} came on a Tuesday." for number in range(5)] + kettle * 40
    text = summarizer.summarize(reviews).text
    assert "kettle" in text and "Tuesday" not in text


def test_the_tree_indents_by_level_and_names_the_reviews(cli, write, kettle):
    lines = cli(
        "opinions", "summarize", write("r.txt", "\n".join(kettle)), "--tree", "--method", "verbatim"
    ).out.splitlines()
    assert lines[0].startswith("1  ") and lines[1].startswith("  1.")
    for line in lines:
        _, text, place = line.strip().split("  ")
        assert text in kettle[int(place.removeprefix("[review ").removesuffix("]"))]


def test_the_input_is_never_overwritten(cli, write):
    path = write("r.txt", "Good.")
    assert cli("opinions", "summarize", path, "-o", path).status == 2 and path.read_text() == "Good."


def test_quoting_needs_no_download(summarize, kettle, tmp_path, monkeypatch):
    monkeypatch.setenv("CNATAR_CACHE", str(tmp_path))
    assert summarize({"k": kettle}, "--offline", "--method", "verbatim").status == 0
    refused = summarize({"k": kettle}, "--offline")
    assert refused.status == 3 and "--method verbatim" in refused.err


def test_a_string_is_not_a_list_of_reviews():
    with pytest.raises(TypeError):
        Summarizer.load().summarize("Good.")
