"""`agentlib init`: lay the lessons out in a folder of your own."""

from pathlib import Path
from typing import Annotated

import typer

from agentlib.cli.terminal import say


def init(
    folder: Annotated[Path, typer.Argument(help="Where the lessons go. It is made if need be.")],
    student: Annotated[
        bool, typer.Option("--student", help="Leave out the solutions and the saved outputs.")
    ] = False,
) -> None:
    """Copy the lessons into a folder. A file that is already there is never changed."""
    from agentlib.course.layout import lay_out

    folder = folder.expanduser()
    added, kept = lay_out(folder, student)
    lines = [f"Added {len(added)} {'file' if len(added) == 1 else 'files'} to {folder}."]
    if kept:
        lines.append(f"Left as they are, although they differ from ours: {', '.join(kept)}.")
        lines.append("For a fresh copy of one, rename yours and run this again.")
    if student and (folder / "solutions").exists():
        lines.append("The folder already had solutions/ in it. Students should not be given that.")
    lines.append("To begin, go to that folder and run: jupyter lab 00_start_here.ipynb")
    say("\n".join(lines))
