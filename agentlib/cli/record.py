"""`agentlib record`: run lessons against a live model, and keep its replies."""

import re
from pathlib import Path
from typing import Annotated

import typer

from agentlib.cli.terminal import console, say
from agentlib.errors import AgentError, UsageError
from agentlib.plumbing.text import printable


def record(
    lessons: Annotated[
        list[str] | None,
        typer.Argument(help="Numbers such as 02, `travel`, or notebook files. All, if none."),
    ] = None,
    model: Annotated[str, typer.Option(help="The live model, such as local.")] = "",
    name: Annotated[str, typer.Option(help="What to call your set. By default, the model.")] = "",
    max_tokens: Annotated[int | None, typer.Option(min=1, help="The longest reply.")] = None,
    shipped: Annotated[
        bool,
        typer.Option(
            "--shipped", help="In a checkout: update the course's recordings and outputs."
        ),
    ] = False,
) -> None:
    """Record a model's replies to the lessons. Run it again to carry on where it stopped."""
    from agentlib.course.recording import Recorder, find_lessons

    if shipped and name:
        raise UsageError("--name is for a set of your own, so it cannot go with --shipped.")
    if not (model or shipped):
        raise UsageError("Say which model to record, for example --model local.")
    kind, _, file = model.partition(":")
    plain = f"local:{Path(file).stem}" if kind == "local" else model
    name = name or re.sub(r"[^\w.]+", "-", plain).strip("-.")
    found = find_lessons(lessons or (), shipped)
    out, last = console(), ""
    status = out.status("Starting")

    def progress(text: str) -> None:
        nonlocal last
        if out.is_terminal:
            status.update(out.render_str(printable(text)))
        elif text != last:
            say(text)
        last = text

    recorder = Recorder(model, None if shipped else name, max_tokens, progress)
    resume = "The replies so far are saved, and the same command carries on from there."
    for lesson in found:
        try:
            with status:
                result = recorder.record(lesson)
        except AgentError as error:
            raise AgentError(f"{error}\n{resume}" if model else str(error)) from None
        except KeyboardInterrupt:
            say(f"Interrupted. {resume}")
            raise typer.Exit(130) from None
        counts = [f"{result.new} new", f"{result.reused} already recorded"] if model else []
        if shipped:
            counts += [f"{result.pruned} pruned", f"{result.changed} cells' outputs changed"]
        if result.missed:
            counts.append(f"{result.missed} NOT RECORDED, in cells that name another model")
        say(f"{lesson.stem}: {', '.join(counts)}.")
    if not shipped:
        say(f"Saved in {recorder.folder}")
        say(f"To use them, set AGENTLIB_MODEL=replay:{name} in .env.")
