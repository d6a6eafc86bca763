"""The slider, the folds and the reader's place, driven in headless Chromium."""

from dataclasses import replace

from playwright.sync_api import expect

from cnatar.writers import html


def visible(page):
    return page.evaluate("[...document.querySelectorAll('.s:not([hidden])')].map(s => +s.id.slice(1))")


def top(page, id):
    """Once the browser has drawn what it was going to."""
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return round(page.locator(id).bounding_box()["y"])


def read_halfway(page):
    """Open half of the book, and scroll to its middle. Returns a sentence on the screen."""
    page.keyboard.press("5")
    id = f"#s{next(place for place in visible(page) if place > 610)}"
    for _ in range(2):
        page.locator(id).evaluate("s => s.scrollIntoView({block: 'center'})")
        top(page, id)
    return id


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


def test_the_cut_that_was_asked_for_is_open_at_first_and_after_plus_and_minus(show, ranking_of):
    ranking = ranking_of()
    page = show(html.page(ranking, replace(ranking, sentences=[ranking[1], ranking[4]])))
    assert visible(page) == [1, 3]
    page.keyboard.press("+")
    assert visible(page) == [0, 1, 3]
    page.keyboard.press("-")
    assert visible(page) == [1, 3]


def test_a_fold_opens_in_place_stays_open_under_the_slider_and_closes_again(show, ranking_of, screen):
    page = show(html.page(ranking_of()), **screen)
    assert visible(page) == [0, 3, 6]
    expect(page.locator("#s4")).to_be_hidden()
    page.get_by_role("button", name="Show 2 sentences").nth(1).click()
    page.get_by_role("button", name="One sentence more").click()
    assert visible(page) == [0, 3, 4, 5, 6, 7]
    page.get_by_role("button", name="Hide 2 sentences").press("Enter")
    assert visible(page) == [0, 3, 6, 7]


def test_every_heading_shows_with_a_fold_of_its_own_and_is_in_the_outline(show, book, screen):
    page = show(html.page(book, book.top(1)), **screen)
    assert [page.locator(f"article {tag}:not([hidden])").count() for tag in ("h2", "h3", "h3 .fold")] == [12, 48, 48]
    if "is_mobile" in screen:
        page.get_by_role("button", name="Contents").click()
    assert page.locator("#outline a").count() == 60
    page.get_by_role("link", name="Section 30").click()
    expect(page.get_by_role("heading", name="Section 30")).to_be_in_viewport()
    expect(page.locator("#outline [aria-current]")).to_have_text("Section 30")
    page.go_back()
    expect(page.locator("h1")).to_be_in_viewport()


def test_the_browsers_find_opens_the_fold_at_its_match(show, book):
    page = show(html.page(book, book.top(1)))
    assert 812 not in visible(page)
    # A link to a phrase runs the same search as the find bar, which no test can reach.
    page.goto(f"{page.url}#:~:text=Sentence%20812%20has")
    expect(page.locator("#s812")).to_be_in_viewport()
    expect(page.get_by_role("button", name="Hide 23 sentences")).to_have_count(1)


def test_the_slider_returns_to_the_same_place(show, book, screen):
    page = show(html.page(book), **screen)
    id = read_halfway(page)
    before = top(page, id)
    for count in (300, 1, 1200, 600):
        page.locator("#slider").fill(str(count))
        top(page, "#s600")
    assert abs(top(page, id) - before) <= 1


def test_a_step_touches_a_few_elements_and_nothing_overflows(show, book, phone):
    page = show(html.page(replace(book, sentences=[replace(book[0], text="x" * 200), *book[1:]])), **phone)
    page.evaluate("""changes = 0; new MutationObserver(records => changes += records.length)
        .observe(document.querySelector('article'), {subtree: true, childList: true, attributes: true})""")
    page.keyboard.press("+")
    assert 0 < page.evaluate("changes") < 25
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_reload_keeps_the_layer_the_folds_and_the_place(show, book, screen):
    page = show(html.page(book), **screen)
    page.locator(".fold").first.click()
    id = read_halfway(page)
    before = visible(page), top(page, id)
    page.reload()
    assert visible(page) == before[0]
    assert abs(top(page, id) - before[1]) <= 1


def test_back_returns_from_a_tied_sentence(show, book, screen):
    page = show(html.page(book), **screen)
    id = read_halfway(page)
    page.locator(id).dispatch_event("click")
    before = visible(page), top(page, id)
    page.locator("#why-ties button").click()
    tied = page.locator(f"#s{(int(id[2:]) + 611) % 1200}")
    expect(tied).to_be_in_viewport()
    page.go_back()
    expect(page.locator(id)).to_contain_class("asked")
    assert visible(page) == before[0]
    assert abs(top(page, id) - before[1]) <= 1
    page.go_forward()
    expect(tied).to_be_in_viewport()


def test_the_keyboard_reaches_everything(show, ranking_of):
    page = show(html.page(ranking_of(keywords=[("ferry", "fare")] * 8, ties=[(5,)] * 8)))
    for key, expected in [("+", [0, 3, 6, 7]), ("-", [0, 3, 6]), ("0", list(range(8))), ("2", [0, 3])]:
        page.keyboard.press(key)
        assert visible(page) == expected
    page.locator("#slider").press("ArrowRight")
    assert visible(page) == [0, 3, 6]
    for key in ("j", "j", "j", "k", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#why-rank")).to_have_text("Ranked 2nd of 8")
    assert page.locator("#why-words span").all_text_contents() == ["ferry", "fare"]
    for key in ("Tab", "Tab", "Tab", "Enter"):  # Past the close button and the topic, to a tie that is folded.
        page.keyboard.press(key)
    expect(page.locator("#s5")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator("#why")).to_be_hidden()


def test_the_keys_go_to_the_next_best_sentence_and_ask_why(show, book):
    page = show(html.page(book))
    for key in ("n", "n", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#why-rank")).to_contain_text("Ranked 2nd")


def test_the_map_goes_to_a_place_by_pointer_and_by_keyboard(show, book, screen):
    page = show(html.page(book), **screen)
    map = page.get_by_role("slider", name="Map of the document")
    map.click()
    assert abs(int(page.locator(".s:focus").get_attribute("id")[1:]) - 600) < 30
    expect(page.locator(".s:focus")).to_be_in_viewport()
    for key in ("End", "ArrowUp", "Enter"):
        map.press(key)
    assert 1160 < int(page.locator(".s:focus").get_attribute("id")[1:]) < 1195
    expect(page.locator(".s:focus")).to_be_in_viewport()


def test_every_topic_shows_its_sentences_and_their_count(show, book, screen):
    page = show(html.page(book), **screen)
    layer = visible(page)
    page.get_by_role("button", name="37 more topics").click()
    last = page.locator("#topics .topic").last
    topic = int(last.get_attribute("data-topic"))
    own = sorted(s.index for s in book if s.topic == topic and s.kind == "prose")
    expect(last).to_have_text(f"word{topic} {len(own)}")
    last.click()
    assert page.locator(".s.in").evaluate_all("all => all.map(s => +s.id.slice(1))") == own
    page.get_by_role("button", name="Next").click()
    expect(page.locator("#tour-place")).to_contain_text(f"2 of {len(own)}")
    expect(page.locator(f"#s{own[1]}")).to_be_in_viewport()
    page.get_by_role("button", name="Leave the topic").click()
    assert visible(page) == layer


def test_a_question_opens_at_its_best_answer_and_steps_to_the_next(show, book, screen):
    page = show(html.page(replace(book, query="Which sentence?"), book.top(2)), **screen)
    for button, rank in [(None, 1), ("Next", 2), ("Next", 3), ("Previous", 2)]:
        if button:
            page.get_by_role("button", name=button).click()
        expect(page.locator(f"#s{book[rank - 1].index}.best")).to_be_in_viewport(ratio=1)
        expect(page.get_by_text("Which sentence?")).to_be_in_viewport()
    expect(page.locator("#unmatched")).to_be_hidden()


def test_several_questions_share_a_page(show, ranking_of):
    who, when = ranking_of(query="Who?"), replace(ranking_of(range(8, 0, -1), query="When?"), matched=False)
    page = show(html.render("page.html", **html.page_values([(who, None), (when, None)])))
    page.get_by_label("Question").select_option("When?")
    assert visible(page) == [5, 6, 7]
    expect(page.get_by_text("Nothing here seems to answer this")).to_be_visible()
    page.go_back()
    expect(page.get_by_label("Question")).to_have_value("Who?")
    assert visible(page) == [0, 3, 6]
