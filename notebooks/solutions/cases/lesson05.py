"""Lesson 05: what history costs, a window, and a tool that searches the past."""

from random import Random
from typing import Any

from agentlib import Call, Message, ToolError
from agentlib.course.exercise import (
    Exercise,
    Failed,
    call_without_change,
    expect,
    given,
    raises,
    require,
)
from agentlib.tools import Tool

bill = Exercise(
    "05-bill",
    "Add up the bill",
    name="tokens_read",
    hints=[
        "The request for turn `i` (from 0) carries `sizes[0]` up to and including `sizes[i]`.",
        "A slice stops short of its end, so that is `sizes[: i + 1]`.",
    ],
    error_tips={TypeError: "A request's size is one number. Add its turns up with `sum`."},
)
bill.example("reads one turn once", [100], gives=100, tip="A request carries its own turn too.")
bill.example(
    "reads the first turn again with the second",
    [100, 30],
    gives=230,
    tip="The second request carries both turns, so it is 100 + 30.",
)
bill.example(
    "reads 55 turns' worth in ten turns",
    [10] * 10,
    gives=550,
    tip="A request carries all the turns before it, not only the last.",
)
bill.example("charges nothing for no turns", [], gives=0)
bill.compare(lambda random, size: (random.choices([0, 1, 5, 20, 300], k=size),))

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


def roles_kept(fn: Any, messages: list[Message], size: int) -> list[str]:
    kept = call_without_change(fn, messages, size)
    require(kept is not None, "It gives None. Return a list, even when it is empty.")
    require(isinstance(kept, list), "It should return a list of messages.")
    newest = messages[len(messages) - len(kept) :]
    require(kept == newest, "What it keeps should be the end of the list, in the same order.")
    return [message.role for message in kept]


def chat_text(messages: list[Message], size: int) -> str:
    return f"size={size} and the roles {[message.role for message in messages]}"


def keeps(label: str, size: int, count: int, tip: str) -> None:
    @window.case(label)
    def _(fn: Any) -> None:
        wanted = [message.role for message in CHAT[len(CHAT) - count :]]
        with given(f"With {chat_text(CHAT, size)}:"):
            expect(roles_kept(fn, CHAT, size), wanted, "What is kept", tip)


keeps(
    "keeps everything when there is room", 10, 8, "`size` may be more than the number of messages."
)
keeps("keeps the newest turns that fit", 6, 6, "Keep as many as fit, up to exactly `size`.")
keeps(
    "never begins with a result whose call is gone",
    4,
    2,
    "Drop from the front until a user's message is first.",
)
keeps(
    "never begins with an answer whose question is gone",
    7,
    6,
    "The first message must be the user's.",
)
keeps("keeps nothing when no whole turn fits", 1, 0, "With no user's message in reach, keep none.")
keeps("keeps nothing when the size is 0", 0, 0, "`messages[-0:]` is the whole list.")


def any_chat(random: Random, size: int) -> tuple[list[Message], int]:
    messages = random.choices([CHAT[0], CHAT[2], CHAT[1], CHAT[3], CHAT[4]], k=size)
    return messages, random.randint(0, size + 2)


window.compare(any_chat, roles_kept, chat_text, what="What is kept", count=150)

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

    def __init__(self, messages: list[Message] = CHAT) -> None:
        self.all = list(messages)

    def messages(self) -> list[Message]:
        return list(self.all)

    def recent(self) -> list[Message]:
        return self.all[-2:]


def found_by(search: Any, word: str, missed: str) -> Any:
    try:
        return search(word)
    except ToolError:
        raise Failed(missed) from None


@recall.case("returns a tool with a description and one argument, `word`")
def _(make: Any) -> None:
    made = make(Stored())
    require(callable(made), "Return the tool itself: `return recall`.")
    require(isinstance(made, Tool), "It returns a plain function. Put `@tool` above `recall`.")
    expect(list(made.parameters["properties"]), ["word"], "The list of arguments")
    require(made.description, "Give it a docstring, or a model cannot tell what it is for.")


@recall.case("finds a message outside the window, in any letter case")
def _(make: Any) -> None:
    for word in ("name", "NAME", "my"):
        why = (
            "It missed 'My name is Ada.' Search `memory.messages()`, with both texts in lower case."
        )
        with given(f"With `recall({word!r})`:"):
            expect(found_by(make(Stored()), word, why), "My name is Ada.")


@recall.case("finds the word inside a longer one, whoever said it")
def _(make: Any) -> None:
    wanted = "The best destination is Madeira.\nTry Madeira."
    why = "It missed 'Madeira'. Look for the word anywhere in every message."
    with given("With `recall('made')`:"):
        expect(found_by(make(Stored()), "made", why), wanted, tip="Search every role's messages.")


@recall.case("gives the three newest matches, one a line, even if stored later")
def _(make: Any) -> None:
    memory = Stored()
    search = make(memory)
    memory.all += [Message("user", f"Note {number}") for number in range(1, 6)]
    found = found_by(search, "note", "It missed messages stored after the tool was made.")
    tip = "Take the last three matches, and keep them in order."
    expect(found, "Note 3\nNote 4\nNote 5", "After five notes, `recall('note')`", tip)


@recall.case("raises ToolError when nothing matches")
def _(make: Any) -> None:
    raises(ToolError, lambda: make(Stored())("passport"), 'recall("passport")')


def any_past(random: Random, size: int) -> tuple[list[str], str]:
    texts = ["Tea", "tea?", "a team", "No TEA.", "C++", "cab", ""]
    return random.choices(texts, k=size), random.choice(["tea", "Tea", "a", "c++", "."])


def searches_twice(make: Any, texts: list[str], word: str) -> Any:
    search = make(Stored([Message("user", text) for text in texts]))
    first = search(word)
    require(not isinstance(first, ToolError), "It returns the error. Use `raise`.")
    require(search(word) == first, "The same search gives something else the second time.")
    return first


recall.compare(
    any_past,
    searches_twice,
    lambda texts, word: f"`recall({word!r})` on the messages {texts}",
    count=50,
)
