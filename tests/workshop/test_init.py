import nbformat
import pytest
from typer.testing import CliRunner

from agentlib.cli import app
from agentlib.course.layout import lay_out
from agentlib.errors import FileError, UsageError


def init(*args):
    result = CliRunner().invoke(app, ["init", *map(str, args)], catch_exceptions=False)
    assert result.exit_code == 0
    return result.output


def names(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def test_the_lessons_are_copied_and_a_key_is_not(small_course, tmp_path):
    (small_course / "notebooks" / ".env").write_text("OPENAI_API_KEY=secret")
    folder = tmp_path / "new" / "leçons d'été"
    assert "Added 4 files" in init(folder)
    assert names(folder) == {"00_first.ipynb", "solutions/00_sum.py", ".env.example", ".gitignore"}
    assert "forty-two" in (folder / "00_first.ipynb").read_text("utf-8")


def test_a_students_copy_has_no_solutions_or_outputs(small_course, tmp_path):
    init(tmp_path / "out", "--student")
    assert names(tmp_path / "out") == {"00_first.ipynb", ".env.example", ".gitignore"}
    notebook = nbformat.read(tmp_path / "out" / "00_first.ipynb", 4)
    nbformat.validate(notebook)
    cell = notebook.cells[1]
    assert (cell.source, cell.outputs, cell.execution_count) == ("6 * 7", [], None)


def test_work_is_kept_and_what_is_missing_comes_back(small_course, tmp_path):
    folder = tmp_path / "out"
    init(folder)
    (folder / "00_first.ipynb").write_text("my work")
    (folder / "solutions" / "00_sum.py").unlink()
    said = init(folder)
    assert "Added 1 file " in said and "differ from ours: 00_first.ipynb." in said
    assert (folder / "00_first.ipynb").read_text() == "my work"
    assert "already had solutions" in init(folder, "--student")


def test_a_folder_that_cannot_be_used_is_explained(small_course, tmp_path):
    (tmp_path / "file").write_text("mine")
    with pytest.raises(FileError, match="A file is in the way"):
        lay_out(tmp_path / "file")
    with pytest.raises(UsageError, match="Choose another folder"):
        lay_out(small_course / "notebooks" / "copy")


def test_the_real_lessons_keep_their_folded_solutions_from_students(tmp_path):
    for student in (False, True):
        lay_out(tmp_path / str(student), student)
        (lesson,) = (tmp_path / str(student)).glob("02_*.ipynb")
        assert (">The solution<" in lesson.read_text("utf-8")) is not student
