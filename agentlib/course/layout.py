"""Copy the course into a learner's folder."""

from pathlib import Path

import nbformat

from agentlib.course.outputs import read_notebook
from agentlib.errors import FileError, UsageError
from agentlib.plumbing import settings


def course_files(student: bool = False) -> dict[str, bytes]:
    """The name and content of each file. Hidden files stay behind, since `.env` is one."""
    lessons = settings.NOTEBOOKS
    if not any(lessons.glob("*.ipynb")):
        raise FileError(f"The lessons are missing from {lessons}. Install agentlib again.")
    left_out = [found.parent.name for found in lessons.glob("*/pytest.ini")]  # Learners' projects.
    if student:
        left_out.append("solutions")
    files = {}
    for path in sorted(lessons.rglob("*")):
        name = path.relative_to(lessons)
        hidden = any(part.startswith((".", "__pycache__")) for part in name.parts)
        if path.is_dir() or hidden or name.parts[0] in left_out:
            continue
        clear = student and path.suffix == ".ipynb"
        files[name.as_posix()] = _without_outputs(path) if clear else path.read_bytes()
    files[".env.example"] = (settings.DATA.parent / ".env.example").read_bytes()
    files[".gitignore"] = b".env\n.ipynb_checkpoints/\n"
    return files


def lay_out(folder: Path, student: bool = False) -> tuple[list[str], list[str]]:
    """Add the course's files to `folder`, as `add_files` does."""
    lessons = settings.NOTEBOOKS.resolve()
    if folder.resolve().is_relative_to(lessons):
        raise UsageError(f"The lessons are copied from {lessons}. Choose another folder.")
    return add_files(folder, course_files(student))


def add_files(folder: Path, files: dict[str, bytes]) -> tuple[list[str], list[str]]:
    """Add what `folder` lacks. Return the names added, and those kept although they differ."""
    added, kept = [], []
    for name, content in files.items():
        path = folder / name
        try:
            if not (path.exists() or path.is_symlink()):
                _create(path, content)
                added.append(name)
            elif not (path.is_file() and path.read_bytes() == content):
                kept.append(name)
        except (FileExistsError, NotADirectoryError):
            raise FileError(f"A file is in the way of the folder {path.parent}.") from None
        except OSError as error:
            raise FileError(f"Cannot write {path}: {error.strerror}.") from None
    return added, kept


def _create(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    file = path.open("xb")
    try:
        with file:
            file.write(content)
    except BaseException:
        path.unlink()  # Next time, half a lesson would be taken for the learner's work.
        raise


def _without_outputs(path: Path) -> bytes:
    notebook = read_notebook(path)
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    return f"{nbformat.writes(notebook)}\n".encode()  # type: ignore[no-untyped-call]
