"""The server's own pages, driven in headless Chromium."""

from playwright.sync_api import expect

TEXT = "The ferry resumed service on Monday.\n\nFares on the ferry rose by a tenth. <b>Owners</b> were glad."
DROP = """files => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
}"""


def test_pasted_text_becomes_the_page_even_without_javascript(tab, serve):
    page = tab(serve(), java_script_enabled=False)
    page.get_by_label("Text").fill(TEXT)
    page.get_by_role("button", name="Rank").click()
    expect(page.locator("#s2")).to_have_text("<b>Owners</b> were glad.")
    page.get_by_role("link", name="All documents").click()
    expect(page.get_by_label("Text")).to_be_empty()


def test_a_dropped_file_becomes_the_page(tab, serve):
    page = tab(serve())
    page.evaluate(DROP, [["notes.md", "# The ferry\n\nIt resumed **service** on Monday."]])
    expect(page.locator("#s1")).to_have_text("It resumed service on Monday.")
    expect(page.locator("#slider")).to_be_visible()


def test_several_dropped_files_are_one_collection(tab, serve):
    page = tab(serve())
    page.evaluate(DROP, [["a.txt", TEXT], ["b.txt", "The ferry is back."]])
    expect(page.locator(".source")).to_have_text(["a.txt", "b.txt"])


def test_after_an_error_the_pasted_text_is_still_there(tab, serve):
    page = tab(serve())
    page.get_by_label("Text").fill(f"{TEXT}</textarea>")
    page.get_by_label("Question").fill("?")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("alert")).to_have_text("the query has no words")
    expect(page.get_by_label("Text")).to_have_value(f"{TEXT}</textarea>")


def test_the_api_page_needs_nothing_from_elsewhere(tab, serve):
    page = tab(serve())
    page.get_by_role("link", name="API").click()
    expect(page.get_by_role("row", name="503")).to_contain_text("Retry-After")
