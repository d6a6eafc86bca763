"""The main paths in the system's own Firefox. Playwright cannot drive that, so this speaks its Marionette protocol."""

import json
import shutil
import socket
import subprocess
import time

import pytest

from cnatar.writers import html

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
PREFERENCES = 'user_pref("marionette.port", 0); user_pref("network.dns.disabled", true);'  # No calling home.
IN_VIEW = "(box => box?.height > 0 && box.top > 0 && box.bottom < innerHeight)"

pytestmark = pytest.mark.skipif(not FIREFOX, reason="Firefox is not installed")


class Firefox:
    def __init__(self, connection):
        self.stream = connection.makefile("rwb")
        self.receive()
        self.call("WebDriver:NewSession", capabilities={})

    def receive(self):
        return json.loads(self.stream.read(int(b"".join(iter(lambda: self.stream.read(1) or b":", b":")))))

    def call(self, command, **parameters):
        message = json.dumps([0, 1, command, parameters]).encode()
        self.stream.write(b"%d:%b" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        assert not error, error["message"]
        return result.get("value")

    def value(self, expression):
        return self.call("WebDriver:ExecuteScript", script=f"return {expression}", args=[])

    def shows(self, selector):
        box = f"document.querySelector({selector!r})?.getBoundingClientRect()"
        return eventually(lambda: self.value(f"{IN_VIEW}({box})"))

    def element(self, selector):
        [id] = self.call("WebDriver:FindElement", using="css selector", value=selector).values()
        return id

    def click(self, selector):
        self.call("WebDriver:ElementClick", id=self.element(selector))

    def type(self, selector, text):
        self.call("WebDriver:ElementSendKeys", id=self.element(selector), text=text)

    def find(self, text):
        """What the find bar does."""
        self.call("Marionette:SetContext", value="chrome")
        self.value(f"void gBrowser.selectedBrowser.finder.fastFind({text!r}, false, false)")
        self.call("Marionette:SetContext", value="content")


def eventually(condition):
    for _ in range(600):
        if result := condition():
            return result
        time.sleep(0.1)


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    profile = tmp_path_factory.mktemp("profile")
    (profile / "user.js").write_text(PREFERENCES)
    command = [FIREFOX, "--headless", "--marionette", "--remote-allow-system-access", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            port = eventually(lambda: (file := profile / "MarionetteActivePort").exists() and file.read_text())
            with socket.create_connection(("127.0.0.1", int(port)), timeout=120) as connection:
                yield Firefox(connection)
        finally:
            process.terminate()


def test_the_page_folds_finds_and_keeps_its_place(firefox, book, tmp_path):
    (tmp_path / "page.html").write_text(html.page(book, book.top(1)), encoding="utf-8")
    firefox.call("WebDriver:Navigate", url=(tmp_path / "page.html").as_uri())
    assert firefox.value("window.s812.hidden") == "until-found"
    firefox.find("Sentence 812 has")
    assert firefox.shows("#s812")
    assert firefox.value("window.s813.hidden") is False
    top = firefox.value("window.s812.getBoundingClientRect().top")
    for count in (600, 1200, 1):
        firefox.value(f"(window.slider.value = {count}, window.slider.dispatchEvent(new Event('input')))")
    assert abs(firefox.value("window.s812.getBoundingClientRect().top") - top) <= 2
    firefox.click("#more")
    firefox.click("#s812")
    firefox.click("#why-ties button")
    assert firefox.shows("#s223")
    firefox.call("WebDriver:Back")
    assert firefox.shows("#s812")
    firefox.call("WebDriver:Refresh")
    assert firefox.shows("#s812")
    assert firefox.value("window.slider.value") == "2"


def test_a_file_is_ranked_and_asked(firefox, serve, standard, manual):
    firefox.call("WebDriver:Navigate", url=serve())
    firefox.type("#file", str(manual))
    firefox.click("#go")
    assert firefox.shows("#ask")
    firefox.type("#ask input", question := "Where are the lifejackets?")
    firefox.click("#ask button")
    assert firefox.shows("#tour") and firefox.shows(".best")
    assert firefox.value("document.querySelector('.best').textContent") == standard.rank(manual, query=question)[0].text
