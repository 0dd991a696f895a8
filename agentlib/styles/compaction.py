"""`max_context=`: when the conversation grows too long, a summary replaces its older steps."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from agentlib.events import Asked, Compacted, Event, Observed, Parsed, Replied
from agentlib.messages import Call, Message, Reply, Request
from agentlib.parsers.text import visible
from agentlib.runtime.endings import Stop
from agentlib.runtime.journal import Journal


def compact(style: Any, step: int, messages: list[Message], journal: Journal) -> None:
    """If `messages` is too long, summarise what lies between the question and the newest step."""
    if step < 3 or not _too_long(messages, style.max_context, journal):  # Step 3 has an older one.
        return
    start, before = journal.start, _size(messages, journal)

    # This is a request of its own. Shown the conversation, or even a log of it, a small model keeps
    # to its pattern, and writes the next step where the summary should be.
    prompt: list[Message] = []
    results = _older_results(journal.events, step, style.clip)
    style.add_prompt(prompt, "summarise", start, step, results=results)
    summary = journal.ask(step, "summary", Request(tuple(prompt)), _read_summary).message.content

    shorter = list(start.opening.messages)
    style.add_prompt(shorter, style.first_prompt, start, 1)
    style.add_prompt(shorter, "summary", start, step, summary=summary)
    # Cutting before a reply of the model's keeps every call with its result.
    newest = max(i for i, message in enumerate(messages) if message.role == "assistant")
    # A provider's thinking blocks belong to the history that they followed, which is now gone.
    messages[:] = shorter + [replace(message, bound={}) for message in messages[newest:]]

    journal.repeats.forget()  # To fetch again what the summary left out is not a repeat.
    if not journal.replay(Compacted):
        journal.write(Compacted(step, summary, before, _size(messages, journal)))


def _too_long(messages: list[Message], limit: int | None, journal: Journal) -> bool:
    old = journal.upcoming
    if old is not None:  # Do whatever the run that is being resumed did here.
        return isinstance(old, Asked) and old.purpose == "summary"
    return limit is not None and _size(messages, journal) > limit


def _size(messages: Sequence[Message], journal: Journal) -> int:
    """An estimate in tokens, at the rate of the last request whose tokens the model counted."""
    characters = _characters(messages, journal.start.opening.tools)
    counted = 0
    for event in journal.newest_first():
        if isinstance(event, Replied):
            counted = event.reply.usage.input
        elif isinstance(event, Asked) and counted:
            rate = counted / _characters(event.request.messages, event.request.tools)
            return round(characters * rate)
    return round(characters / 4)


def _characters(messages: Sequence[Message], tools: Sequence[Any]) -> int:
    texts = [message.content for message in messages]
    calls = [str(call) for message in messages for call in message.calls]
    return sum(map(len, [*texts, *calls, json.dumps(tools)]))


def _older_results(events: list[Event], step: int, clip: Callable[[str], str]) -> str:
    """The last summary, and each call and result from then until the step that is kept."""
    notes: list[str] = []
    results: list[Observed] = []
    calls: tuple[Call, ...] = ()  # The model's own. It never saw those that its programs made.
    for event in events:
        if isinstance(event, Compacted) and event.step < step:
            notes = [f"Earlier notes:\n{event.summary}"]
            results = [each for each in results if each.step == event.step - 1]
        elif isinstance(event, Parsed):
            calls = event.calls
        elif isinstance(event, Observed) and event.call in calls and event.step < step:
            results.append(event)
    told = [f"{r.call} gave:\n{clip(r.text)}" for r in results if r.step < step - 1]
    return "\n\n".join(notes + told) or "(none)"


def _read_summary(reply: Reply, asked: Asked) -> Parsed:
    """A summary is plain text in every style."""
    text = visible(reply.text)
    if reply.stop == "length":
        raise Stop("truncated", "The summary hit the model's token limit. Raise max_tokens.")
    if reply.stop == "refusal" or not text:
        raise Stop("refused", f"The model wrote no summary. {text}".strip())
    return Parsed(asked.step, Message("assistant", text))
