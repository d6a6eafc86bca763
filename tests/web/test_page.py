"""The page, driven in headless Chromium."""

import random
from dataclasses import replace

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from playwright.sync_api import expect

from cnatar.types.document import Document
from cnatar.types.ranking import RankedSentence, Ranking
from cnatar.writers import html

RANKS = [1, 5, 6, 2, 7, 8, 3, 4]


def ranking_of(ranks=RANKS, texts=None, id="test.txt", **columns):
    """Three sentences to a paragraph. `columns` give other fields, a value for each sentence."""
    count = len(ranks)
    sentences = [
        RankedSentence(
            rank, index, texts[index] if texts else f"Sentence {index}.", 0, 0, index // 3, 1 / count, index % 2
        )
        for index, rank in enumerate(ranks)
    ]
    sentences = [replace(s, **{name: values[s.index] for name, values in columns.items()}) for s in sentences]
    documents = [Document(id, "")] * (1 + max(sentence.document for sentence in sentences))
    return Ranking(id, "en", count, sorted(sentences, key=lambda s: s.rank), documents, None)


@pytest.fixture
def show(tab, tmp_path):
    def show(page, **context):
        (tmp_path / "page.html").write_text(page, encoding="utf-8")
        return tab((tmp_path / "page.html").as_uri(), **context)

    return show


def visible(page):
    return page.evaluate(
        "[...document.querySelectorAll('.s')].filter(s => s.checkVisibility()).map(s => +s.id.slice(1))"
    )


def test_the_slider_goes_from_the_top_sentence_to_the_whole_text(show, standard, article):
    ranking = standard.rank(article)
    page = show(html.page(ranking))
    for count in (1, 4, len(ranking)):
        page.locator("#slider").fill(str(count))
        expected = [sentence.text for sentence in ranking.top(count, order="document")]
        assert page.locator(".s.in:visible").all_text_contents() == expected
        expect(page.locator("#amount")).to_contain_text(f"{count} of {len(ranking)}")
    assert page.locator(".fold").count() == 0
    assert page.locator("main :has(> .s)").count() == len({sentence.paragraph for sentence in ranking})


def test_the_cut_that_was_asked_for_is_open_at_first(show):
    ranking = ranking_of()
    assert visible(show(html.page(ranking, replace(ranking, sentences=[ranking[1], ranking[4]])))) == [1, 3]


def test_a_hidden_run_opens_in_place_and_closes_again(show):
    page = show(html.page(ranking_of()))
    assert visible(page) == [0, 3, 6]
    page.get_by_role("button", name="Show 2 sentences").nth(1).click()
    assert visible(page) == [0, 3, 4, 5, 6]
    page.get_by_role("button", name="Hide 2 sentences").press("Enter")
    assert visible(page) == [0, 3, 6]


def test_the_keyboard_reaches_everything(show):
    page = show(html.page(ranking_of(keywords=[("ferry", "fare")] * 8, ties=[(5,)] * 8)))
    for key, expected in [("+", [0, 3, 6, 7]), ("-", [0, 3, 6]), ("0", list(range(8))), ("2", [0, 3])]:
        page.keyboard.press(key)
        assert visible(page) == expected
    page.locator("#slider").press("ArrowRight")
    assert visible(page) == [0, 3, 6]
    for key in ("j", "j", "j", "k", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#why-rank")).to_have_text("Rank 2 of 8")
    assert page.locator("#why-words span").all_text_contents() == ["ferry", "fare"]
    for key in ("Tab", "Tab", "Enter"):  # Past the close button, to the tied sentence, which is folded.
        page.keyboard.press(key)
    expect(page.locator("#s5")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator("#why")).to_be_hidden()


def test_a_topic_marks_its_sentences(show):
    page = show(html.page(ranking_of(keywords=[("ferry",), ("fare",)] * 4)))
    page.get_by_role("button", name="fare").click()
    assert [span.get_attribute("id") for span in page.locator(".marked").all()] == ["s1", "s3", "s5", "s7"]


def test_a_heading_stays_over_what_is_shown_of_its_section(show):
    kinds = ["heading", "heading", "prose", "heading", "prose"]
    page = show(html.page(ranking_of([3, 4, 2, 5, 1], kind=kinds, paragraph=range(5))))
    page.locator("#slider").fill("1")
    assert (page.title(), visible(page)) == ("Sentence 0.", [0, 3, 4])


def test_list_items_keep_their_numbers(standard):
    page = html.page(
        standard.rank("Bring these.\n\n9. A ticket for the ferry.\n10. A coat.\n\nAnd these.\n\n- Boots.\n- A map.")
    )
    assert [item["data-marker"] for item in BeautifulSoup(page, "html.parser").select(".item")] == [
        "9.",
        "10.",
        "•",
        "•",
    ]


def test_a_merged_page_names_each_source_and_folds_within_it(show):
    ranking = ranking_of([1, 2, 3, 4], document=[0, 0, 1, 1], source=["a.txt"] * 2 + ["b.txt"] * 2, paragraph=[0] * 4)
    page = show(html.page(ranking, ranking.top(1)))
    assert page.locator(".source:visible").all_text_contents() == ["a.txt", "b.txt"]
    page.get_by_role("button", name="Show 2 sentences").click()
    assert visible(page) == [0, 2, 3]


def test_a_document_of_50000_words_on_a_phone(show):
    ranks = random.Random(0).sample(range(1, 2501), 2500)
    texts = ["word " * 19 + "x" * (200 if rank == 1 else 1) for rank in ranks]
    page = show(html.page(ranking_of(ranks, texts)), viewport={"width": 360, "height": 700})
    assert len(visible(page)) == 25
    page.locator("#slider").fill("1200")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    map = page.locator("#map").bounding_box()
    page.mouse.click(map["x"] + 5, map["y"] + map["height"] / 2)
    middle = page.locator(".s:focus")
    assert abs(int(middle.get_attribute("id")[1:]) - 1250) < 30

    # A step of the slider keeps the reader's place, and touches a few elements rather than all of them.
    page.evaluate("""changes = 0; new MutationObserver(records => changes += records.length)
        .observe(document.querySelector('article'), {subtree: true, childList: true, attributes: true})""")
    page.keyboard.press("+")
    assert 0 < page.evaluate("changes") < 20
    page.keyboard.press("0")
    expect(middle).to_be_in_viewport()
    assert len(visible(page)) == 2500


def test_markup_in_a_document_stays_text(show):
    text = "</script><script>window.ran = 1</script><img src=x onerror='window.ran = 1'> \"&amp;\" <!-- {{ 7 * 7 }}"
    ranking = ranking_of([1, 2], [text] * 2, id=text, keywords=[('"><script>',)] * 2, ties=[(1,), (0,)])
    page = show(html.page(ranking), bypass_csp=True)
    page.locator("#s0").click()
    assert page.locator(".s").all_text_contents() == [text, text]
    assert (page.title(), page.locator("#why-words").inner_text()) == (text, '"><script>')
    assert (page.evaluate("window.ran"), page.locator("script, img").count()) == (None, 1)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.sampled_from(["<", ">", "&", '"', "'", "</span>", "&lt;", "a", "é", "\u202e"]), min_size=1))
def test_any_text_comes_back_from_the_page(pieces):
    text = "".join(pieces)
    assert BeautifulSoup(html.page(ranking_of([1], [text])), "html.parser").select_one(".s").text == text


def test_without_javascript_the_whole_text_is_there_and_the_best_stands_out(show):
    page = show(html.page(ranking_of()), java_script_enabled=False)
    assert page.locator(".s:visible").count() == 8
    expect(page.locator("#slider")).to_be_hidden()
    expect(page.locator("#s0")).to_have_css("color", "rgb(30, 29, 27)")
    expect(page.locator("#s1")).not_to_have_css("color", "rgb(30, 29, 27)")


def test_dark_mode_is_dark_on_a_screen_and_not_in_print(show):
    page = show(html.page(ranking_of()), color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(23, 24, 26)")
    page.emulate_media(media="print")
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    expect(page.locator("#slider")).to_be_hidden()
    assert visible(page) == [0, 3, 6]


def test_the_index_links_to_pages_with_awkward_names(show, tmp_path):
    name = "javascript:a #1? <b>%20.html"
    (tmp_path / name).write_text(html.page(ranking_of()), encoding="utf-8")
    page = show(html.index([html.Entry(name, name, "The lead.", 8), html.Entry("scan.pdf", error="no <text>")]))
    expect(page.locator(".error")).to_have_text("no <text>")
    page.get_by_role("link", name=name).click()
    expect(page).to_have_title("test.txt")
