"""Every way in, on a small and a large input: `python benchmarks/interfaces.py DATA [PRESET] [ARTICLES]`."""

import json
import shlex
import sys
import tempfile
from pathlib import Path

from timing import CNATAR, command, table

API = "import sys, pathlib, cnatar; list(cnatar.Ranker.load(sys.argv[1]).rank_many(pathlib.Path('in').iterdir()))"
SPACY = """import sys, pathlib, spacy; from cnatar import languages, store
nlp = spacy.load(store.spacy_pipeline(languages.row('en'))); nlp.add_pipe('cnatar', config={'preset': sys.argv[1]})
list(nlp.pipe(path.read_text() for path in pathlib.Path('in').iterdir()))"""


def main(data, preset="standard", articles="100"):
    cnatar, python = shlex.join(CNATAR), shlex.quote(sys.executable)
    rank = f"{cnatar} rank --preset {preset}"
    ways = {
        "directory": f"{rank} in",
        "`--output-dir`": f"{rank} in --output-dir out -q",
        "`--output-dir`, all done": f"{rank} in --output-dir out -q",
        "JSONL": f"{rank} in.jsonl",
        "`--query`": f"{rank} in --query 'Who was hurt?' --words 100",
        "`--merge`": f"{rank} in --merge -n 10",
        "stage pipe": f"{cnatar} parse --preset {preset} in | "
        + " | ".join(f"{cnatar} {stage}" for stage in ("embed", "network", "score", "cluster", "select")),
        "Python API": f"{python} -c {shlex.quote(API)} {preset}",
        "spaCy component": f"{python} -c {shlex.quote(SPACY)} {preset}",
        "`evaluate`, no cache": f"{cnatar} evaluate --dataset in.jsonl --system {preset}",
    }
    lines = (Path(data) / "news-cnn.jsonl").read_text("utf-8").splitlines()
    times = {name: [] for name in ways}
    for count in (1, int(articles)):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "in").mkdir()
            # A last word of its own keeps each text out of the evaluation cache.
            records = [
                record | {"text": f"{record['text']} Tag{folder[-4:]}."} for record in map(json.loads, lines[:count])
            ]
            Path(folder, "in.jsonl").write_text("\n".join(map(json.dumps, records)))
            for number, record in enumerate(records):
                Path(folder, "in", f"{number}.txt").write_text(record["text"], "utf-8")
            for name, line in ways.items():
                times[name].append(command(line, cwd=folder)[0])
    table(
        [f"Seconds, whole process, `{preset}`", "1 article", f"{articles} articles"],
        ([n, *t] for n, t in times.items()),
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
