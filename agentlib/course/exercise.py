"""What an exercise is made of, and the words in which its cases are written."""

import math
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Real
from pathlib import Path
from random import Random
from types import ModuleType
from typing import Any

from agentlib.errors import FileError
from agentlib.models import Scripted
from agentlib.plumbing import settings

Test = Callable[[Any], object]
MAX_SIZE = 6  # Generated inputs have sizes from 0 to this.
# Where a copy of the course for students keeps the solutions and their cases.
HELD_BACK = Path(__file__).parent / "solutions"
# A check reads only the installed course, and never a copy in the learner's own folder.
SOLUTIONS = HELD_BACK if HELD_BACK.is_dir() else settings.NOTEBOOKS / "solutions"
CASES = SOLUTIONS / "cases"
ASKED_AGAIN = (
    "A reply had no calls, but your loop asked the model again. It must return at that reply, even "
    "if its text is empty. Test with `if not reply.calls:`, because the "
    "calls are a tuple, never `[]` or `None`."
)


class Failed(AssertionError):
    """A case did not hold. The message is written for the learner."""


def run_file(path: Path, name: str) -> ModuleType:
    """Run a Python file as it is now. `import` would keep the first version that it saw."""
    module = sys.modules[name] = ModuleType(name)  # Dataclasses and pydantic look for it there.
    module.__file__ = str(path)
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module


def call(fn: Any, *args: Any) -> Any:
    """Call `fn` with a copy of `args`, so that it cannot spoil a later case."""
    return fn(*deepcopy(args))


def call_without_change(fn: Any, *args: Any) -> Any:
    """The same, for an exercise whose text says that the arguments must be left as they are."""
    copies = deepcopy(args)
    before = repr(copies)
    result = fn(*copies)
    require(repr(copies) == before, "It changed what it was given. Build a new value instead.")
    return result


@dataclass
class Exercise:
    """A task with an id such as "02-loop". The learner's answer is the variable `name`."""

    id: str
    title: str
    name: str
    hints: Sequence[str]
    error_tips: Mapping[type[Exception], str] = field(default_factory=dict, repr=False)
    cases: list[tuple[str, Test]] = field(default_factory=list, repr=False)

    @property
    def lesson(self) -> str:
        return self.id[:2]

    @property
    def solution_file(self) -> str:
        return f"{self.id.replace('-', '_')}.py"

    @cached_property
    def solution(self) -> Any:
        """Our own answer."""
        path = SOLUTIONS / self.solution_file
        if not path.is_file():
            raise FileError(f"The check needs {path.name}. Put it back in {SOLUTIONS}.")
        return getattr(run_file(path, f"{__name__}.{path.stem}"), self.name)

    def case(self, label: str) -> Callable[[Test], Test]:
        """Decorate a function that takes the learner's answer and tries one thing with it."""

        def add(test: Test) -> Test:
            self.cases.append((label, test))
            return test

        return add

    def example(self, label: str, *args: Any, gives: Any, tip: str = "") -> None:
        """Add a case that calls the answer with `args`. `tip` names the likely mistake."""

        @self.case(label)
        def _(answer: Any) -> None:
            with given(f"With {self._call_text(*args)}:"):
                expect(call(answer, *args), gives, tip=tip)

    def compare(
        self,
        generate: Callable[[Random, int], tuple[Any, ...]],
        observe: Callable[..., Any] = call,
        describe: Callable[..., str] | None = None,
        what: str = "The result",
        count: int = 300,
    ) -> None:
        """Add a case that compares the answer with our solution, from the smallest input up.

        `generate(random, size)` makes the arguments. `observe(fn, *args)` returns what must be
        the same, which `what` names. `describe(*args)` puts the input into words.
        """

        @self.case("agrees with our solution on generated inputs")
        def _(answer: Any) -> None:
            random = Random(self.id)
            generated = [generate(random, i % (MAX_SIZE + 1)) for i in range(count)]
            distinct = {repr(args): args for args in generated}
            for text in sorted(distinct, key=len):
                args = distinct[text]
                shown = (describe or self._call_text)(*args)
                with given(f"The smallest input that differs is {shown}"):
                    _agree(observe, answer, self.solution, args, what)

    def _call_text(self, *args: Any) -> str:
        return f"`{self.name}({', '.join(map(brief, args))})`"


def _agree(observe: Any, answer: Any, solution: Any, args: tuple[Any, ...], what: str) -> None:
    try:
        wanted = observe(solution, *args)
    except Exception as error:
        raises(type(error), lambda: observe(answer, *args), "It")
    else:
        expect(observe(answer, *args), wanted, what)


@contextmanager
def given(situation: str) -> Iterator[None]:
    """Put `situation` above the message of whatever goes wrong inside."""
    try:
        yield
    except Exception as error:
        error.add_note(situation)
        raise


def require(holds: object, why: str) -> None:
    if not holds:
        raise Failed(why)


def expect(got: Any, wanted: Any, what: str = "The result", tip: str = "") -> None:
    """Require that two values are equal, but for what no exercise's text asks about.

    Floats need only be close, a list may be a tuple, and text may begin or end with a line break.
    """
    if not _same(got, wanted):
        if got is None:
            tip = "Is a `return` missing, or does one give no value?"
        raise Failed(f"{what} should be {brief(wanted)}, but is {brief(got)}.\n{tip}".strip())


def _same(got: Any, wanted: Any) -> bool:
    if isinstance(wanted, float) and isinstance(got, Real):
        return math.isclose(got, wanted, rel_tol=1e-6, abs_tol=1e-9)
    if isinstance(wanted, list | tuple) and isinstance(got, list | tuple):
        return len(got) == len(wanted) and all(map(_same, got, wanted))
    if isinstance(wanted, dict) and isinstance(got, Mapping):
        return got.keys() == wanted.keys() and all(_same(got[key], wanted[key]) for key in wanted)
    if isinstance(wanted, str) and isinstance(got, str):
        return got.strip("\n") == wanted.strip("\n")
    return bool(got == wanted)


def raises(kind: type[Exception], action: Callable[[], object], what: str) -> Exception:
    """Require that `action()` raises `kind`, and return the error."""
    try:
        got = action()
    except kind as error:
        return error
    raise Failed(f"{what} should raise {kind.__name__}, but returned {brief(got)}.")


def scripted(replies: Iterable[Any], too_many: str = "") -> Scripted:
    """A model for a case. Asked once too often, it names the learner's mistake."""

    def script() -> Iterator[Any]:
        yield from replies
        raise Failed(too_many or ASKED_AGAIN)

    return Scripted(script())


def brief(value: Any, limit: int = 300) -> str:
    """A repr that is short, and the same on every run."""
    text = re.sub(r" at 0x[0-9a-fA-F]+", "", repr(value)[: limit * 2])
    return text if len(text) <= limit else f"{text[:limit]}…"
