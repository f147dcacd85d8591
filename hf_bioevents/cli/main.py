"""Gathers the subcommands, and turns a user's mistake into one line on standard error."""

import os
import pkgutil
import sys
import warnings
from collections.abc import Callable, Sequence
from importlib import import_module

import typer

from ..text.errors import InputError
from . import commands


def build_app() -> typer.Typer:
    """A module may set `CONTEXT`, the Click settings of its command."""
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback(help="Nested biomedical events from raw text.")(lambda: None)
    for found in pkgutil.iter_modules(commands.__path__):
        module = import_module(f"{commands.__name__}.{found.name}")
        app.command(found.name, context_settings=getattr(module, "CONTEXT", None))(module.command)
    return app


def run_for_user(job: Callable[[], object]) -> None:
    """Run `job` with one-line warnings, and exit with status 1 on a mistake of the user's."""
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: _say("warning", message)
            job()
    except BrokenPipeError:
        # The reader has gone, as with `| head`. Python would complain again as it flushes.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except (InputError, OSError) as error:
        _say("error", error)
        sys.exit(1)


def _say(kind: str, message: object) -> None:
    print(f"{kind}: {' '.join(str(message).splitlines())}", file=sys.stderr)


def main(argv: Sequence[str] | None = None) -> None:
    run_for_user(lambda: build_app()(args=argv, prog_name="bioevents"))
