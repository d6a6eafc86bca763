"""Load the server beside directory mode, and time the reading page on a long document. Loopback only.

python benchmarks/server.py ARTICLES.jsonl [--preset P] [--requests 200] [--clients 16] [--page-words 200000]
"""

import json
import re
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path

import click
import httpx
import psutil
from playwright.sync_api import sync_playwright

import cnatar
from cnatar.cli import options
from cnatar.writers import html

CNATAR = [sys.executable, "-m", "cnatar"]
FAULTS = {3: "malformed", 7: "dropped"}  # By the request's last digit.
QUESTIONS = ["Who was arrested?", "What did it cost?", "Where did it happen?", "Who won?", "What comes next?"]

# From the slider's event until the frame that shows it has been painted.
MOVE_SLIDER = """async value => {
    const slider = document.getElementById("slider"), start = performance.now();
    slider.value = value;
    slider.dispatchEvent(new Event("input"));
    await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    return performance.now() - start;
}"""


@click.command()
@click.argument("articles", type=click.File(encoding="utf-8"))
@options.preset
@click.option("--requests", type=click.IntRange(10, 10_000), default=200, show_default=True)
@click.option("--clients", type=click.IntRange(1, 64), default=16, show_default=True)
@click.option("--page-words", type=click.IntRange(100, 500_000), default=200_000, show_default=True)
@click.option("--only", type=click.Choice(["server", "question", "page"]))
def main(articles, preset, requests, clients, page_words, only):
    """ARTICLES has a {"text"} record a line."""
    texts = [json.loads(line)["text"] for line in articles]
    with tempfile.TemporaryDirectory() as folder:
        if only in (None, "server"):
            compare(list(islice(cycle(texts), requests)), preset, clients, Path(folder))
        if only in (None, "question"):
            time_questions(texts, preset)
        if only in (None, "page"):
            time_page(texts, page_words, Path(folder))


def compare(texts, preset, clients, folder):
    good = {number: text for number, text in enumerate(texts) if number % 10 not in FAULTS}
    start_up, _ = rank_folder({0: "The ferry resumed service."}, preset, folder / "one")
    whole, expected = rank_folder(good, preset, folder / "all")
    seconds, answers, memory = load_server(texts, preset, clients)
    right = sum(answers[number] == {**expected[number], "id": str(number)} for number in good)
    refused = [answers[number] == 400 for number in range(3, len(texts), 10)]
    served, ranked = len(good) / seconds, len(good) / (whole - start_up)
    click.echo(f"{len(texts)} requests from {clients} clients, --preset {preset}")
    click.echo(f"  records equal to directory mode's  {right} of {len(good)}")
    click.echo(f"  malformed and answered with 400    {sum(refused)} of {len(refused)}")
    click.echo(f"  dropped midway                     {len(texts) - len(good) - len(refused)}")
    click.echo(f"  server                             {served:.2f} documents/s")
    click.echo(f"  directory mode, less its start-up  {ranked:.2f} documents/s ({len(good) / whole:.2f} with it)")
    click.echo(f"  server over directory mode         {served / ranked:.0%}")
    click.echo(f"  memory after each fifth            {', '.join(f'{size / 1e6:.0f}' for size in memory)} MB")
    if right < len(good) or not all(refused):
        raise click.ClickException("requests were lost or mixed up")


def rank_folder(texts, preset, folder):
    """The seconds that directory mode takes, and its records."""
    (folder / "in").mkdir(parents=True)
    for number, text in texts.items():
        (folder / "in" / f"{number}.txt").write_bytes(text.encode())
    start = time.perf_counter()
    subprocess.run([*CNATAR, "rank", "in", "--output-dir", "out", "--preset", preset, "-q"], cwd=folder, check=True)
    seconds = time.perf_counter() - start
    return seconds, {number: json.loads((folder / f"out/in/{number}.txt.jsonl").read_bytes()) for number in texts}


@contextmanager
def serving(preset):
    """A client of a warm server, and the server's process."""
    command = [*CNATAR, "serve", "--port", "0", "--preset", preset]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            port = next(int(found[1]) for line in server.stderr if (found := re.search(r"127.0.0.1:(\d+)", line)))
            client = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=600, trust_env=False)
            client.post("/rank?query=When?", content="The ferry resumed service.").raise_for_status()
            yield client, psutil.Process(server.pid)
        finally:
            server.terminate()


def load_server(texts, preset, clients):
    """The seconds taken, each request's answer, and the server's resident bytes along the way."""
    with serving(preset) as (client, process), ThreadPoolExecutor(clients) as pool:
        answers, memory, start = [], [], time.perf_counter()
        for answer in pool.map(lambda number: send(client, number, texts[number]), range(len(texts))):
            answers.append(answer)
            if len(answers) % (len(texts) // 5) == 0:
                memory.append(process.memory_info().rss)
        return time.perf_counter() - start, answers, memory


def time_questions(texts, preset):
    """Of an open document of 10,000 words, from the request to the whole page."""
    with serving(preset) as (client, _):
        opened = client.post("/read", data={"text": first_words("\n\n".join(texts), 10_000)})
        pages = [client.get(opened.headers["Location"], params={"query": question}) for question in QUESTIONS]
    seconds = statistics.median(page.raise_for_status().elapsed.total_seconds() for page in pages)
    click.echo(f"A document of 10,000 words opens in {opened.elapsed.total_seconds():.2f} s")
    click.echo(f"  and a question of it takes {seconds:.2f} s, the median of {len(pages)}")


def first_words(text, count):
    return "".join(islice(cycle(re.findall(r"\S+\s*", text + "\n\n")), count))


def send(client, number, text):
    body, fault = json.dumps({"id": str(number), "text": text}), FAULTS.get(number % 10)
    if fault == "dropped":
        with socket.create_connection(("127.0.0.1", client.base_url.port)) as connection:
            head = f"POST /rank HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n\r\n"
            return connection.sendall((head + body[: len(body) // 2]).encode())
    response = client.post("/rank", content=body[:-5] if fault else body, headers={"Content-Type": "application/json"})
    return response.json() if response.is_success else response.status_code


def time_page(texts, words, folder):
    """Of a book with a chapter for each article, in paragraphs of a few sentences."""
    chapters = (re.sub(r"(.{250,}?\w\w\w[.?!]) +(?=[A-Z])", r"\1\n\n", text) for text in texts)
    text = "\n\n".join(f"Chapter {number}\n\n{chapter}" for number, chapter in enumerate(chapters, 1))
    ranking = cnatar.rank(first_words(text, words), preset="fast")
    start = time.perf_counter()
    page = html.page(ranking)
    built = time.perf_counter() - start
    size = (folder / "page.html").write_bytes(page.encode())
    count = len(ranking)
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        start = time.perf_counter()
        tab.goto((folder / "page.html").as_uri())
        tab.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
        opened = time.perf_counter() - start
        single = [tab.evaluate(MOVE_SLIDER, value) for value in range(26, 76)]
        tab.evaluate(MOVE_SLIDER, count // 2)
        tab.evaluate("scrollTo(0, document.body.scrollHeight / 2)")
        drag = [
            tab.evaluate(MOVE_SLIDER, round(count * step / 100))
            for step in [*range(50, 100), *range(100, 0, -1), *range(1, 50)]
        ]
        jumps = [tab.evaluate(MOVE_SLIDER, value) for value in [count, 1, count // 2, 1] * 3]
    click.echo(f"The page of {words:,} words, {count:,} sentences")
    click.echo(f"  built in {built * 1000:.0f} ms, {size / 1e6:.2f} MB, opened in {opened * 1000:.0f} ms")
    for name, times in (
        ("a step of one sentence", single),
        ("a 1% step, halfway down", drag),
        ("a jump of half its length or all", jumps),
    ):
        click.echo(f"  {name}: median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms")


if __name__ == "__main__":
    main()
