"""axe-core's checks, and the size of what a thumb must hit."""

from dataclasses import replace

import pytest
from axe_playwright_python.sync_playwright import Axe

from cnatar import Failure
from cnatar.types.ranking import Length
from cnatar.writers import Style, html

SMALL = """[...document.querySelectorAll("button, input, select, canvas, #outline a, #about a, li > a")]
    .filter(e => e.checkVisibility() && Math.min(e.offsetWidth, e.offsetHeight) < 44).map(e => e.outerHTML)"""


def check(page, on_phone):
    found = Axe().run(page).response["violations"]
    serious = [(v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] in ("serious", "critical")]
    assert serious == []
    assert not on_phone or page.evaluate(SMALL) == []


@pytest.fixture(params=["light desktop", "dark phone"])
def look(request, phone):
    return {"color_scheme": "dark", **phone} if "phone" in request.param else {}


def test_the_files_that_rank_writes(show, standard, manual, look):
    ranking = standard.rank(manual)
    asked = replace(ranking, query="What is the fare?", matched=False)
    page = show(
        Style("html").piece([asked, ranking], home="index.html", failed=[Failure("a", "empty", "none")]), **look
    )
    page.get_by_role("button", name="table rows").click()
    page.get_by_role("button", name="code block").click()
    page.locator(".best").click()
    page.get_by_role("button", name="Copy or save").click()
    check(page, look)
    check(show(Style("html", Length(9), summary=True).piece(asked), **look), look)
    check(show(html.index([html.Entry("a", "a.html", "The lead.", 8), html.Entry("b", error="none")]), **look), look)


def test_the_servers_pages(tab, serve, look):
    page = tab(address := serve(), **look)
    table = {"name": "a.csv", "mimeType": "text/csv", "buffer": b"id,text\na,The ferry is back."}
    page.get_by_label("Choose files").set_input_files(table)
    page.get_by_label("column of a.csv").wait_for()
    check(page, look)
    page.get_by_role("button", name="Rank").click()
    page.wait_for_url("**/read/*")
    check(page, look)
    page.goto(f"{address}/docs")
    check(page, look)
