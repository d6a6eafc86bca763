"""A headless browser, and servers on a free loopback port."""

import random
import shutil
import socket
import threading
from dataclasses import replace
from pathlib import Path

import pytest
import uvicorn
from playwright.sync_api import sync_playwright

from cnatar import Document, RankedSentence, Ranking
from cnatar.server import Limits, connections, create_app

SCREENS = {
    "desktop": {"viewport": {"width": 1366, "height": 800}},
    "phone": {"viewport": {"width": 360, "height": 700}, "is_mobile": True, "has_touch": True},
}


@pytest.fixture(scope="module")
def browser():
    """The system's Chromium, or else the one that `playwright install chromium` fetched."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])


@pytest.fixture
def tab(browser):
    """Opens an address. The test fails if a page's script does, or if a page fetches from elsewhere."""
    contexts, faults = [], []

    def open(address, **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.set_default_timeout(20_000)
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        own = address + "/" if address.startswith("http") else "blob:"
        page.on("request", lambda r: r.is_navigation_request() or r.url.startswith(own) or faults.append(r.url))
        page.goto(address)
        return page

    yield open
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture(params=SCREENS)
def screen(request):
    return SCREENS[request.param]


@pytest.fixture
def phone():
    return SCREENS["phone"]


@pytest.fixture
def show(tab, tmp_path):
    """Opens a page's text as a file."""

    def show(page, **options):
        (tmp_path / "page.html").write_text(page, encoding="utf-8")
        return tab((tmp_path / "page.html").as_uri(), **options)

    return show


@pytest.fixture(scope="session")
def ranking_of():
    """Makes a ranking with three sentences to a paragraph. `columns` give other fields, a value for each sentence."""

    def make(ranks=(1, 5, 6, 2, 7, 8, 3, 4), id="test.txt", documents=None, query=None, **columns):
        sentences = [
            RankedSentence(rank, n, f"Sentence {n}.", 99 * n, 99 * n + 9, n // 3, 1 / rank, n % 2)
            for n, rank in enumerate(ranks)
        ]
        sentences = [replace(s, **{name: values[s.index] for name, values in columns.items()}) for s in sentences]
        sentences.sort(key=lambda sentence: sentence.rank)
        return Ranking(id, "en", len(ranks), sentences, documents or [Document(id, "")], None, query)

    return make


@pytest.fixture(scope="session")
def book(ranking_of):
    """1,200 sentences in 12 chapters of four sections, each of which opens with its heading."""
    places = range(1200)
    headings = {n for n in places if n % 100 in (0, 1, 25, 50, 75)}
    sections = [(f"Chapter {n // 100}", f"Section {n // 25}")[: 1 if n % 100 == 0 else 2] for n in places]
    order = sorted(random.Random(0).sample(places, len(places)), key=headings.__contains__)
    ranks = {n: rank for rank, n in enumerate(order, 1)}
    return ranking_of(
        [ranks[n] for n in places],
        text=[
            sections[n][-1] if n in headings else f"Sentence {n} has {'some words ' * (n % 9)}in it." for n in places
        ],
        kind=["heading" if n in headings else "prose" for n in places],
        paragraph=[-n if n in headings else 1 + n // 5 for n in places],
        section=sections,
        topic=[n % 42 for n in places],
        keywords=[(f"word{n % 42}",) for n in places],
        ties=[((n + 611) % 1200,) for n in places],
    )


@pytest.fixture(scope="session")
def manual():
    return Path(__file__).with_name("manual.md")


@pytest.fixture
def serve(standard):
    """Starts a server in this process, and returns its address."""
    running = []

    def start(ranker=standard, tokenizers=(), **limits):
        listener = socket.create_server(("127.0.0.1", 0))
        server = uvicorn.Server(
            connections.config(create_app(ranker, Limits(**limits), tokenizers=tokenizers), Limits(**limits))
        )
        running.append((server, threading.Thread(target=server.run, args=([listener],), daemon=True)))
        running[-1][1].start()
        return f"http://127.0.0.1:{listener.getsockname()[1]}"

    yield start
    for server, thread in running:
        server.should_exit = server.force_exit = True
        thread.join()
