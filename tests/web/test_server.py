import gzip
import json
import re
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil
import pytest
from fastapi.openapi.models import OpenAPI
from fpdf import FPDF

from cnatar.server import schema
from cnatar.types.document import Document

TEXT = "The ferry resumed service on Monday. Fares on the ferry rose by a tenth. Café owners were glad."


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
        {"files": {"file": ("-", TEXT.encode("cp1252"))}},
        {"content": TEXT, "headers": {"Content-Type": "text/plain; charset=utf-8"}},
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
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            with connect(re.search(r"http://\S+/", server.stderr.readline())[0]) as client:
                response = client.post("/rank", content=TEXT, headers={"Host": "box.invalid"})
            listening = [c.laddr.ip for c in psutil.Process(server.pid).net_connections() if c.status == "LISTEN"]
            server.send_signal(signal.SIGINT)
            assert (server.wait(60), server.stderr.read().strip()) == (130, "")
        finally:
            server.kill()
    assert (response.json()["sentence_count"], listening) == (3, ["127.0.0.1"])
