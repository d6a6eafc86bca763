import numpy as np

from cnatar import Document
from cnatar.encoders.spelling import Spelling
from cnatar.stages.embed import score_pairs
from cnatar.stages.embed.vectors import vectors
from cnatar.types.analysis import merge


def test_one_encoder_reads_each_sentence_once(standard):
    class Counting:
        def words_and_sentences(self, texts, *spans):
            seen.extend(texts)
            return standard.toolkit("en").word_encoder().words_and_sentences(texts, *spans)

    seen, encoder = [], Counting()
    ((words, sentences),) = vectors(
        [standard.parse(Document("", "Rain fell. Crops grew. Rain fell."))], encoder, encoder
    )
    assert seen == ["Rain fell.", "Crops grew."]
    assert (words[:2] == words[4:]).all() and (sentences[0] == sentences[2]).all()


def test_spelling_likens_words_that_begin_alike(standard):
    text = "Dredgers cleared the harbour. The harbours need dredging. Tickets cost more."
    ranker = standard.but(encoders="spelling")
    analysis = ranker.network(ranker.embed(ranker.parse(Document("", text))))
    assert np.argwhere(np.triu(analysis.semantic.toarray())).tolist() == [[0, 5], [2, 3]]
    likeness = analysis.sentence_vectors @ Spelling().sentences(["Harbour, dredged?"])[0]
    np.testing.assert_allclose(likeness, [(2 / 3) ** 0.5, (2 / 3) ** 0.5, 0], atol=1e-6)


def test_merged_documents_have_their_new_pairs_scored(standard):
    class Lengths:
        def pair_scorer(self):
            return self

        def scores(self, texts):
            return np.add.outer(*[[len(text) for text in texts]] * 2)

    parts = [standard.embed(standard.parse(Document("", text))) for text in ("Rain fell. It was cold.", "Crops grew.")]
    parts = [
        score_pairs(part.adding(settings=standard.settings.but(similarity="pairwise")), Lengths()) for part in parts
    ]
    assert score_pairs(merge(parts), Lengths()).pair_scores[2].tolist() == [21, 23, 22]
