import csv
import hashlib
import json
import shutil
import tarfile

import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cnatar.errors import SetupError, UsageError
from cnatar.evaluation import datasets
from cnatar.evaluation.datasets import jsonl


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return root


def reasons(dataset):
    return {skipped.id: skipped.reason for skipped in dataset.skipped}


def sentences(example):
    return [example.document.text[start:end] for start, end in example.document.sentences]


def docsent(id, count=3, language="ENG", doctype='<!DOCTYPE DOCSENT SYSTEM "/gone/docsent.dtd">'):
    body = "".join(f"<S PAR='{2 + n // 2}' RSNT='1' SNO='{n + 2}'>  Fact\n {n}. </S>" for n in range(count))
    headline = '<HEADLINE><S PAR="1" RSNT="1" SNO="1">Headline</S></HEADLINE>'
    return f"{doctype}<DOCSENT DID='{id}' LANG='{language}'><BODY>{headline}<TEXT>{body}</TEXT></BODY></DOCSENT>"


def sentjudge(id, rows):
    """`rows` maps each SNO to its judges' utilities."""
    judged = {n: "".join(f'<JUDGE N="j{j}" UTIL="{u}"/>' for j, u in enumerate(row)) for n, row in rows.items()}
    body = "".join(f'<S DID="{id}" SNO="{number}">{judges}</S>' for number, judges in judged.items())
    return f'<SENT-JUDGE QID="1">{body}</SENT-JUDGE>'


ID = "D-19990926_013.e"
UTILITIES = {4: (1, 2), 2: (9, 8), 3: (0, 10)}
SUMMBANK = {f"deep/docs/{ID}.docsent": docsent(ID), "judgements/1.sentjudge": sentjudge(ID, UTILITIES)}


def test_summbank_joins_on_document_and_sentence_number(tmp_path):
    others = {
        "deep/docs/D-19990926_013.c.docsent": "<?xml version='1.0' encoding='Big5'?>渡輪".encode("big5"),
        "twin.docsent": docsent("twin", language="CHIN"),
        "1.extract": f'<EXTRACT TARGET="1" COMPRESSION="5" JUDGE="j0"><S ORDER="1" DID="{ID}" SNO="2"/></EXTRACT>',
        "1.cluster": f'<CLUSTER LANG="ENG"><D DID="{ID}"/></CLUSTER>',
        "deep/docs/._resource.docsent": b"\0\5\26\7",
    }
    dataset = datasets.load("summbank", write(tmp_path, SUMMBANK | others))
    [example] = dataset.examples
    assert (example.id, example.document.text) == (ID, "Fact 0. Fact 1.\n\nFact 2.")
    assert sentences(example) == ["Fact 0.", "Fact 1.", "Fact 2."]
    assert example.judges == ((9, 0, 1), (8, 10, 2))
    assert dataset.skipped == []
    assert [length.percent for length in dataset.lengths] == [5, 10, 20, 30, 40, 50, 60, 70, 80, 90]


@pytest.mark.parametrize(
    ("files", "id", "reason"),
    [
        ({"x.sentjudge": sentjudge("x", UTILITIES | {7: (1, 1)})}, "x", "j0 judges sentence 7"),
        ({"x.sentjudge": sentjudge("x", UTILITIES | {3: (1,)})}, "x", "j1 gives sentence 3 no utility"),
        ({"x.sentjudge": sentjudge("x", UTILITIES | {3: (1, "nan")})}, "x", "'nan'"),
        ({"y.sentjudge": sentjudge("y", UTILITIES)}, "y", "no readable .docsent"),
        ({}, "x", "no reference"),
        ({"x.docsent": docsent("x")[:-5]}, "x.docsent", "malformed XML"),
        ({"x.sentjudge": "<SENT-JUDGE><S SNO='2'><JUDGE N='a' UTIL='1'/></S></SENT-JUDGE>"}, "x.sentjudge", "no DID"),
    ],
)
def test_summbank_names_what_it_cannot_score(tmp_path, files, id, reason):
    dataset = datasets.load("summbank", write(tmp_path, SUMMBANK | {"x.docsent": docsent("x")} | files))
    assert [example.id for example in dataset.examples] == [ID]
    assert reason in reasons(dataset)[id]


def test_xml_loads_no_external_entity(tmp_path):
    (tmp_path / "private.txt").write_text("private words")
    doctype = f'<!DOCTYPE DOCSENT [<!ENTITY other SYSTEM "{(tmp_path / "private.txt").as_uri()}">]>'
    files = {"x.docsent": docsent("x", doctype=doctype).replace("Fact", "&other;")}
    dataset = datasets.load("summbank", write(tmp_path, files | {"x.sentjudge": sentjudge("x", UTILITIES)}))
    assert dataset.examples == []
    assert "declares entities" in reasons(dataset)["x.docsent"]


def test_summbank4_keeps_the_articles_with_an_extract_of_four(tmp_path):
    # 20% of 20 is 4. Of 25, 10% is 3 and 20% is 5.
    for count in (20, 25):
        judged = sentjudge(count, dict.fromkeys(range(2, count + 2), (1,)))
        write(tmp_path, {f"{count}.docsent": docsent(count, count), f"{count}.sentjudge": judged})
    assert [example.id for example in datasets.load("summbank4", tmp_path).examples] == ["20"]


@pytest.mark.parametrize("format", ["zip", "gztar", "bztar", "tar"])
def test_an_archive_is_read_in_place_even_inside_another(tmp_path, format):
    inner = tmp_path / "outer" / "inner"
    shutil.make_archive(inner, format, write(tmp_path / "set", SUMMBANK))
    archive = shutil.make_archive(tmp_path / "LDC2003T16", "gztar", inner.parent)
    before = set(tmp_path.rglob("*"))
    assert datasets.load("summbank", tmp_path / archive).examples[0].judges == ((9, 0, 1), (8, 10, 2))
    assert set(tmp_path.rglob("*")) == before


@pytest.mark.parametrize("format", ["zip", "gztar"])
def test_an_archive_cut_short_stops_the_run(tmp_path, format):
    files = {f"{n}.docsent": docsent(n, 300 + n) for n in range(30)}
    archive = tmp_path / shutil.make_archive(tmp_path / "set", format, write(tmp_path / "set", files))
    archive.write_bytes(archive.read_bytes()[: archive.stat().st_size // 2])
    with pytest.raises(SetupError, match="damaged or cut short"):
        datasets.load("summbank", archive)


DUC = {
    "AP880911-0016": "<HEAD>X</HEAD><TEXT>\n It rained\nall day.\n AT&T & Co. closed.</TEXT><TEXT>\n More.</TEXT>",
    "WSJ880912-0064": "<HL>Storm</HL><LP>\n   The lead &amp; more.\n</LP>\n<TEXT>\n   The rest.\n</TEXT>",
    "SJMN91-06184021": "<LEADPARA> The lead.;   Second; in two parts. </LEADPARA><TEXT> Third.; Fourth. </TEXT>",
    "LA101889-0066": "<HEADLINE><P>Storm</P></HEADLINE><TEXT>\n<P>\nOne\nline.\n</P>\n<P>\nTwo.\n</P>\n</TEXT>",
    "FBIS3-11919": "<TEXT>\nLanguage: <F P=105> Thai </F>\nType:BFN\n [Text] The news.<F P=1>note</F></TEXT>",
}


def test_duc_reads_each_newspapers_sgml(tmp_path):
    files = {f"docs/d061j/{id}": f"<DOC>\n<DOCNO> {id} </DOCNO>\n{body}\n</DOC>" for id, body in DUC.items()}
    files["docs/d062j/AP880911-0016"] = files["docs/d061j/AP880911-0016"]
    files["docs/d062j/AP1-1"] = "<DOC><DOCNO>AP1-1</DOCNO><TEXT>Nobody summarised this.</TEXT></DOC>"
    files["docs/d062j/AP2-2"] = "<DOC><DOCNO>AP2-2</DOCNO><TEXT>Cut short"
    summary = '<SUM\nDOCSET="d061"\nTYPE=" PERDOC"\nDOCREF=" {}"\nSUMMARIZER="B">\n{}\n</SUM>\n'.format
    files["summaries/d061jb/perdocs"] = "".join(summary(id, "R&D\nrose.") for id in [*DUC, "AP2-2"])
    files["summaries/d062ji/perdocs"] = summary("AP880911-0016", "Another.")
    files["summaries/d061jb/200"] = '<SUM TYPE="MULTI" DOCREF="AP1-1">Of the whole set.</SUM>'
    dataset = datasets.load("duc2002", write(tmp_path, files))
    assert {example.id: example.document.text.split("\n\n") for example in dataset.examples} == {
        "AP880911-0016": ["It rained all day.", "AT&T & Co. closed.", "More."],
        "WSJ880912-0064": ["The lead & more.", "The rest."],
        "SJMN91-06184021": ["The lead.", "Second; in two parts.", "Third.", "Fourth."],
        "LA101889-0066": ["One line.", "Two."],
        "FBIS3-11919": ["The news."],
    }
    assert dataset.examples[0].references == ("R&D rose.", "Another.")
    assert reasons(dataset).keys() == {"AP1-1", "AP2-2", "docs/d062j/AP2-2"}
    assert dataset.lengths[0].words == 100


def test_cnndm_takes_the_stories_of_the_test_list(tmp_path):
    test, train, bare, lost = (hashlib.sha1(url.encode()).hexdigest() for url in ("test", "train", "bare", "lost"))
    story = "First.\r\n\r\nSecond.\r\n\r\n@highlight\r\n\r\nOne point\r\n\r\n@highlight\r\n\r\nAnother"
    files = {f"cnn/stories/{id}.story": story for id in (test, train)}
    files |= {f"cnn/stories/{bare}.story": "@highlight\n\nAlone", "url_lists/all_test.txt": "test\r\nbare\r\nlost\r\n"}
    dataset = datasets.load("cnndm", write(tmp_path, files))
    [example] = dataset.examples
    assert (example.id, example.document.text, example.references) == (
        test,
        "First.\n\nSecond.",
        ("One point\nAnother",),
    )
    assert reasons(dataset) == {bare: "it has no article", lost: "all_test.txt lists it, but it has no .story file"}


def save_table(path, id):
    row = {"id": id, "article": 'He said, "yes".\nThen left.', "highlights": "He agreed .\nHe left ."}
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".parquet":
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist([row]), path)
    elif path.suffix == ".csv":
        with path.open("w", newline="") as file:
            csv.writer(file).writerows([row.keys(), row.values()])
    else:
        path.write_text(json.dumps(row))
    return path


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet"])
def test_cnndm_takes_the_newest_test_table(tmp_path, suffix):
    for name in ("1.0.0/test", "3.0.0/test", "3.0.0/train"):
        save_table(tmp_path / f"{name}-00000.{suffix}", name)
    [example] = datasets.load("cnndm", tmp_path).examples
    assert (example.id, example.document.text) == ("3.0.0/test", 'He said, "yes".\nThen left.')
    assert example.references == ("He agreed .\nHe left .",)


def test_cnndm_comes_from_the_hubs_cache(tmp_path, monkeypatch):
    repository = tmp_path / "datasets--abisee--cnn_dailymail"
    monkeypatch.delenv("CNATAR_DATA", raising=False)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(SetupError, match="did not serve it"):
        datasets.load("cnndm", offline=True)
    write(repository, {"refs/main": "a" * 40})
    save_table(repository / "snapshots" / ("a" * 40) / "3.0.0/test-00000-of-00001.parquet", "cached")
    assert datasets.load("cnndm", offline=True).examples[0].id == "cached"


def nitf(id, abstract, *paragraphs):
    body = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    return (
        f'<!DOCTYPE nitf SYSTEM "nitf-3-3.dtd"><nitf><head><docdata><doc-id id-string="{id}"/></docdata></head><body>'
        f"<body.head><abstract><p>{abstract}</p></abstract></body.head><body.content>"
        f'<block class="lead_paragraph"><p>Lead.</p></block><block class="full_text">{body}</block>'
        "</body.content></body></nitf>"
    )


def test_nyt_reads_months_of_nitf(tmp_path):
    long = " ".join(["word"] * 48)
    files = {
        "1.xml": nitf(1, f"{long}; the end; photo; chart (M)", "LEAD: The lead.", "The lead.", "The rest."),
        "2.xml": nitf(2, f"{long}; a photo finish (s)", "The lead.", "The lead.", "The rest."),
        "3.xml": nitf(3, f"{long}; short; photos (S)", "Its summary has 49 words."),
        "4.xml": nitf(4, "", "It has no abstract."),
        "5.xml": "<nitf>",
    }
    (tmp_path / "nyt/data/2007").mkdir(parents=True)
    with tarfile.open(tmp_path / "nyt/data/2007/01.tgz", "w:gz") as archive:
        archive.add(write(tmp_path / "month", files), "01")
    dataset = datasets.load("nyt", tmp_path / "nyt")
    assert [(example.id, example.document.text, example.references) for example in dataset.examples] == [
        ("1", "The lead.\n\nThe rest.", (f"{long}\nthe end",)),
        ("2", "The lead.\n\nThe rest.", (f"{long}\na photo finish",)),
    ]
    assert reasons(dataset).keys() == {"4", "data/2007/01.tgz/01/5.xml"}
    assert "names no split" in dataset.notes[0]


@pytest.mark.parametrize(("name", "number"), [("summbank", "LDC2003T16"), ("nyt", "LDC2008T19"), ("duc2002", "NIST")])
def test_an_absent_licensed_set_says_how_to_get_it(tmp_path, monkeypatch, name, number):
    monkeypatch.setenv("CNATAR_DATA", str(tmp_path))
    with pytest.raises(SetupError, match=f"{number}.*{tmp_path / name}; --dataset sample"):
        datasets.load(name)


def test_a_set_is_found_under_the_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("CNATAR_DATA", str(tmp_path / "data"))
    shutil.make_archive(tmp_path / "data" / "SummBank", "gztar", write(tmp_path / "set", SUMMBANK))
    assert datasets.load("summbank").examples[0].id == ID


def test_the_wrong_folder_is_an_error_and_not_an_empty_result(tmp_path):
    with pytest.raises(UsageError, match="holds no documents of nyt"):
        datasets.load("nyt", write(tmp_path, SUMMBANK))


@pytest.mark.parametrize(
    ("record", "reason"),
    [
        ({"text": "A."}, "no reference"),
        ({"text": "A.", "references": [" ", "..."]}, "no reference"),
        ({"text": " ", "references": ["A."]}, 'neither "text"'),
        ({"text": "A.", "references": [1]}, "not a list of strings"),
        ({"sentences": ["A."], "judges": [[1, 2]]}, "judge 1 has 2 utilities for 1"),
        ({"sentences": ["A."], "judges": [[None]]}, "no number"),
        ({"sentences": ["A."], "judges": [1]}, "a row of utilities"),
    ],
)
def test_jsonl_names_a_bad_record_and_reads_on(tmp_path, record, reason):
    lines = [json.dumps({"id": 7} | record), "{broken", "", json.dumps({"text": "Café.", "references": "B."})]
    (tmp_path / "set.jsonl").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    dataset = datasets.load(str(tmp_path / "set.jsonl"))
    assert [(example.document.text, example.references) for example in dataset.examples] == [("Café.", ("B.",))]
    assert reason in reasons(dataset)["7"]
    assert "not JSON" in dataset.skipped[1].reason


def test_given_sentences_keep_the_texts_paragraphs():
    document = jsonl.located("id", "One. Two.\n\nThree.", ["One.", "Two.", "Absent.", "Three."])
    assert document.text == "One. Two.\nAbsent.\n\nThree."


@settings(derandomize=True, deadline=None)
@given(st.text("ab \n", max_size=30), st.lists(st.text("ab ", max_size=4), min_size=1))
def test_given_sentences_are_the_units_whatever_the_text(text, given):
    document = jsonl.located("id", text, given)
    assert [document.text[start:end] for start, end in document.sentences] == given
