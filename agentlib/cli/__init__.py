"""The `agentlib` command. Each subcommand is a function in the module of the same name."""

import io
import sys
from importlib import import_module
from importlib.util import find_spec

import typer

from agentlib.cli.terminal import console, plain
from agentlib.errors import AgentError

COMMANDS = ["ask", "advise", "snapshot", "record", "init", "doctor"]

app = typer.Typer(
    help="Tool-using agents, a stock advisor, and the course that explains them.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,  # Its tracebacks can show variables, and so keys.
    callback=lambda: None,
)
for _name in filter(lambda n: find_spec(f"agentlib.cli.{n}"), COMMANDS):
    app.command()(getattr(import_module(f"agentlib.cli.{_name}"), _name))


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app()
    except AgentError as error:
        console(stderr=True).print(plain(str(error)), soft_wrap=True)
        sys.exit(1)
