import subprocess
import sys

import pytest
import spacy
from spacy.tokens import DocBin

from cnatar import UsageError, languages, store

TEXT = "Maria bought the old ferry.  She will\nrun the ferry in summer.\n\nNobody objected."


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.load(store.spacy_pipeline(languages.row("en")))
    nlp.add_pipe("cnatar", config={"preset": "standard"})
    return nlp


def figures(doc):
    return [(span.text, span._.cnatar_rank, span._.cnatar_score, span._.cnatar_topic) for span in doc.spans["cnatar"]]


def test_the_callers_sentences_are_ranked_and_their_doc_is_left_alone(nlp):
    doc = nlp(TEXT)
    assert sorted((s.start, s.end) for s in doc.spans["cnatar"]) == [(s.start, s.end) for s in doc.sents]
    assert [row[1] for row in figures(doc)] == [1, 2, 3]
    assert doc.spans["cnatar"][0].text.startswith("Maria")
    assert doc[:2]._.cnatar_rank is None and not doc.user_data
    assert figures(nlp("")) == figures(nlp(" \n")) == []


def test_a_docbin_keeps_the_ranking(nlp):
    (doc,) = DocBin().from_bytes(DocBin(docs=[nlp(TEXT)]).to_bytes()).get_docs(nlp.vocab)
    assert figures(doc) == figures(nlp(TEXT))


def test_a_saved_pipeline_loads_by_entry_point_and_runs_in_two_processes(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    code = f"""
import spacy
nlp = spacy.load({str(tmp_path)!r})
docs = [nlp({TEXT!r}), *nlp.pipe([{TEXT!r}] * 4, n_process=2, batch_size=1)]
print([[span._.cnatar_score for span in doc.spans["cnatar"]] for doc in docs])
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=90)
    assert done.stdout.strip() == str([[row[2] for row in figures(nlp(TEXT))]] * 5), done.stderr


def test_without_a_parser():
    blank = spacy.blank("en")
    blank.add_pipe("cnatar", config={"preset": "standard"})
    with pytest.raises(UsageError, match="after the parser"):
        blank(TEXT)
