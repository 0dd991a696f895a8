"""Lesson 05: what history costs, a window, and a tool that searches the past."""

from typing import Any

from agentlib import Call, Message, ToolError, tool
from agentlib.course.exercise import Exercise, expect, raises, require

bill = Exercise(
    "05-bill",
    "Add up the bill",
    name="tokens_read",
    hints=[
        "The request for turn `i` (from 0) carries `sizes[0]` up to and including `sizes[i]`.",
        "A slice stops short of its end, so that is `sizes[: i + 1]`.",
    ],
)
bill.example("reads one turn once", [100], gives=100)
bill.example("reads the first turn again with the second", [100, 30], gives=230)
bill.example("reads 55 turns' worth in ten turns", [10] * 10, gives=550)
bill.example("charges nothing for no turns", [], gives=0)

CHAT = [
    Message("user", "My name is Ada."),
    Message("assistant", "Hello, Ada."),
    Message("user", "Where is good for hiking?"),
    Message("assistant", calls=(Call("get_best_destination", {"holiday": "hiking"}, "a"),)),
    Message("tool", "The best destination is Madeira.", call_id="a"),
    Message("assistant", "Try Madeira."),
    Message("user", "Thank you."),
    Message("assistant", "Enjoy the trip."),
]

window = Exercise(
    "05-window",
    "Write a window",
    name="my_window",
    hints=[
        "Take the last `size` messages. Then drop messages from the front until one has the "
        'role `"user"`.',
        "Beware of `messages[-0:]`, which is the whole list. "
        "`messages[max(len(messages) - size, 0) :]` is right for every size.",
        "If no question is left, return an empty list.",
    ],
)


def keeps(label: str, size: int, count: int) -> None:
    @window.case(label)
    def _(fn: Any) -> None:
        messages = list(CHAT)
        kept, wanted = list(fn(messages, size)), CHAT[len(CHAT) - count :]
        what = f"From {', '.join(m.role for m in CHAT)}, with size={size}, what is kept"
        expect([m.role for m in kept], [m.role for m in wanted], what)
        require(kept == wanted, "Those are not the newest messages.")
        require(messages == CHAT, "It changed the list it was given. A window deletes nothing.")


keeps("keeps everything when there is room", 10, 8)
keeps("keeps the newest turns that fit", 6, 6)
keeps("never begins with a result whose call is gone", 4, 2)
keeps("never begins with an answer whose question is gone", 7, 6)
keeps("keeps nothing when no whole turn fits", 1, 0)
keeps("keeps nothing when the size is 0", 0, 0)

recall = Exercise(
    "05-recall",
    "A tool that searches the past",
    name="make_recall",
    hints=[
        "Define `recall(word: str) -> str` inside `make_recall`, with `@tool` and a docstring, "
        "and return it without calling it.",
        "Call `memory.messages()` inside `recall`, so that it sees what was stored since. "
        "Compare `word.lower()` with `message.content.lower()`.",
        'If nothing matches, `raise ToolError(...)`. Otherwise return `"\\n".join(found[-3:])`.',
    ],
)


class Stored:
    """Stands in for a Memory whose window has moved on."""

    def __init__(self) -> None:
        self.all = list(CHAT)

    def messages(self) -> list[Message]:
        return list(self.all)

    def recent(self) -> list[Message]:
        return self.all[-2:]


@recall.case("returns a tool with a description and one argument, `word`")
def _(make: Any) -> None:
    made = make(Stored())
    require(callable(made), "Return the tool itself: `return recall`.")
    expect(list(tool(made).parameters["properties"]), ["word"], "The list of arguments")
    require(tool(made).description, "Give it a docstring, or a model cannot tell what it is for.")


@recall.case("finds a message outside the window, in any letter case")
def _(make: Any) -> None:
    expect(make(Stored())("NAME"), "My name is Ada.", 'recall("NAME")')


@recall.case("gives the three newest matches, one a line, even if stored later")
def _(make: Any) -> None:
    memory = Stored()
    search = make(memory)
    memory.all += [Message("user", f"Note {number}") for number in range(1, 6)]
    wanted = "Note 3\nNote 4\nNote 5"
    try:
        expect(search("note"), wanted, 'recall("note")')
    except ToolError:
        require(False, "It missed messages that were stored after the tool was made.")


@recall.case("raises ToolError when nothing matches")
def _(make: Any) -> None:
    raises(ToolError, lambda: make(Stored())("passport"), 'recall("passport")')
