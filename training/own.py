"""From your own saved runs to an adapter, in one command: install, write the data, and train."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer

from agentlib.errors import AgentError
from training.packs import BUILD
from training.write import write
from workshop.common import run, say

HERE = Path(__file__).resolve().parent


def own(
    runs: Annotated[Path, typer.Argument(help="A folder of saved runs that went well.")],
    out: Annotated[Path, typer.Option(help="A folder for the adapter.")] = BUILD / "mine",
    epochs: Annotated[int, typer.Option(min=1, help="Passes over the data.")] = 5,
    packs: Annotated[int, typer.Option(min=0, help="Packs of our look-ups to mix in.")] = 0,
    base: Annotated[str, typer.Option(help="A folder or hub name.")] = "HuggingFaceTB/SmolLM3-3B",
    venv: Annotated[Path, typer.Option(help="Training's own environment.")] = BUILD / "venv",
) -> None:
    """Train on your runs, and write OUT/adapter.gguf. After an interrupt, it carries on."""
    data = out / "packs.json"
    # First, so that a wrong folder costs no download.
    write(data, count=packs, story_set="none", add=[runs])
    python = venv / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not python.exists():
        step("Making an environment", sys.executable, "-m", "venv", venv)
    step("Installing", python, "-m", "pip", "install", "--quiet", "-r", HERE / "requirements.txt")
    options = [f"--data={data}", f"--out={out}", f"--base={base}", f"--epochs={epochs}"]
    step("Training", python, "-m", "training.train", *options)
    say(f'Use it with get_model("local", adapter={str(out.resolve() / "adapter.gguf")!r}).')


def step(name: str, *command: str | Path) -> None:
    say(f"{name}...")
    if subprocess.run(command, env=os.environ | {"PYTHONPATH": str(HERE.parent)}).returncode:
        raise AgentError(f"{name} did not finish. The lines above say why.")


if __name__ == "__main__":
    run(own)
