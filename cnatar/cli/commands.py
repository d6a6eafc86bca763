"""The table of commands. A command's module is imported only when it is named."""

from importlib import import_module

import click

_MODULES = {
    "rank": "rank",
    "summarize": "rank",
    **dict.fromkeys(("parse", "embed", "network", "score", "cluster", "select"), "stages"),
    "evaluate": "evaluate",
    "serve": "serve",
    "opinions": "opinions",
    "models": "models",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return getattr(import_module(f"cnatar.cli.{_MODULES[cmd_name]}"), cmd_name) if cmd_name in _MODULES else None
