"""A headless browser, and servers on a free loopback port."""

import shutil
import socket
import threading

import pytest
import uvicorn
from playwright.sync_api import sync_playwright

from cnatar.server import Limits, create_app


@pytest.fixture(scope="module")
def browser():
    """The system's Chromium, or else the one that `playwright install chromium` fetched."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def tab(browser):
    """Opens an address. The test fails if a page's script does, or if a page fetches anything."""
    contexts, faults = [], []

    def open(address, **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.set_default_timeout(20_000)
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.on("request", lambda request: request.is_navigation_request() or faults.append(request.url))
        page.goto(address)
        return page

    yield open
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def serve(standard):
    """Starts a server in this process, and returns its address."""
    running = []

    def start(ranker=standard, **limits):
        listener = socket.create_server(("127.0.0.1", 0))
        server = uvicorn.Server(uvicorn.Config(create_app(ranker, Limits(**limits)), log_config=None, lifespan="off"))
        running.append((server, threading.Thread(target=server.run, args=([listener],), daemon=True)))
        running[-1][1].start()
        return f"http://127.0.0.1:{listener.getsockname()[1]}"

    yield start
    for server, thread in running:
        server.should_exit = server.force_exit = True
        thread.join()
