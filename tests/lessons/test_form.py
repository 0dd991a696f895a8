"""Every lesson has the questions, sources and slide types that docs/contributing.md describes."""

import re

import nbformat
import pytest

from agentlib.plumbing.settings import NOTEBOOKS

pytestmark = pytest.mark.parametrize(
    "path", sorted(NOTEBOOKS.glob("[0-9][0-9]_*.ipynb")), ids=lambda path: path.stem
)
QUESTION = r"\?[^\n]*\n\n<details><summary>Answer</summary>\n\n(.+?)\n\n</details>"


def section(path, heading):
    cells = nbformat.read(path, 4).cells
    prose = "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    found = re.search(rf"^## {heading}\n(.*?)(?=^## |\Z)", prose, re.M | re.S)
    assert found, f"There is no section called {heading}."
    return found[1]


def test_it_asks_questions_and_explains_the_answers(path):
    text = section(path, "Check your understanding")
    answers = re.findall(QUESTION, text, re.S)
    assert len(answers) == text.count("<details") >= 3
    assert min(len(answer.split()) for answer in answers) >= 12


def test_it_links_its_sources(path):
    links = re.findall(r"^- .*\]\((https://[^)]+)\)", section(path, "Sources"), re.M)
    assert links
    assert path.name[:2] != "01" or "https://arxiv.org/abs/2210.03629" in links


def test_every_cell_has_a_slide_type(path):
    cells = nbformat.read(path, 4).cells
    kinds = [cell.metadata.get("slideshow", {}).get("slide_type") for cell in cells]
    assert set(kinds) <= {"slide", "subslide", "fragment", "-", "skip", "notes"}
    assert kinds[0] == "slide" and kinds.count("slide") >= 4
