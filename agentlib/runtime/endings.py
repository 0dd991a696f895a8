"""How a run ends when the model has not simply answered."""

from collections.abc import Sequence
from dataclasses import dataclass

from agentlib.events import Event, Observed, Parsed, Stopped, StopReason

WHY = {
    "max_steps": "The agent reached its last step without an answer.",
    "stuck": "The agent kept repeating itself, even after it was told.",
    "budget": "Another request would have gone over the run's token budget.",
}
NO_ANSWER = "The model gave no answer, so agentlib wrote this one."


@dataclass(eq=False)
class Stop(Exception):
    """Ends the loop from wherever it is. The agent turns it into the run's Stopped event."""

    reason: StopReason
    why: str
    answer: str | None = None


def give_up(reason: StopReason, turn: Parsed, events: Sequence[Event]) -> Stopped:
    """End with the model's best attempt, or raise Stop if its last turn holds none."""
    if turn.answer is None:
        raise without_answer(reason, events)
    why = f"{WHY[reason]} This is its best attempt."
    return Stopped(turn.step, reason, turn.answer, why, turn.output)


def without_answer(reason: StopReason, events: Sequence[Event]) -> Stop:
    """End with a list of what the tools found."""
    answer = "I could not finish."
    if found := last_results(events, errors=False):
        answer += f"\nThe last results were:\n{found}"
    return Stop(reason, f"{WHY[reason]} {NO_ANSWER}", answer)


def last_results(events: Sequence[Event], errors: bool = True) -> str:
    """The start of the five newest results that the model was sent, as a list."""
    results = [e for e in events if isinstance(e, Observed) and e.call and not e.in_code]
    lines = [f"- {result.text:.200}" for result in results if errors or not result.error]
    different_lines = list(dict.fromkeys(lines))
    return "\n".join(different_lines[-5:])
