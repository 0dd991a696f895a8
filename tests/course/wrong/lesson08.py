from agentlib import tool


@tool
def no_unit(grams: int, oven: int) -> str:
    """Estimate how long a loaf needs.

    Args:
        grams: The weight.
        oven: The temperature.
    """
    return "40 minutes"


@tool
def open_on_any_word(day: str) -> str:
    """Look up the opening hours."""
    day = day.strip().title()
    return f"{day}: " + {"Saturday": "7:00-13:00", "Sunday": "closed"}.get(day, "7:00-17:00")


def only_the_answer(run):
    assert "28.20" in run.answer


def exact_wording(run):
    assert run.answer == "They cost 28.20 pounds."


def any_call_will_do(run):
    assert run.stop_reason == "answered" and run.steps[0].calls and "28.20" in run.answer


WRONG = {
    "08-label": [no_unit],
    "08-tool": [open_on_any_word],
    "08-test": [only_the_answer, exact_wording, any_call_will_do, lambda run: "28" in run.answer],
}
