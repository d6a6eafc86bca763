"""The server's own pages, driven in headless Chromium."""

import json
import re
import shlex
import threading
import time

import httpx
import pypdfium2
import pytest
from fpdf import FPDF
from playwright.sync_api import expect

from cnatar import Ranker
from cnatar.system import progress

TEXT = "The ferry resumed service on Monday.\n\nFares on the ferry rose by a tenth. <b>Owners</b> were glad."
DROP = """files => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
}"""

expect.set_options(timeout=10_000)


class Watched(Ranker):
    """It counts the documents that it reads, and can be made to work on one until it is stopped."""

    def __init__(self, standard, endless=False):
        super().__init__(standard.settings)
        self.endless, self.read, self.stopped = endless, 0, threading.Event()

    def prepare(self, source):
        self.read += 1
        try:
            for _ in range(3000 * self.endless):
                progress.report("embed", 1, 2)
                time.sleep(0.02)
        except BaseException:
            self.stopped.set()
            raise
        return super().prepare(source)


def choose(page, files):
    data = {name: text.encode() if isinstance(text, str) else text for name, text in files.items()}
    files = [{"name": name, "mimeType": "application/octet-stream", "buffer": data[name]} for name in data]
    page.get_by_label("Choose files").set_input_files(files)


def rank(page, text=None):
    if text is not None:
        page.get_by_label("Text", exact=True).fill(text)
    page.get_by_role("button", name="Rank").click()


def ask(page, question):
    page.get_by_label("Question").fill(question)
    page.get_by_role("button", name="Ask").click()


def test_a_document_stays_open_for_questions_until_it_is_closed(tab, serve, standard, article, screen):
    page = tab(serve(ranker := Watched(standard)), **screen)
    rank(page, article.read_text())
    page.wait_for_url("**/read/*")
    address = page.url
    for question in ("What will happen to the seals?", "When did the island begin to burn diesel?"):
        ask(page, question)
        expect(page.locator(".best")).to_have_text(standard.rank(article, query=question)[0].text)
        expect(page.locator(".best")).to_be_in_viewport()
    page.reload()
    expect(page.get_by_label("Question")).to_have_value(question)
    assert ranker.read == 1
    ask(page, "?")
    expect(page.get_by_role("alert")).to_have_text("The query has no words.")
    page.get_by_role("button", name="Close this one").click()
    expect(page.get_by_text("The document is closed")).to_be_visible()
    page.goto(address)
    expect(page.get_by_role("alert")).to_contain_text("no longer open")
    rank(page, TEXT)
    expect(page.locator("#s2")).to_have_text("<b>Owners</b> were glad.")


def test_it_all_works_without_javascript(tab, serve):
    page = tab(serve(), java_script_enabled=False)
    page.get_by_label("Question").fill("?")
    rank(page, f"{TEXT}</textarea>")
    expect(page.get_by_role("alert")).to_have_text("The query has no words.")
    expect(page.get_by_label("Text")).to_have_value(f"{TEXT}</textarea>")
    page.get_by_label("Question").fill("")
    rank(page, TEXT)
    expect(page.locator("#s2")).to_be_visible()
    ask(page, "Who was glad?")
    page.get_by_role("link", name="New document").click()
    expect(page.get_by_label("Text")).to_be_empty()


def test_files_wait_can_be_removed_and_are_ranked_with_the_text(tab, serve, screen):
    page = tab(serve(), **screen)
    choose(page, {"a.txt": TEXT, "b.txt": "The ferry is back."})
    page.evaluate(DROP, [["c.md", "It resumed **service** on Monday."]])
    page.get_by_role("button", name="Remove b.txt").click()
    page.get_by_label("Text").fill("The islanders were glad.")
    expect(page.get_by_text("The text and the 2 files will be ranked together")).to_be_visible()
    rank(page)
    expect(page.locator(".source")).to_have_text(["a.txt", "c.md", "Pasted text"])


def test_a_bad_file_is_named_and_does_not_cost_the_others(tab, serve):
    page = tab(serve())
    choose(page, {"empty.txt": "", "good.txt": TEXT, "photo.png": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"})
    rank(page)
    expect(page.locator("#problems b")).to_have_text(["empty.txt", "photo.png"])
    expect(page.locator("h1")).to_have_text("good.txt")


@pytest.mark.parametrize(
    ("files", "text", "error"),
    [
        ({"stray.txt": "Café naïve, señor. ".encode() * 9 + b"\xff"}, "", r"^stray.txt: .*save it as UTF-8"),
        ({"big.txt": "x" * 5000}, TEXT, "big.txt is over this server's limit .* remove it"),
        ({}, "x" * 4000, "is over .* send less at a time"),
        ({}, " https://example.org/a?b=c\n", "a link, and cnatar fetches nothing; open it yourself"),
        ({}, "", "no text; paste some"),
    ],
)
def test_an_error_keeps_the_form_and_gives_advice_for_a_browser(tab, serve, files, text, error):
    page = tab(serve(max_bytes=4096))
    choose(page, files)
    page.get_by_label("Question").fill("Why?")
    rank(page, text)
    expect(page.get_by_role("alert")).to_have_text(re.compile(error))
    assert "--" not in page.get_by_role("alert").inner_text()
    assert [page.get_by_label(name).input_value() for name in ("Text", "Question")] == [text, "Why?"]
    assert page.locator("#files li").count() == len(files)


def test_a_tables_column_is_picked(tab, serve):
    page = tab(serve())
    choose(page, {"notes.csv": "id,title,body\nx,Ferry,The ferry is back.\ny,Fares,Fares rose by a tenth."})
    page.get_by_label("column of notes.csv").select_option("body")
    rank(page)
    expect(page.locator(".s")).to_have_text(["The ferry is back.", "Fares rose by a tenth."])


@pytest.mark.parametrize("stop", ["cancel", "leave"])
def test_long_work_shows_its_progress_starts_once_and_can_be_stopped(tab, serve, standard, stop):
    page = tab(address := serve(ranker := Watched(standard, endless=True)))
    choose(page, {"long.txt": TEXT})
    rank(page)
    expect(page.locator("#doing")).to_contain_text("long.txt")
    expect(page.get_by_role("progressbar")).to_have_attribute("value", re.compile(r"0\.7"))
    expect(page.get_by_role("button", name="Rank")).to_be_disabled()
    page.keyboard.press("Control+Enter")
    if stop == "cancel":
        page.get_by_role("button", name="Cancel").click()
        expect(page.get_by_role("button", name="Rank")).to_be_enabled()
    else:
        page.goto(f"{address}/openapi.json")
    assert ranker.stopped.wait(30)
    assert ranker.read == 1


def test_a_client_that_does_not_wait_for_progress_stops_its_work_by_leaving_too(serve, standard):
    address = serve(ranker := Watched(standard, endless=True))
    with pytest.raises(httpx.ReadTimeout):
        httpx.post(f"{address}/read", data={"text": TEXT}, timeout=1, trust_env=False)
    assert ranker.stopped.wait(30)


def test_a_pdf_comes_back_with_the_layer_highlighted(tab, serve):
    pdf = FPDF()
    pdf.add_page()
    pdf.set_font("Helvetica")
    pdf.multi_cell(0, text=TEXT)
    page = tab(serve())
    choose(page, {"fähre.pdf": bytes(pdf.output())})
    rank(page)
    page.locator("#slider").fill("2")
    page.get_by_role("button", name="Copy or save").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Save as highlighted PDF").click()
    assert download.value.suggested_filename == "fähre-highlighted.pdf"
    with pypdfium2.PdfDocument(download.value.path()) as copy:
        assert pypdfium2.raw.FPDFPage_GetAnnotCount(copy[0]) == 2


def test_the_api_pages_example_works_as_shown(tab, serve):
    page = tab(serve(queue=7))
    page.get_by_role("link", name="API").click()
    _, address, _, header, _, body = shlex.split(page.locator("#example").inner_text())
    answer = httpx.post(address, content=body, headers=[header.split(": ")], trust_env=False).json()
    assert answer == json.loads(page.locator("#answer").inner_text())
    assert answer["sentences"][0]["text"] == "Fares rose by a tenth."
    expect(page.locator("#limits")).to_contain_text("7 requests")
    expect(page.get_by_role("row", name="503")).to_contain_text("Retry-After")
