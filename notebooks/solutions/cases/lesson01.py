"""Exercises for lesson 01: the ReAct prompt."""

from functools import partial
from random import Random
from typing import Any

from agentlib.course.exercise import Exercise, expect, given, raises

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
    tip="Keep the action's own line, and nothing after it.",
)
cut.example(
    "stops at the first of two actions",
    "ACTION: a()\nACTION: b()",
    gives="ACTION: a()",
    tip="Stop at the action itself, whatever comes next.",
)
cut.example(
    "keeps the whole of a reply that has no action",
    "THOUGHT: I know this.\nFINAL ANSWER: Paris.\nIt is on the Seine.",
    gives="THOUGHT: I know this.\nFINAL ANSWER: Paris.\nIt is on the Seine.",
    tip="Only an action ends the turn.",
)
cut.example(
    "keeps every line before the action",
    "THOUGHT: Two things.\nFirst, the date.\n\nACTION: today()\nIt is 1 May.",
    gives="THOUGHT: Two things.\nFirst, the date.\n\nACTION: today()",
    tip="A line that is not a thought need not be an action.",
)
cut.example(
    "is not fooled by a thought that mentions an action",
    "THOUGHT: Time for an ACTION: the date.\nACTION: today()\nOBSERVATION: 1 May",
    gives="THOUGHT: Time for an ACTION: the date.\nACTION: today()",
    tip="Ask how the line begins, not what it holds.",
)
OTHER_LINES = [
    "THOUGHT: Hm.",
    "THOUGHT: An ACTION: next.",
    "THOUGHT: Try today()",
    "OBSERVATION: 3",
    "FINAL ANSWER: 3",
    "ACTIONS cost time.",
    "ACTION is needed.",
    "FINALLY: a plan.",
    "FINAL ANSWER is next.",
    "An ACTION: next.",
    "No FINAL ANSWER: yet.",
]


def any_reply(random: Random, size: int) -> tuple[str]:
    lines = [*OTHER_LINES, "ACTION: today()", "ACTION:now()", "ACTION: search[Oslo]"]
    return ("\n".join(random.choices(lines, k=size)),)


cut.compare(any_reply)

describe = Exercise(
    "01-describe",
    "Describe a tool",
    name="describe",
    hints=[
        'The name is `fn.__name__`, and `", ".join(parameters)` lists the parameters.',
        "`docstring.splitlines()[0]` is the first line. Put the three together in an f-string.",
    ],
)


def description_of(describe: Any, source: str) -> Any:
    """The function is given as source, so that a message can show it."""
    defined: dict[str, Any] = {}
    exec(source, {}, defined)
    return describe(*defined.values())


def describes(label: str, source: str, gives: str, tip: str) -> None:
    @describe.case(label)
    def _(fn: Any) -> None:
        with given(f"With this function:\n{source}"):
            expect(description_of(fn, source), gives, tip=tip)


describes(
    "lists the names of the parameters",
    'def distance(start: str, end: str = "Rome"):\n    """Find the distance."""',
    "distance(start, end): Find the distance.",
    "Give the names alone, in order, with a comma and a space between them.",
)
describes(
    "copes with no parameters",
    'def today():\n    """Return the date."""',
    "today(): Return the date.",
    "The brackets stay, with nothing between them.",
)
describes(
    "uses only the docstring's first line",
    'def weather(city):\n    """Get the weather. Use a city.\n    It changes hourly.\n    """',
    "weather(city): Get the weather. Use a city.",
    "Take the whole first line, which may not be one sentence, and no more.",
)


def any_function(random: Random, size: int) -> tuple[str]:
    name = random.choice(["f", "add", "look_up"])
    parameters = random.sample(["a", "to", "city: str", "n: int"], min(size, 4))
    parameters += random.choice([[], [], ["unit='km'"], ["*", "exact=True"]])
    first = random.choice(["Add.", "Add up", "Add 0.5. Round it.", "\n    Find a city."])
    rest = random.choice(["", "\n    And more.\n    ", "\n\n    And more.\n    "])
    body = random.choice(["", "\n    total = 0"])
    return (f'def {name}({", ".join(parameters)}):\n    """{first}{rest}"""{body}',)


describe.compare(any_function, description_of, lambda source: f"this:\n{source}", count=100)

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
    "reads an action",
    "THOUGHT: Look.\nACTION: search[Oslo]",
    NAMES,
    gives=("search", "Oslo"),
    tip="Leave out the heading, the space after it and the outer brackets.",
)
parser.example(
    "reads an answer, to the end of its line",
    "THOUGHT: Done.\nFINAL ANSWER: At 12:30.\nAnything else?",
    NAMES,
    gives=("final", "At 12:30."),
    tip="Take all that follows the heading on that line, without the space before it.",
)
parser.example(
    "takes the action, and not the answer invented after it",
    "ACTION: search[Oslo]\nOBSERVATION: Sunny [1]\nFINAL ANSWER: Sunny",
    NAMES,
    gives=("search", "Oslo"),
    tip="The first of the two lines decides, so go through the lines in order.",
)
parser.example(
    "takes the answer, and not an action after it",
    "FINAL ANSWER: Sunny\nACTION: search[Oslo]",
    NAMES,
    gives=("final", "Sunny"),
    tip="The first of the two lines decides, so do not look for every action first.",
)
parser.example(
    "ignores a heading in the middle of a line",
    "THOUGHT: No FINAL ANSWER: yet, and no ACTION: search[Rome]\nACTION: search[Oslo]",
    NAMES,
    gives=("search", "Oslo"),
    tip="Ask how the line begins, not what it holds.",
)
parser.example(
    "tells one tool from another whose name holds it",
    "ACTION: search_news[Oslo]",
    NAMES,
    gives=("search_news", "Oslo"),
    tip="The name is all that comes before the first bracket.",
)
parser.example(
    "keeps brackets that are inside the argument",
    "ACTION: search[Mercury [planet]]",
    NAMES,
    gives=("search", "Mercury [planet]"),
    tip="Remove only the first `[` and the last `]`.",
)


@parser.case("refuses a tool that does not exist")
def _(parse: Any) -> None:
    for text in ("ACTION: research[Oslo]", "ACTION: fly[Oslo]\nACTION: search[Oslo]"):
        raises(ValueError, partial(parse, text, NAMES), f"With the tools {NAMES}, {text!r}")


@parser.case("refuses a reply with no action and no answer")
def _(parse: Any) -> None:
    raises(ValueError, lambda: parse("THOUGHT: Let me see.", NAMES), "A thought alone")


def any_paper_reply(random: Random, size: int) -> tuple[str, list[str]]:
    tools = ["search", "search_news", "news", "Count", "top10"]
    texts = ["Oslo", "A [b]", "[a] or [b]", "1:2", "No ACTION: x[y]", "A FINAL ANSWER: no"]

    def line() -> str:
        action = f"ACTION: {random.choice(tools)}[{random.choice(['', *texts])}]"
        answer = f"FINAL ANSWER: {random.choice(texts)}"
        return random.choice([action, action, answer, *random.sample(OTHER_LINES, 2)])

    return "\n".join(line() for _ in range(min(size, 4))), random.sample(tools, 3)


parser.compare(any_paper_reply, count=500)
