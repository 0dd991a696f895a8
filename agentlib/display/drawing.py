"""Runs and replies as HTML and text. These need no kernel, so they are what a notebook saves."""

import json
import re
from collections.abc import Sequence
from functools import cache, partial
from itertools import zip_longest
from textwrap import indent
from typing import Any

from markupsafe import Markup

from agentlib.display import steps
from agentlib.display.html import Templates, plain
from agentlib.display.view import Static, View
from agentlib.events import Asked, Observed, code_of, unwrapped
from agentlib.messages import Call, Reply
from agentlib.models.transcript import in_common
from agentlib.run import Run, Step

FIRST, LAST = 8, 3  # The steps that are kept at each end of a long run.
STOPS = {
    "max_steps": "Out of steps",
    "budget": "Out of tokens",
    "stuck": "Stuck",
    "truncated": "Cut short",
    "refused": "Refused",
    "interrupted": "Interrupted",
    "paused": "Paused",
    "unrecorded": "Not recorded",
    "invalid_output": "No valid answer",
}
AFTER_A_CHANGE = "No reply to your change was recorded: be the model, or ask the local model."


@cache
def _templates() -> Templates:
    templates = Templates()
    helpers: list[Any] = [steps.rows, steps.summary, steps.facts, steps.fault, steps.tokens]
    helpers += [stop_label, explanation, differences, ends, code_of, unwrapped]
    templates.env.globals.update({helper.__name__: helper for helper in helpers})
    templates.env.globals["pretty"] = partial(json.dumps, indent=1, ensure_ascii=False)
    return templates


def draw(macro: str, *args: Any, **values: Any) -> Markup:
    """Render a macro of templates/run.html."""
    return _templates().macro("run.html", macro, *args, **values)


def ends(items: Sequence[Any]) -> list[Any]:
    """The items, with the middle of a long list replaced by how many are left out."""
    hidden = len(items) - FIRST - LAST
    return [*items[:FIRST], hidden, *items[-LAST:]] if hidden > 1 else list(items)


def stop_label(run: Run) -> str:
    if run.stop_reason == "paused" and isinstance(run.pending, Asked):
        return "Your turn"
    return STOPS.get(run.stop_reason or "", "")


def explanation(run: Run, pressed: bool = False) -> str:
    """`run.why`, to suit a view. `pressed` means that a button brought the run here."""
    if isinstance(call := run.pending, Call) and steps.call_text(call) != str(call):
        return run.why.replace(str(call), call.name)  # Its step shows it as lines.
    if run.stop_reason == "unrecorded" and (pressed or _changed(run)):
        details = run.why.partition("\n\n")[2]
        return f"{AFTER_A_CHANGE}\n\n{details}".strip()
    return run.why


def _changed(run: Run) -> bool:
    """Whether you wrote any part of this run."""
    edited = any(isinstance(event, Observed) and event.edited for event in run.events)
    return edited or any(source.kind == "you" for source in run.sources)


def differences(text: str) -> list[dict[str, tuple[str, str, str]]]:
    """Each pair of lines that a miss quotes, with the words that differ set apart."""
    pairs = re.findall(r"  recorded: (.*)\n  yours:    (.*)", text)
    return [{"recorded": _marked(old, new), "yours": _marked(new, old)} for old, new in pairs]


def _marked(line: str, other: str) -> tuple[str, str, str]:
    """A line in three parts, of which the middle is the words that differ from the other line."""
    ours, theirs = line.split(" "), other.split(" ")
    start = in_common(ours, theirs)
    end = len(ours) - in_common(ours[start:][::-1], theirs[start:][::-1])
    return " ".join([*ours[:start], ""]), " ".join(ours[start:end]), " ".join(["", *ours[end:]])


def transcript(run: Run) -> str:
    return "\n".join([f"Question: {plain(run.question)}", *_written(run)])


def _written(run: Run, skip: int = 0) -> list[str]:
    lines = []
    for step in ends(run.steps[skip:]):
        if not isinstance(step, Step):
            lines.append(f"({step} more steps)")
            continue
        lines.append(f"Step {step.number}")
        for _, label, text, remark, inner in steps.rows(step):
            heading = f"{label} ({remark})" if remark else label
            if label in ("Program", "Calls"):  # Their lines belong under one another.
                lines += [f"  {heading}:", indent(plain(text), "    ")]
            else:
                lines.append(f"  {heading}: {plain(text)}" if label else f"  {text}")
            if inner:
                lines += [indent(line, "  | ") for line in _written(inner)[:-1]]
    if run.answer is not None:
        lines.append(f"Answer: {plain(run.answer)}")
    if run.why:
        lines.append(f"Stopped ({run.stop_reason}): {plain(run.why)}")
    return [*lines, f"[{plain(steps.facts(run))}]"]


def reply_view(reply: Reply) -> View:
    thinking = f"Thinking: {plain(reply.thinking)}\n\n" if reply.thinking else ""
    return Static(draw("reply_card", reply), f"{thinking}{plain(reply)}\n[{plain(reply.source)}]")


def compare(a: Run, b: Run, labels: tuple[str, str] = ("Before", "After")) -> View:
    """Two runs side by side, from the step where they part."""
    pairs = list(zip_longest(a.steps, b.steps))
    same = 0
    for x, y in pairs:
        if a.question != b.question or _gist(x) != _gist(y):
            break
        same += 1
    shared = f"Both runs are the same up to the end of step {same}." if same else ""
    lines = [shared] if shared else []
    for label, run in zip(labels, (a, b), strict=True):
        lines += [f"--- {plain(label)}: {plain(run.question)}", *_written(run, skip=same)]
    return Static(draw("side_by_side", [a, b], labels, pairs[same:], shared), "\n".join(lines))


def _gist(step: Step | None) -> object:
    return step and (step.thought, step.answer, [row[:4] for row in steps.rows(step)])
