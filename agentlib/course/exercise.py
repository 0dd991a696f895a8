"""What an exercise is made of, and the words in which its cases are written."""

import math
import re
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

Test = Callable[[Any], object]


class Failed(AssertionError):
    """A case did not hold. The message is written for the learner."""


@dataclass
class Exercise:
    """A task with an id such as "02-loop". The learner's answer is the variable `name`."""

    id: str
    title: str
    name: str
    hints: Sequence[str]
    cases: list[tuple[str, Test]] = field(default_factory=list, repr=False)

    @property
    def lesson(self) -> str:
        return self.id[:2]

    def case(self, label: str) -> Callable[[Test], Test]:
        """Decorate a function that takes the learner's answer and tries one thing with it."""

        def add(test: Test) -> Test:
            self.cases.append((label, test))
            return test

        return add

    def example(self, label: str, *args: Any, gives: Any) -> None:
        """Add a case that calls the answer with a fresh copy of `args`."""
        call = f"{self.name}({', '.join(map(brief, args))})"
        self.case(label)(lambda answer: expect(answer(*deepcopy(args)), gives, call))


def require(holds: object, why: str) -> None:
    if not holds:
        raise Failed(why)


def expect(got: Any, wanted: Any, what: str = "The result") -> None:
    """Require that two values are equal, or nearly so for floats."""
    if isinstance(wanted, float) and isinstance(got, int | float):
        same = math.isclose(got, wanted, rel_tol=1e-6, abs_tol=1e-9)
    else:
        same = got == wanted
    forgot = " Is a `return` missing?" if got is None else ""
    require(same, f"{what} should be {brief(wanted)}, but is {brief(got)}.{forgot}")


def raises(kind: type[Exception], action: Callable[[], object], what: str) -> Exception:
    """Require that `action()` raises `kind`, and return the error."""
    try:
        got = action()
    except kind as error:
        return error
    raise Failed(f"{what} should raise {kind.__name__}, but returned {brief(got)}.")


def brief(value: Any, limit: int = 300) -> str:
    """A repr that is short, and the same on every run."""
    text = re.sub(r" at 0x[0-9a-fA-F]+", "", repr(value)[: limit * 2])
    return text if len(text) <= limit else f"{text[:limit]}…"
