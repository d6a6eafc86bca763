"""What a page shows of a document, and what can be taken from it, in headless Chromium."""

from dataclasses import replace

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from markupsafe import escape
from playwright.sync_api import expect

from cnatar import Document, Failure
from cnatar.types.ranking import Length
from cnatar.writers import Style, html

MARKUP = "</script><script>window.ran = 1</script><img src=x onerror='window.ran = 1'> \"&amp;\" <!-- {{ 7 * 7 }}"


@pytest.fixture(scope="module")
def ranked_manual(standard, manual):
    return standard.rank(manual)


@pytest.fixture
def meeting(ranking_of):
    return ranking_of(
        [4, 1, 2, 3],
        documents=[Document("meeting.vtt", "", times=((0, 0.0),))],
        speaker=["Orla Venn", "Orla Venn", "Tam", "Orla Venn"],
        time=[5.0, 65.0, 3599.0, 4507.0],
        paragraph=[0, 0, 1, 2],
    )


def test_lists_code_and_tables_are_as_in_the_document(show, ranked_manual, screen):
    page = show(html.page(ranked_manual, ranked_manual.top(1)), **screen)
    page.get_by_role("button", name="1 code block").click()
    assert page.locator(".item:visible .marker").all_text_contents() == ["1.", "2.", "3.", "4."]
    assert page.locator("pre").inner_text() == "enginectl reset --hard\n    enginectl status"
    page.get_by_role("button", name="3 table rows").click()
    assert [row.locator("th, td").all_inner_texts() for row in page.locator("tr").all()] == [
        ["Ticket", "Summer", "Winter"],
        ["Adult", "6.50", "5.00"],
        ["Child", "3.25", ""],
        ["Lorry", "48.00", "41.00"],
    ]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["Moth; Food: Ash; oak", "Bee; Food: Lime"], [["", "Food"], ["Moth", "Ash; oak"], ["Bee", "Lime"]]),
        (["Size: 1; Size: 2"], [["Size", "Size"], ["1", "2"]]),
        (["a; b", "c; d"], [["a", "b"], ["c", "d"]]),
        (["a; b", "c"], [["a; b"], ["c"]]),
        (["A: 1", "B: 2"], [["A"], ["1"], ["B"], ["2"]]),
    ],
)
def test_rows_become_a_table_again(ranking_of, rows, expected):
    page = html.page(ranking_of(range(1, len(rows) + 1), text=rows, kind=["row"] * len(rows)))
    assert [[cell.text for cell in row] for row in BeautifulSoup(page, "html.parser").select("tr")] == expected


@given(st.lists(st.lists(st.sampled_from(["a", "b", "A: ", "B: ", "C: ", "; ", "x"]), min_size=1), min_size=1))
def test_no_cell_of_a_table_is_lost(ranking_of, rows):
    texts = ["".join(row).strip() for row in rows]
    ranking = ranking_of(range(1, len(rows) + 1), text=texts, kind=["row"] * len(rows))
    shown = BeautifulSoup(html.page(ranking), "html.parser").select("tr.s")
    for row, text in zip(shown, texts, strict=True):
        names = row.find_parent("table").select("th")
        assert sum(part.text.count("x") for part in [*names, *row.select("td")]) >= text.count("x")


@pytest.mark.parametrize("media", ["screen", "print"])
def test_speakers_and_times_stand_beside_the_text(show, meeting, screen, media):
    page = show(html.page(meeting), **screen)
    page.emulate_media(media=media)
    expect(page.locator(".side:visible")).to_have_text(["Orla Venn 1:05", "Tam 59:59", "Orla Venn 1:15:07"])
    assert min(side.bounding_box()["x"] for side in page.locator(".side").all()) >= 0


def test_a_merged_page_names_each_sentences_file_and_those_that_failed(show, ranking_of):
    documents = [Document(id, "", pages=((0, 4),)) for id in ("a.pdf", "b.pdf")]
    ranking = ranking_of([1, 2, 3, 4], documents=documents, document=[0, 0, 1, 1], page=[4] * 4, ties=[(3,)] * 4)
    page = show(Style("html", Length(1)).piece(ranking, failed=[Failure("scan.pdf", "no-text-layer", "no <text>")]))
    expect(page.locator(".source:visible")).to_have_text(["a.pdf", "b.pdf"])
    expect(page.locator("#problems")).to_have_text("scan.pdf was left out: no <text>")
    page.locator("#s0").click()
    expect(page.locator("#why-where")).to_have_text("a.pdf · p. 4")
    expect(page.locator("#why-ties small")).to_have_text("b.pdf · p. 4")
    page.get_by_role("button", name="Show 2 sentences").click()
    expect(page.locator(".s:visible")).to_have_text(["Sentence 0.", "Sentence 2.", "Sentence 3."])
    expect(page.locator(".side:visible")).to_have_text(["p. 4", "p. 4"])


def test_why_speaks_plainly_in_the_sentences_own_words(show, standard):
    page = show(html.page(standard.rank("The data were lost.\n\nThe data held the fares. The ferry sailed.")))
    page.locator("#s0").click()
    assert sorted(page.locator("#why-words span").all_text_contents()) == ["data", "lost"]
    expect(page.locator("#why-reason")).to_contain_text("sentence")
    assert page.locator("#s0").evaluate("s => getComputedStyle(s, '::before').content") == "none"


def test_copy_and_save_give_what_the_command_line_writes(show, ranked_manual, meeting, ranking_of):
    awkward = ["1. *a* _b_ c_d", "# <b> a < b", "- [x](y) &amp; $a$ $5", "```\n\tcode", "> é_é ~ #"]
    documents = [Document("a.md", "", title="First"), Document("b.md", "")]
    kinds = ["item", "quote", "prose", "code", "row"]
    merged = ranking_of(range(1, 6), documents=documents, text=awkward, kind=kinds, paragraph=range(5))
    merged = replace(merged, sentences=[replace(s, document=s.index // 3) for s in merged], query="*Why*?")
    for ranking, counts in [(ranked_manual, (1, 7, 19)), (meeting, (2,)), (merged, (5,))]:
        page = show(html.page(ranking), permissions=["clipboard-read", "clipboard-write"])
        for count in counts:
            page.locator("#slider").fill(str(count))
            page.get_by_role("button", name="Copy or save").click()
            page.get_by_role("button", name="Copy as text").click()
            expect(page.get_by_role("status")).to_contain_text(f"Copied {count}")
            copied = page.evaluate("navigator.clipboard.readText()")
            assert copied == Style("text", Length(count), "document").piece(ranking)
            page.get_by_role("button", name="Copy or save").click()
            with page.expect_download() as saved:
                page.get_by_role("button", name="Save as Markdown").click()
            assert saved.value.suggested_filename.endswith("summary.md")
            assert saved.value.path().read_text() == Style("markdown", Length(count), with_query=True).piece(ranking)


def test_select_all_takes_the_text_that_is_shown_and_no_control(show, ranking_of):
    page = show(html.page(ranking_of()), permissions=["clipboard-read"])
    page.keyboard.press("Control+a")
    page.keyboard.press("Control+c")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert " ".join(copied.split()) == "test.txt Sentence 0. Sentence 3. Sentence 6."


def test_a_summary_page_holds_the_summary_alone(cli, show, manual, ranked_manual):
    source = cli("summarize", manual, "--format", "html").out
    chosen = [sentence.text for sentence in ranked_manual.top(3, order="document")]
    assert show(source).locator(".s").all_text_contents() == chosen
    others = [unit.text for unit in [*ranked_manual, *ranked_manual.unranked] if unit.kind != "heading"]
    assert {text for text in others if str(escape(text)) in source} == set(chosen)
    assert "<script" not in source
    assert "zeppelin" in cli("rank", manual, "--format", "html", "-n", 3).out


def test_markup_in_a_document_stays_text(show, ranking_of):
    fields = {name: [MARKUP] * 2 for name in ("text", "marker", "speaker")}
    ranking = ranking_of([1, 2], "a", [Document(MARKUP, "", title=MARKUP)], MARKUP, **fields, keywords=[(MARKUP,)] * 2)
    page = show(html.page(ranking), bypass_csp=True)
    page.locator("#s0").click()
    assert page.locator(".s, .speaker, .marker, #question, #why-words").all_text_contents() == [MARKUP] * 6
    assert (page.title(), page.evaluate("window.ran"), page.locator("script, img").count()) == (MARKUP, None, 2)


@given(st.lists(st.sampled_from(["<", ">", "&", '"', "'", "</span>", "&lt;", "a", "é", "\u202e", "\x1b"]), min_size=1))
def test_any_text_comes_back_from_the_page_with_its_controls_spelled_out(ranking_of, pieces):
    text = "".join(pieces)
    shown = BeautifulSoup(html.page(ranking_of([1], text=[text])), "html.parser").select_one(".s").text
    assert shown == text.replace("\u202e", "\\u202e").replace("\x1b", "\\x1b")


def test_without_javascript_the_whole_text_is_there_and_the_best_stands_out(show, ranking_of):
    page = show(html.page(ranking_of()), java_script_enabled=False)
    assert page.locator(".s:visible").count() == 8
    expect(page.locator("#slider")).to_be_hidden()
    expect(page.locator("#s0")).to_have_css("color", "rgb(30, 29, 27)")
    expect(page.locator("#s1")).not_to_have_css("color", "rgb(30, 29, 27)")


def test_dark_mode_is_dark_on_a_screen_and_not_in_print(show, ranking_of):
    page = show(html.page(ranking_of()), color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(23, 24, 26)")
    page.emulate_media(media="print")
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    expect(page.locator("#slider")).to_be_hidden()
    expect(page.locator(".s:visible")).to_have_text(["Sentence 0.", "Sentence 3.", "Sentence 6."])


def test_the_index_links_to_pages_with_awkward_names(show, ranking_of, tmp_path):
    name = "javascript:a #1? <b>%20.html"
    (tmp_path / name).write_text(html.page(ranking_of()), encoding="utf-8")
    page = show(html.index([html.Entry(name, name, "The lead.", 8), html.Entry("scan.pdf", error="no <text>")]))
    expect(page.locator(".error")).to_have_text("no <text>")
    page.get_by_role("link", name=name).click()
    expect(page).to_have_title("test.txt")
