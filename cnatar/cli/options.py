"""Options that several commands share, grouped by the stage that reads them."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from typing import Any, TypeVar, get_args

import click

from cnatar.settings import PRESETS, Device, Precision, Runtime, Settings, Structure

Command = TypeVar("Command", bound=Callable[..., Any])
Option = Callable[[Any], Any]


def group(*options: Option) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def pick(kind: type, values: Mapping[str, Any]) -> dict[str, Any]:
    """Those of a command's options that were given, and are fields of the dataclass `kind`."""
    return {field.name: values[field.name] for field in fields(kind) if values.get(field.name) is not None}


def take(kind: type, values: dict[str, Any]) -> dict[str, Any]:
    """Remove from a command's keyword arguments those that are fields of the dataclass `kind`, and return them."""
    return {field.name: values.pop(field.name) for field in fields(kind) if field.name in values}


def take_settings(values: dict[str, Any]) -> Settings:
    return Settings.of(**take(Settings, values))


def take_runtime(values: dict[str, Any]) -> Runtime:
    return Runtime(**take(Runtime, values))


def _choice(setting: str) -> click.Choice:
    return click.Choice(get_args(Settings.__annotations__[setting]))


length = group(
    click.option("-n", "--sentences", type=click.IntRange(1), metavar="N", help="Keep the best N sentences."),
    click.option(
        "--percent", type=click.FloatRange(0, 100, min_open=True), metavar="P", help="Keep P% of them, rounded up."
    ),
    click.option("--words", type=click.IntRange(1), metavar="W", help="Keep the best sentences that fit in W words."),
)
preset = click.option(
    "--preset",
    type=click.Choice(list(PRESETS)),
    default="standard",
    show_default=True,
    help="`standard` runs on MiniLM, `fast` on no model, and `large` on BERT-Large and T5. `published` is the paper.",
)
parse = group(
    click.option("--language", metavar="CODE", help="The documents' language, such as en or de.  [default: detected]"),
    click.option("--spacy-model", metavar="NAME", help="An installed spaCy pipeline, or its folder."),
    click.option("--coref/--no-coref", default=None, help="Resolve pronouns.  [default: only in published]"),
)
embed = group(
    click.option("--word-model", metavar="NAME", help="The word encoder: a hub name or a folder."),
    click.option("--sentence-model", metavar="NAME", help="The sentence encoder: a hub name or a folder."),
    click.option("--similarity", type=_choice("similarity"), help="How sentences are compared.  [default: sentence]"),
)
network = click.option(
    "--delta", type=float, help="The least cosine of a semantic edge.  [default: 0.3; the encoder's own in published]"
)
score = group(
    click.option("--structure", type=click.Choice(get_args(Structure)), help="Where the important words stand."),
    click.option("--beta", type=float, help="How far a sentence's score is divided by its length, from 0 to 1."),
    click.option("--gamma", type=float, help="A pyramid's greatest location weight over its least."),
)
method = group(parse, embed, network, score)
offline = click.option("--offline", is_flag=True, envvar="HF_HUB_OFFLINE", help="Never download a model.")
runtime = group(
    click.option("--device", type=click.Choice(get_args(Device)), default="auto", help="`auto` takes a GPU if any."),
    click.option("--precision", type=click.Choice(get_args(Precision)), default="auto", help="Of the encoders."),
    click.option("--threads", type=click.IntRange(1), metavar="N", help="Threads a process.  [default: the cores]"),
    offline,
)
