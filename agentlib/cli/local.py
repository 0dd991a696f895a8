"""`agentlib local`: download the local model, see whether it is running, and stop it."""

from typing import Annotated

import typer

from agentlib.cli.terminal import say

app = typer.Typer(help="The model that runs on this computer.", no_args_is_help=True)


@app.command()
def download(
    yes: Annotated[
        bool, typer.Option("--yes", help="Agree to 1.9 GB without being asked.")
    ] = False,
) -> None:
    """Download the model, or check the copy that is here. Run it again to carry on."""
    from agentlib.models.local import install, weights

    if weights.path().is_file():
        weights.check_hash()
    else:
        install.ask_and_download(agreed=yes)
    say(f"{weights.path()} is whole. To use it, set AGENTLIB_MODEL=local in .env.")


@app.command()
def status() -> None:
    """Say whether the model is downloaded, and whether it is loaded."""
    from agentlib.models.local import install, server

    say(install.describe())
    for running in (found := server.servers()):
        say(f"Loaded: {running.weights}, at {running.url}, in process {running.pid}.")
    if not found:
        say("Nothing is loaded. A model loads at its first request.")


@app.command()
def stop(
    forget: Annotated[
        bool, typer.Option("--forget", help="Also delete the prompts that are stored on disk.")
    ] = False,
) -> None:
    """Unload the model now, even in the middle of a reply. The next request loads it again."""
    from agentlib.models.local import server

    say("\n".join(f"Unloaded {each.weights}." for each in server.stop()) or "Nothing is loaded.")
    if forget:
        server.forget_prompts()
        say("The stored prompts are deleted.")
