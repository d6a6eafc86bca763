from itertools import combinations
from statistics import fmean

from hypothesis import given
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer

from cnatar.opinions.selection import extractor
from cnatar.opinions.selection.consensus import READ, Consensus
from cnatar.opinions.text import passages

sentences = st.lists(st.sampled_from("abcdefghijkl"), min_size=1, max_size=6).map(" ".join)


@given(st.lists(sentences, min_size=1, max_size=4), st.lists(sentences, min_size=1, max_size=3))
def test_the_extractor_is_at_least_as_good_as_any_set_with_no_overlap(candidates, reviews):
    scorer = RougeScorer(["rouge1"])

    def score(chosen):
        summary = " ".join(candidates[number] for number in chosen)
        return fmean(scorer.score(review, summary)["rouge1"].fmeasure for review in reviews)

    sets = [chosen for size in range(1, 5) for chosen in combinations(range(len(candidates)), size)]
    words = [set(candidate.split()) for candidate in candidates]
    allowed = [chosen for chosen in sets if all(not words[a] & words[b] for a, b in combinations(chosen, 2))]
    assert score(extractor.by_rouge1(candidates, reviews)) >= max(map(score, allowed)) - 1e-6


def test_a_redundant_sentence_is_left_out_although_it_would_score():
    assert len(extractor.by_rouge1(["a b c d", "a b c e"], ["a a b b c c d e"])) == 1
    assert extractor.by_rouge1(["a b c d", "a b f e"], ["a a b b c d e f"]) == [0, 1]


def test_at_most_six_sentences_are_chosen():
    assert len(extractor.by_rouge1(list("abcdefgh"), ["a b c d e f g h"])) == 6


def test_a_word_that_reviewers_share_outweighs_one_that_a_reviewer_repeats():
    consensus = Consensus(passages(["Loud loud loud.", "Quiet.", "Quiet.", "Quiet."]), {})
    assert consensus.expected("quiet") > consensus.expected("loud") > consensus.expected("red") == 0


def test_of_many_sentences_the_model_reads_what_most_reviews_say():
    reviews = [f"Word{n} and word{n}x." for n in range(300)] + [f"The battery is weak on day {n}." for n in range(30)]
    every = passages(reviews)
    read = Consensus(every, {}).representative(every)
    assert len(read) == READ and sum("battery" in passage.text for passage in read) >= 5
