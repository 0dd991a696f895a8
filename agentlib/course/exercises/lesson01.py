"""Exercises for lesson 01: the ReAct prompt."""

from typing import Any

from agentlib.course.exercise import Exercise, raises

cut = Exercise(
    "01-cut",
    "End the model's turn",
    name="cut_turn",
    hints=[
        "The loop should stop once it has kept a line that is an action.",
        "A thought can mention an action too, so ask how the line begins: `line.startswith(...)`.",
    ],
)
cut.example(
    "drops an invented observation",
    "THOUGHT: I need the date.\nACTION: today()\nOBSERVATION: 1 May\nFINAL ANSWER: 1 May",
    gives="THOUGHT: I need the date.\nACTION: today()",
)
cut.example("stops at the first of two actions", "ACTION: a()\nACTION: b()", gives="ACTION: a()")
cut.example(
    "keeps an answer whole",
    "THOUGHT: I know this.\nFINAL ANSWER: Paris",
    gives="THOUGHT: I know this.\nFINAL ANSWER: Paris",
)
cut.example(
    "is not fooled by a thought that mentions an action",
    "THOUGHT: Time for an ACTION: the date.\nACTION: today()\nOBSERVATION: 1 May",
    gives="THOUGHT: Time for an ACTION: the date.\nACTION: today()",
)


def distance(start: str, end: str) -> None:
    """Find the distance between two cities."""


def today() -> None:
    """Return today's date."""


def weather(city: str) -> None:
    """Get the weather in a city.

    The forecast is updated every hour.
    """


describe = Exercise(
    "01-describe",
    "Describe a tool",
    name="describe",
    hints=[
        'The name is `fn.__name__`, and `", ".join(parameters)` lists the parameters.',
        "`docstring.splitlines()[0]` is the first line. Put the three together in an f-string.",
    ],
)
describe.example(
    "lists the parameters",
    distance,
    gives="distance(start, end): Find the distance between two cities.",
)
describe.example("copes with no parameters", today, gives="today(): Return today's date.")
describe.example(
    "uses only the docstring's first line",
    weather,
    gives="weather(city): Get the weather in a city.",
)

NAMES = ["search", "search_news"]
parser = Exercise(
    "01-parser",
    "Write a parser",
    name="my_parser",
    hints=[
        "Go through `text.splitlines()`, and return at the first line that begins with a heading.",
        '`line.removeprefix("ACTION:").partition("[")` splits an action at its first bracket.',
        "Strip spaces from the name, and test it with `name in names`. Raise after the loop too.",
    ],
)
parser.example(
    "reads an action", "THOUGHT: Look.\nACTION: search[Oslo]", NAMES, gives=("search", "Oslo")
)
parser.example(
    "reads an answer",
    "THOUGHT: Done.\nFINAL ANSWER: The time is 12:30.",
    NAMES,
    gives=("final", "The time is 12:30."),
)
parser.example(
    "takes the action, and not the answer invented after it",
    "ACTION: search[Oslo]\nOBSERVATION: Sunny\nFINAL ANSWER: Sunny",
    NAMES,
    gives=("search", "Oslo"),
)
parser.example(
    "tells one tool from another whose name holds it",
    "ACTION: search_news[Oslo]",
    NAMES,
    gives=("search_news", "Oslo"),
)
parser.example(
    "keeps brackets that are inside the argument",
    "ACTION: search[Mercury [planet]]",
    NAMES,
    gives=("search", "Mercury [planet]"),
)


@parser.case("refuses a tool that does not exist")
def _(parse: Any) -> None:
    raises(ValueError, lambda: parse("ACTION: research[Oslo]", NAMES), "ACTION: research[Oslo]")


@parser.case("refuses a reply with no action and no answer")
def _(parse: Any) -> None:
    raises(ValueError, lambda: parse("THOUGHT: Let me see.", NAMES), "A thought alone")
