"""Find the exercises. Each lesson's are in notebooks/solutions/cases/lessonNN.py."""

from functools import cache
from pathlib import Path

from agentlib.course.exercise import CASES, Exercise, run_file
from agentlib.errors import FileError, UsageError

ASK_THE_TEACHER = "This copy of the course has no solutions folder. Ask your teacher."


def all_exercises(lesson: str = "") -> list[Exercise]:
    """The exercises in the order that they are met: all, or those of a lesson such as "02"."""
    files = sorted(CASES.glob("lesson*.py"))
    if not files:
        raise FileError(f"The exercises are missing from {CASES}. Install the course again.")
    wanted = [path for path in files if path.name.startswith(f"lesson{lesson[:2]}")]
    return [exercise for path in wanted for exercise in _load(path)]


@cache
def _load(path: Path) -> list[Exercise]:
    module = run_file(path, f"{__name__}.{path.stem}")
    return [value for value in vars(module).values() if isinstance(value, Exercise)]


def find(id: str) -> Exercise:
    if not isinstance(id, str):
        raise UsageError('The name of the exercise comes first, as in check("02-loop", my_loop).')
    near = all_exercises(id) or all_exercises()
    for exercise in near:
        if exercise.id == id:
            return exercise
    raise UsageError(f"There is no exercise {id!r}. Try one of: {', '.join(e.id for e in near)}.")


def solution_text(exercise: Exercise) -> str | None:
    # Beside the notebook, not in the package, so that a teacher can hold the solutions back.
    path = Path("solutions", exercise.solution_file)
    return path.read_text(encoding="utf-8") if path.is_file() else None


def hint(id: str, number: int = 1) -> None:
    """Print one hint, counting from 1."""
    hints = find(id).hints
    if number not in range(1, len(hints) + 1):
        raise UsageError(f'{id} has hints 1 to {len(hints)}. After them comes solution("{id}").')
    print(f"Hint {number} of {len(hints)}: {hints[number - 1]}")


def solution(id: str) -> None:
    """Print the solution."""
    print(solution_text(find(id)) or ASK_THE_TEACHER)
