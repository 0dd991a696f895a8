"""The `agentlib` command. Each subcommand is a function in the module of the same name."""

import io
import sys

import typer

from agentlib.cli import advise, ask, doctor, init, local, record, serve, snapshot
from agentlib.cli.terminal import say
from agentlib.errors import AgentError

app = typer.Typer(
    help="Tool-using agents, a stock advisor, and the course that explains them.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,  # Its tracebacks can show variables, and so keys.
    callback=lambda: None,
)
for command in ask.ask, advise.advise, snapshot.snapshot, record.record, init.init, doctor.doctor:
    app.command()(command)
app.command()(serve.serve)
app.add_typer(local.app, name="local")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app()
    except AgentError as error:
        say(str(error), stderr=True)
        sys.exit(1)
