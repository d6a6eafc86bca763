"""`cnatar models`."""

from typing import Any

import click

from cnatar.cli import options
from cnatar.errors import SetupError
from cnatar.settings import PRESETS, Runtime, Settings


@click.group()
def models() -> None:
    """List or download the pretrained models."""


@models.command("list")
def list_models() -> None:
    """Show each language's models, their licences, and whether they are here."""
    from tabulate import tabulate

    from cnatar import languages, store

    def cells(role: str, name: str, row: dict[str, Any], present: object) -> list[str]:
        size = f"{row['megabytes']:,} MB" if row.get("megabytes") else ""
        return [role, name, size, row["licence"], "present" if present else "absent"]

    manifest = languages.manifest()
    rows = [cells("encoder", name, row, store.has_encoder(name)) for name, row in manifest["encoders"].items()]
    for code, row in manifest["languages"].items():
        rows.append(cells(f"{code} {row['name']}", row["pipeline"], row, store.find_pipeline(languages.row(code))))
    click.echo(tabulate(rows, tablefmt="plain", colalign=("left", "left", "right")))
    click.echo(f"The cache is {store.cache_root()}", err=True)


@models.command()
@click.option("--preset", "presets", multiple=True, type=click.Choice(list(PRESETS)), help="[default: all]")
@click.option("--language", "codes", multiple=True, metavar="CODE", help="[default: en]")
@options.runtime
def download(presets: tuple[str, ...], codes: tuple[str, ...], **values: Any) -> None:
    """Fetch models and prepare them for this machine.

    After this, ranking never touches the network. Both options may be repeated. With neither, it also
    fetches the models of `cnatar opinions`.
    """
    from cnatar import encoders
    from cnatar.pipeline import Ranker

    if not presets and not codes:
        from cnatar.opinions.selection.meanings import MODELS

        for name in MODELS:
            encoders.load(name, Runtime(**values))
    missing: dict[str, None] = {}
    for code in codes or ["en"]:
        for preset in presets or PRESETS:
            toolkit = Ranker(Settings.of(preset, language=code), Runtime(**values)).toolkit(code)
            toolkit.download()
            missing |= dict.fromkeys(toolkit.missing_packages())
    if missing:
        raise SetupError(
            f"the models are here, but ranking also needs a package; run `pip install {' '.join(missing)}`"
        )
