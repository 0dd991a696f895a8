"""Lesson 08: a tool's label, a whole tool, and a test."""

from typing import Any

from agentlib import Agent, Call, ToolError, tool
from agentlib.course.exercise import Exercise, Failed, expect, raises, require
from agentlib.models import Scripted

label = Exercise(
    "08-label",
    "Label a tool",
    name="baking_time",
    hints=[
        "Replace the `...` with a docstring. Its first line says what the tool does.",
        "After an empty line write `Args:`, and under it, indented, a line such as "
        "`grams: The weight of the loaf, in grams.` Do the same for `oven`.",
        "A model cannot guess whether `oven` is in Celsius or Fahrenheit. Say which.",
    ],
)


def note(fn: Any, name: str) -> str:
    return str(tool(fn).parameters["properties"][name].get("description", ""))


@label.case("says what the tool is for")
def _(fn: Any) -> None:
    require(len(tool(fn).description.split()) >= 3, "Begin the docstring with a whole sentence.")


@label.case("describes each argument")
def _(fn: Any) -> None:
    for name in ("grams", "oven"):
        require(note(fn, name), f"`{name}` has no description. Add `{name}: ...` under `Args:`.")


@label.case("gives the unit of the temperature")
def _(fn: Any) -> None:
    said = note(fn, "oven").lower()
    require("celsius" in said or "°c" in said, "Say that `oven` is in degrees Celsius.")


hours = Exercise(
    "08-tool",
    "Write a tool",
    name="opening_hours",
    hints=[
        "Begin as `price_of` does: tidy the argument with `.strip().title()`, then look it up.",
        "Being closed is an answer, so return it. A day that does not exist is a mistake, so "
        "`raise ToolError(...)` with the days that would work.",
    ],
)


def says(fn: Any, day: str, *words: str) -> None:
    said = str(tool(fn).run({"day": day}))
    for word in words:
        require(word.lower() in said.lower(), f"For {day!r} it should mention {word}: {said!r}.")


@hours.case("has a description and one argument, `day`")
def _(fn: Any) -> None:
    expect(list(tool(fn).parameters["properties"]), ["day"], "The list of arguments")
    require(tool(fn).description, "Give it a docstring, or a model cannot tell what it is for.")


hours.case("names the day with its hours")(lambda fn: says(fn, "Friday", "Friday", "7:00", "17:00"))
hours.case("closes early on Saturday")(lambda fn: says(fn, "Saturday", "7:00", "13:00"))
hours.case("says that Sunday is closed")(lambda fn: says(fn, "Sunday", "Sunday", "closed"))
hours.case("forgives letter case and spaces")(lambda fn: says(fn, " monday ", "17:00"))


@hours.case("tells the model how to mend a bad day")
def _(fn: Any) -> None:
    error = raises(ToolError, lambda: fn("tomorrow"), 'opening_hours("tomorrow")')
    require("monday" in str(error).lower(), "In the error, name days that work, such as Monday.")


test = Exercise(
    "08-test",
    "Write a test that can fail",
    name="assert_good_run",
    hints=[
        "Three `assert` lines will do: how the run stopped, what was called, what was answered.",
        "`[seen for step in run.steps for seen in step.observations]` lists the results. "
        "Each has `.call.name` and `.error`.",
        'Ask only that `"28.20" in run.answer`. A model may word its answer in many ways.',
    ],
)


@tool
def price_of(item: str) -> str:
    """Look up the price of one item."""
    if item != "croissant":
        raise ToolError("We sell: croissant.")
    return "One croissant costs 2.35 pounds."


def judges(label: str, good: bool, *script: Any, max_steps: int = 5) -> None:
    @test.case(label)
    def _(fn: Any) -> None:
        agent = Agent(Scripted(script), [price_of], style="native", max_steps=max_steps)
        run = agent.run("How much do 12 croissants cost?")
        story = f"{', then '.join(f'`{each}`' for each in script)} ({run.stop_reason})"
        try:
            fn(run)
        except AssertionError:
            if good:
                raise Failed(f"Your test failed this good run: {story}.") from None
        else:
            require(good, f"Your test passed this bad run: {story}. Use `assert`.")


LOOK, SLIP = Call("price_of", {"item": "croissant"}), Call("price_of", {"item": "crossant"})
judges("passes a good run", True, LOOK, "They cost 28.20 pounds.")
judges("passes other wording, and a slip that was mended", True, SLIP, LOOK, "£28.20 in all.")
judges("fails a wrong total", False, LOOK, "They cost 24.00 pounds.")
judges("fails a lucky guess", False, "They cost 28.20 pounds.")
judges("fails a guess after a failed look-up", False, SLIP, "They cost 28.20 pounds.")
judges("fails a run that hit the cap", False, LOOK, "Perhaps 28.20 pounds.", max_steps=1)
