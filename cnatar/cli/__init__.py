"""The `cnatar` command."""

import atexit
import os
import signal
import sys
from contextlib import suppress
from importlib import import_module

import click

from cnatar import __version__
from cnatar.errors import CnatarError, DocumentError, UsageError
from cnatar.system.startup import tune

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
    """A command's module is imported only when it is named."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return getattr(import_module(f"cnatar.cli.{_MODULES[cmd_name]}"), cmd_name) if cmd_name in _MODULES else None


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, message="cnatar %(version)s")
def cli() -> None:
    """Rank every sentence of a document by importance, with no training data."""


def main() -> None:
    """Run a command, and turn whatever stops it into one line and an exit status."""
    tune()
    for name in ("SIGTERM", "SIGHUP"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) is signal.SIG_DFL:  # Not under nohup.
            signal.signal(number, _unwind)
    status = run()
    # Python would wait for documents still under way after Ctrl-C or `| head`, and then free every model.
    atexit._run_exitfuncs()
    for stream in sys.stdout, sys.stderr:
        with suppress(OSError, ValueError):
            stream.flush()
    os._exit(status)


def run(arguments: list[str] | None = None) -> int:
    """By default click takes the process's own arguments, and on Windows expands their wildcards."""
    try:
        status = cli.main(arguments, prog_name="cnatar", standalone_mode=False) or 0
        sys.stdout.flush()
        return status
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return 2
    except click.ClickException as error:
        return _fail(error.format_message(), error.exit_code)
    except CnatarError as error:
        return _fail(str(error), 2 if isinstance(error, UsageError) else 1 if isinstance(error, DocumentError) else 3)
    except (click.Abort, KeyboardInterrupt):
        return 130
    except SystemExit as error:
        if not isinstance(error.code, int):
            raise
        return error.code
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error), 3)


def _unwind(number: int, _: object) -> None:
    """Stop as Ctrl-C does, so that half-written files are removed."""
    raise SystemExit(128 + number)


def _fail(message: str, status: int) -> int:
    click.echo(f"cnatar: {' '.join(message.split())}", err=True)
    return status
