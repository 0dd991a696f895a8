"""Read a handed-in notebook without running it: whose it is, and which exercises it answers."""

import ast
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from agentlib.course import all_exercises
from agentlib.course.exercise import Exercise
from agentlib.plumbing import settings


@dataclass(frozen=True)
class Answer:
    exercise: Exercise
    name: str  # The variable that holds it.
    cell: int  # The code cell after which it is checked, counting from 1.


def handed_in(folder: Path) -> list[Path]:
    """Jupyter's checkpoints and the files that macOS adds to a zip are hidden, and skipped."""
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.suffix.lower() == ".ipynb" and path.is_file()
        if not any(part.startswith(".") for part in path.relative_to(folder).parts)
    ]


def student_folders(folder: Path) -> list[str]:
    """A student whose folder holds no notebook must still appear in the totals."""
    names = sorted(path.name for path in folder.iterdir() if path.is_dir())
    return [name for name in names if not name.startswith((".", "__"))]


class StudentNames:
    """Gives `dee` and `Dee` one spelling: the first that was seen."""

    def __init__(self) -> None:
        self._first: dict[str, str] = {}

    def of(self, name: str) -> str:
        name = unicodedata.normalize("NFC", name)  # macOS stores an accent as a separate character.
        return self._first.setdefault(name.casefold().strip(), name)


def student_of(path: Path) -> str:
    """The first folder of a relative path, or else what the file's name adds to a lesson's."""
    if len(path.parts) > 1:
        return path.parts[0]
    for lesson in settings.NOTEBOOKS.glob("*.ipynb"):
        if found := re.search(re.escape(lesson.stem), path.stem, re.IGNORECASE):
            before, after = path.stem[: found.start()], path.stem[found.end() :]
            return before.strip(" _-") or after.strip(" _-") or path.stem
    return path.stem


def find_answers(cells: list[str]) -> list[Answer]:
    """Every exercise of the notebook's lesson. Only code counts, never a comment or a string."""
    exercises = {each.id: each for each in all_exercises()}
    checked, defined = {}, {}
    for number, cell in enumerate(cells, 1):
        for node in _nodes(cell):
            match node:
                case ast.Call(
                    func=ast.Name(id="check") | ast.Attribute(attr="check"),
                    args=[ast.Constant(value=str(id)), *rest],
                ) if id in exercises:
                    named = rest[0].id if rest and isinstance(rest[0], ast.Name) else ""
                    checked[id] = Answer(exercises[id], named or exercises[id].name, number)
                case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                    defined[name] = number
    # Files get renamed, so a lesson is known by its checks, or failing that by two of its answers.
    lessons = {answer.exercise.lesson for answer in checked.values()}
    if not lessons:
        found = [each.lesson for each in exercises.values() if each.name in defined]
        lessons = {lesson for lesson in found if found.count(lesson) > 1}
    return [
        checked.get(id) or Answer(each, each.name, defined.get(each.name, len(cells)))
        for id, each in exercises.items()
        if each.lesson in lessons
    ]


def _nodes(cell: str) -> Iterator[ast.AST]:
    unreadable = (SyntaxError, ValueError, RecursionError, MemoryError)
    try:
        yield from ast.walk(ast.parse(cell))
    except unreadable:
        for line in cell.splitlines():  # Beside a magic or a slip, a check is still a check.
            with suppress(*unreadable):
                yield from ast.walk(ast.parse(line))
