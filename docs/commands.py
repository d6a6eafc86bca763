"""Print docs/commands.md from the commands' own help. `make docs` runs it."""

import click

from cnatar.cli import cli


def sections(command, parent=None, name="cnatar"):
    context = click.Context(command, parent, name, terminal_width=110, help_option_names=["-h", "--help"])
    yield f"## `{context.command_path}`\n\n```text\n{command.get_help(context)}\n```\n"
    if isinstance(command, click.Group):
        for child in command.list_commands(context):
            yield from sections(command.get_command(context, child), context, child)


print("# Commands\n\nGenerated from `--help` by `make docs`.\n", *sections(cli), sep="\n", end="")
