"""What a ranking command or a stage was asked to do, built once from its options."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import click

from cnatar.cli.destination import is_terminal
from cnatar.cli.options import pick
from cnatar.corpus.discovery import Inputs
from cnatar.corpus.questions import Questions
from cnatar.errors import UsageError
from cnatar.readers import ReadOptions
from cnatar.settings import Runtime, Settings
from cnatar.types.ranking import Length
from cnatar.writers import Style


@dataclass(frozen=True)
class Request:
    inputs: Inputs
    style: Style
    questions: Questions
    settings: Mapping[str, Any]
    """Those that the command names. A stage lays them over the ones in its input."""
    runtime: Runtime
    merge: bool = False
    with_id: bool | None = None
    output: str | None = None
    output_dir: str | None = None
    force: bool = False
    jobs: int | None = None
    ray: bool = False
    ray_address: str | None = None
    quiet: bool = False
    verbose: bool = False

    def __post_init__(self) -> None:
        if self.output_dir and (self.output or self.merge):
            raise UsageError(f"{'-o' if self.output else '--merge'} gives one output; leave out --output-dir")
        if (self.ray or self.ray_address) and not self.output_dir:
            raise UsageError("--ray writes a file for each input; give --output-dir")
        if self.style.format == "pdf" and self.style.terminal:
            raise UsageError("a PDF is not for a terminal; give -o FILE or --output-dir")
        if self.style.format == "pdf" and (self.merge or self.questions.several):
            raise UsageError("--format pdf highlights one ranking in one PDF; give one --query at most, and no --merge")

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> Self:
        paths = values["paths"] or (() if values.get("files_from") else _standard_input())
        reading = ReadOptions(**pick(ReadOptions, values), to_highlight=values.get("format") == "pdf")
        inputs = Inputs(paths, values.get("files_from"), values.get("null", False), reading)
        questions = Questions(values.get("query", ()), values.get("query_field"))
        terminal = not values.get("output_dir") and is_terminal(values["output"])
        usual: dict[str, Any] = {
            "format": "jsonl" if values.get("output_dir") else "table" if terminal else "text",
            "with_id": inputs.several,
            "with_query": questions.several,
        }
        style = Style(length=Length(**pick(Length, values)), terminal=terminal, **usual | pick(Style, values))
        runtime = Runtime(**pick(Runtime, values))
        return cls(inputs, style, questions, pick(Settings, values), runtime, **pick(cls, values))

    def shown_only(self, settings: Settings) -> Settings:
        """These settings without the work that the output would not show."""
        layered = self.style.format == "html" and not self.style.summary
        topics = layered or self.style.format in ("table", "json", "jsonl", "tsv") or settings.selection != "coverage"
        return settings.but(topics=topics and settings.topics, explain=layered)

    def load_tokenizer(self) -> None:
        """Now, so that a wrong name stops the run before any work, and workers find it downloaded."""
        if self.style.length.tokens:
            from cnatar.tokens import token_counter

            token_counter(self.style.length.tokenizer, self.runtime.offline)


def _standard_input() -> tuple[str]:
    """What a command reads when it is given no path. Waiting on a terminal would look like a hang."""
    if sys.stdin and sys.stdin.isatty():
        context = click.get_current_context()
        summary = context.command.get_short_help_str(limit=200)
        hint = f"Give a path, or pipe something in. `{context.command_path} --help` lists the options."
        click.echo(f"{context.get_usage()}\n\n{summary}\n{hint}", err=True)
        context.exit(2)
    return ("-",)
