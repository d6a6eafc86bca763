import gzip
import json
import re
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from urllib.parse import urlencode

import httpx
import psutil
import pypdfium2
import pytest
from fastapi.openapi.models import OpenAPI
from fpdf import FPDF
from tokenizers import Tokenizer
from tokenizers.models import WordLevel
from tokenizers.pre_tokenizers import WhitespaceSplit

from cnatar import tokens
from cnatar.server import schema
from cnatar.types.document import Document

TEXT = "The ferry resumed service on Monday. Fares on the ferry rose by a tenth. Café owners were glad."
FORM = f'--x\r\nContent-Disposition: form-data; name="file"; filename="-"\r\n\r\n{TEXT}\r\n--x--\r\n'


@pytest.fixture
def client(serve):
    with connect(serve()) as client:
        yield client


def connect(address):
    return httpx.Client(base_url=address, timeout=120, trust_env=False)


def begin_upload(client, length=1000):
    """A connection that has sent its headers and the start of its body."""
    connection = socket.create_connection((client.base_url.host, client.base_url.port), timeout=60)
    connection.sendall(f"POST /rank HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n\r\nThe fer".encode())
    return connection


@pytest.mark.parametrize(
    "request_",
    [
        {"json": {"text": TEXT}},
        {"content": TEXT.encode("utf-16")},
        {"content": gzip.compress(TEXT.encode())},
        {"data": {"text": TEXT}},
        {"content": FORM, "headers": {"Content-Type": "multipart/form-data; boundary=x"}},
        {"files": {"file": ("-", TEXT.encode("cp1252"))}},
        {"content": TEXT, "headers": {"Content-Type": "text/plain; charset=utf-8"}},
        {"content": TEXT.encode("mac-roman"), "headers": {"Content-Type": "text/plain; charset=macintosh"}},
        {"files": {"file": ("-", TEXT.encode("cp850"), 'text/plain; charset="cp850"')}},
        {"files": {"text": (None, TEXT.encode("cp850"), "text/plain; charset=cp850")}},
        {
            "content": json.dumps({"text": TEXT}, ensure_ascii=False).encode("cp850"),
            "headers": {"Content-Type": "application/json; charset=cp850"},
        },
        {
            "content": urlencode({"text": TEXT}, encoding="cp850"),
            "headers": {"Content-Type": "application/x-www-form-urlencoded; charset=cp850"},
        },
        {"content": TEXT, "headers": {"Content-Type": "application/x-www-form-urlencoded"}},
        {"content": json.dumps({"text": TEXT}), "headers": {"Content-Type": "application/x-www-form-urlencoded"}},
    ],
)
def test_every_way_to_send_a_text_gives_the_librarys_record(client, standard, request_):
    assert client.post("/rank", **request_).json() == standard.rank(Document("-", TEXT)).to_dict()


def test_options_go_in_the_body_or_the_address(client, standard, article):
    text, query = article.read_text(), "What will happen to the seals?"
    expected = standard.rank(Document("7", text), query=query).within(60, order="document").to_dict()
    options = {"id": 7, "query": query, "words": 60, "order": "document"}
    assert client.post("/rank", json={"text": text, **options}).json() == expected
    assert client.post("/rank", params=options, content=text).json() == expected
    assert len(client.post("/rank", json={"text": text, "sentences": 2}).json()["sentences"]) == 2


def test_a_pdf_is_read_and_its_record_fits_the_description(client):
    pdf = FPDF()
    pdf.add_page()
    pdf.set_font("Helvetica")
    pdf.multi_cell(0, text=TEXT)
    record = client.post("/rank?n=1", files={"file": ("report.pdf", bytes(pdf.output()))}).json()
    assert (record["id"], record["sentence_count"], record["sentences"][0]["page"]) == ("report.pdf", 3, 1)
    assert schema.Record.model_validate(record).model_dump(exclude_none=True) == record
    with pypdfium2.PdfDocument(client.post("/rank?n=2&format=pdf", content=bytes(pdf.output())).content) as copy:
        assert pypdfium2.raw.FPDFPage_GetAnnotCount(copy[0]) == 2


def test_several_documents_give_an_array_with_failures_in_place(client):
    records = client.post("/rank", json=[{"id": "a", "text": " "}, {"id": "b", "sentences": ["One. Two.", "Three"]}])
    assert [(r["id"], r.get("code"), len(r["sentences"])) for r in records.json()] == [
        ("a", "empty", 0),
        ("b", None, 2),
    ]
    rows = client.post("/rank", files={"file": ("rows.csv", f"id,text\nx,{TEXT}")})
    assert [record["id"] for record in rows.json()] == ["x"]


@pytest.mark.parametrize(
    ("request_", "status", "code"),
    [
        ({"content": "{broken", "headers": {"Content-Type": "application/json"}}, 400, "bad-request"),
        ({"content": "[" * 100_000, "headers": {"Content-Type": "application/json"}}, 400, "bad-request"),
        ({"content": "--x\r\n", "headers": {"Content-Type": "multipart/form-data"}}, 400, "bad-request"),
        ({"content": "broken", "headers": {"Content-Type": "multipart/form-data; boundary=x"}}, 400, "bad-request"),
        ({"content": FORM[:-9], "headers": {"Content-Type": "multipart/form-data; boundary=x"}}, 400, "bad-request"),
        ({"content": FORM[:-4], "headers": {"Content-Type": "multipart/form-data; boundary=x"}}, 400, "bad-request"),
        ({"content": TEXT, "headers": {"Content-Type": "text/plain; charset=klingon"}}, 400, "bad-request"),
        ({"content": TEXT, "headers": {"Content-Type": "text/plain; charset=zlib"}}, 400, "bad-request"),
        ({"json": {"text": TEXT, "format": "pdf"}}, 400, "bad-request"),
        ({"json": {"text": TEXT, "per": "speaker"}}, 400, "bad-request"),
        ({"json": {"text": TEXT, "words": 5, "tokens": 5}}, 400, "bad-request"),
        ({"json": {"text": TEXT, "query": ["Why?"] * 101}}, 400, "bad-request"),
        ({"json": {"text": TEXT, "query_field": "asked"}}, 422, "unreadable"),
        ({"json": {"text": TEXT, "n": 0}}, 400, "bad-request"),
        ({"json": {"text": TEXT, "n": 1, "words": 5}}, 400, "bad-request"),
        ({"json": {"text": TEXT, "query": "?"}}, 400, "bad-request"),
        ({"json": {"text": TEXT, "language": "xx-yy"}}, 400, "bad-request"),
        ({"json": {"text": 7}}, 422, "unreadable"),
        ({"content": ""}, 422, "empty"),
        ({"content": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"}, 415, "unsupported-format"),
        ({"json": [{"text": ""}] * 1001}, 413, "too-large"),
    ],
)
def test_a_bad_request_gets_a_status_a_code_and_one_line(client, request_, status, code):
    response = client.post("/rank", **request_)
    assert (response.status_code, response.json()["code"]) == (status, code)
    assert len(response.json()["error"].splitlines()) == 1
    assert " --" not in response.json()["error"]


def test_several_questions_give_a_record_each(client, standard):
    questions = ["What happened to fares?", "Who was glad?"]
    expected = [standard.rank(Document("-", TEXT), query=query).top(1).to_dict() for query in questions]
    assert client.post("/rank", json={"text": TEXT, "query": questions, "n": 1}).json() == expected
    assert client.post("/rank", params={"query": questions, "n": 1}, content=TEXT).json() == expected
    assert client.post("/rank?n=1&query_field=asked", json={"text": TEXT, "asked": questions}).json() == expected
    assert client.post("/rank", json={"text": TEXT, "query": questions[:1], "n": 1}).json() == expected[:1]
    rows = "id,body,asked\n" + "".join(f"-,{TEXT},{question}\n" for question in questions)
    answer = client.post("/rank?n=1&query_field=asked&text_field=body", files={"file": ("rows.csv", rows)})
    assert answer.json() == expected
    assert schema.Record.model_validate(expected[0]).model_dump(exclude_none=True) == expected[0]


def test_a_length_applies_per_section(client, manual):
    record = client.post("/rank?n=1&per=section", files={"file": ("manual.md", manual.read_bytes())}).json()
    tops = sorted(sentence["section"][0] for sentence in record["sentences"] if sentence["section"])
    assert (record["title"], tops) == ("Harbour ferry manual", ["1. Before sailing", "2. Fares", "3. Emergencies"])


def test_tokens_are_counted_only_by_a_tokenizer_that_the_server_was_given(serve, tmp_path):
    by_word = Tokenizer(WordLevel({"?": 0}, unk_token="?"))
    by_word.pre_tokenizer = WhitespaceSplit()
    offered, other = str(tmp_path / "offered.json"), str(tmp_path / "other.json")
    by_word.save(offered)
    by_word.save(other)
    with connect(serve(tokenizers=[offered])) as client:

        def ask(**options):
            return client.post("/rank", json={"text": TEXT, "tokens": len(TEXT.split()), **options})

        assert [len(ask(**options).json()["sentences"]) for options in ({}, {"tokenizer": offered})] == [3, 3]
        assert 0 < len(ask(tokenizer=tokens.DEFAULT).json()["sentences"]) < 3
        refusals = [ask(tokenizer=name) for name in (other, str(tmp_path / "missing.json"))]
    assert [refusal.status_code for refusal in refusals] == [400, 400]
    assert refusals[0].json() == refusals[1].json()


def test_text_beside_a_file_is_ranked_too(client):
    records = client.post("/rank", data={"text": "Fares rose."}, files={"file": ("a.txt", TEXT)}).json()
    assert [(record["id"], record["sentence_count"]) for record in records] == [("a.txt", 3), ("-", 1)]


def test_idle_and_half_sent_connections_are_closed(serve):
    address, half = ("127.0.0.1", httpx.URL(serve(idle_seconds=1)).port), b"GET / HTTP/1.1\r\nHost: loc"
    idle, halted, reused = (socket.create_connection(address, timeout=30) for _ in range(3))
    with idle, halted, reused:
        halted.sendall(half)
        reused.sendall(b"HEAD / HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert reused.recv(4096).startswith(b"HTTP/1.1 200")
        reused.sendall(half)
        assert [connection.recv(1) for connection in (idle, halted, reused)] == [b""] * 3


@pytest.mark.parametrize("cap", [{"open_documents": 2}, {"open_characters": 2 * len(TEXT)}])
def test_past_the_cap_the_longest_unused_document_is_closed(serve, cap):
    with connect(serve(**cap)) as client:
        first, second = (client.post("/read", data={"text": TEXT}).headers["Location"] for _ in range(2))
        assert client.get(first).headers["Cache-Control"] == "no-store"
        for _ in range(3):
            client.post("/rank", content=TEXT)  # Which takes no room.
        third = client.post("/read", data={"text": TEXT}).headers["Location"]
        assert [client.get(address).status_code for address in (first, second, third)] == [200, 404, 200]
    assert all(re.fullmatch(r"read/[\w-]{22}", address) for address in (first, second, third))


def test_a_path_or_address_in_a_request_is_never_opened(client, article):
    assert client.post("/rank", json={"path": str(article), "url": article.as_uri()}).status_code == 400
    assert client.post("/rank", files={"file": (str(article), b"")}).json()["code"] == "empty"
    record = client.post("/rank", json={"text": str(article), "word_model": str(article.parent)}).json()
    assert [sentence["text"] for sentence in record["sentences"]] == [str(article)]


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:1", 200), ("[::1]:80", 200), ("site.invalid", 400), ("localhost.invalid", 400), ("192.0.2.1", 400)],
)
def test_only_a_loopback_host_header_is_answered(client, host, status):
    assert client.get("/", headers={"Host": host}).status_code == status


@pytest.mark.parametrize("origin", ["http://site.invalid", "http://127.0.0.1:1", "null"])
def test_another_sites_page_may_not_post(client, origin):
    assert client.post("/rank", content=TEXT, headers={"Origin": origin}).status_code == 403


def test_a_body_past_the_limit_gets_413_even_in_chunks(serve):
    with connect(serve(max_bytes=len(TEXT.encode()))) as client:
        assert client.post("/rank", content=TEXT).status_code == 200
        assert client.post("/rank", content=TEXT + ".").status_code == 413
        assert client.post("/rank", content=iter([TEXT.encode(), b"."])).json()["code"] == "too-large"


def test_a_full_queue_gets_503_and_drains(serve, standard):
    entered, release = threading.Event(), threading.Event()

    class Held:
        runtime = standard.runtime

        def but(self, **changes):
            entered.set()
            release.wait(60)
            return standard

    with connect(serve(Held(), queue=1)) as client, ThreadPoolExecutor() as pool:
        first = pool.submit(client.post, "/rank", content=TEXT)
        entered.wait(60)
        refused, home = client.post("/rank", content=TEXT), client.get("/")
        release.set()
        assert (refused.status_code, refused.headers["Retry-After"], home.status_code) == (503, "2", 200)
        assert first.result().status_code == 200
        assert client.post("/rank", content=TEXT).status_code == 200


def test_a_stalled_upload_gives_up_its_place(serve):
    with connect(serve(queue=1, upload_seconds=0.3)) as client, begin_upload(client) as stalled:
        assert stalled.recv(12) == b"HTTP/1.1 408"
        assert client.post("/rank", content=TEXT).status_code == 200


def test_200_requests_from_16_clients_are_neither_lost_nor_mixed_up(client, caplog):
    def send(number):
        if number % 10 == 3:
            return begin_upload(client).close()
        if number % 10 == 7:
            return client.post("/rank", content="{", headers={"Content-Type": "application/json"}).status_code
        record = client.post("/rank", json={"id": number, "text": f"Ferry {number} sailed."}).json()
        return record["id"], record["sentences"][0]["text"]

    with ThreadPoolExecutor(16) as pool:
        answers = list(pool.map(send, range(200)))
    assert answers == [
        {3: None, 7: 400}.get(number % 10, (str(number), f"Ferry {number} sailed.")) for number in range(200)
    ]
    assert [record for record in caplog.records if record.levelname == "ERROR"] == []


def test_the_openapi_description_is_valid_and_its_example_works(client):
    description = client.get("/openapi.json").json()
    assert list(OpenAPI.model_validate(description).paths) == ["/rank"]
    body = description["paths"]["/rank"]["post"]["requestBody"]["content"]["application/json"]
    assert len(client.post("/rank", json=body["schema"]["oneOf"][0]["examples"][0]).json()["sentences"]) == 1


def test_a_port_in_use_is_one_line(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = cli("serve", "--port", taken.getsockname()[1])
    assert result.status == 3
    assert re.fullmatch(r"cnatar: cannot listen on 127.0.0.1 port \d+: .* give another --port or --host\n", result.err)


def test_the_command_listens_on_loopback_until_interrupted():
    command = [
        sys.executable,
        "-m",
        "cnatar",
        "serve",
        "--preset",
        "standard",
        "--port",
        "0",
        "--allow-host",
        "box.invalid",
    ]
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # A shell's background job inherits it as ignored.
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=heed) as server:
        try:
            with connect(re.search(r"http://\S+/", server.stderr.readline())[0]) as client:
                response = client.post("/rank", content=TEXT, headers={"Host": "box.invalid"})
            listening = [c.laddr.ip for c in psutil.Process(server.pid).net_connections() if c.status == "LISTEN"]
            server.send_signal(signal.SIGINT)
            assert (server.wait(60), server.stderr.read().strip()) == (130, "")
        finally:
            server.kill()
    assert (response.json()["sentence_count"], listening) == (3, ["127.0.0.1"])
