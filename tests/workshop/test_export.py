from html import unescape
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat import v4

from agentlib.errors import UsageError
from agentlib.plumbing.settings import NOTEBOOKS
from workshop.export import export, page

SOLUTIONS = [path.read_text("utf-8") for path in (NOTEBOOKS / "solutions").glob("*.py")]


def test_the_real_course_needs_nothing_else_and_every_link_arrives(tmp_path):
    export(tmp_path)
    pages = {p.name: BeautifulSoup(p.read_bytes(), "html.parser") for p in tmp_path.glob("*.html")}
    stems = [path.stem for path in NOTEBOOKS.glob("*.ipynb")]
    names = [f"{stem}{end}" for stem in stems for end in (".html", ".slides.html")]
    assert set(pages) == {"index.html", *names}
    assert len(pages["index.html"].select(".contents a")) == len(pages) - 1 > 0
    for name, soup in pages.items():
        assert not soup.select("link, iframe, [src]:not([src^='data:'])"), name
        assert len(soup.select("script")) == name.endswith(".slides.html"), name
        for link in soup.select("a[href]"):
            to = urlsplit(link["href"])
            if not to.scheme:
                file = unquote(to.path) or name
                assert (tmp_path / file).exists(), (name, link)
                assert not to.fragment or pages[file].find(id=unquote(to.fragment)), (name, link)


def test_solutions_are_left_out_unless_asked_for(tmp_path):
    def published(folder):
        texts = (path.read_text("utf-8", "replace") for path in folder.rglob("*.*"))
        return unescape("".join(texts))

    export(tmp_path / "with", solutions=True)
    export(tmp_path / "without")
    with_them, without = published(tmp_path / "with"), published(tmp_path / "without")
    assert [each for each in SOLUTIONS if with_them.count(each) < 2] == []  # Folded, and a file.
    assert [each for each in SOLUTIONS if each in without] == []
    assert without.count("Hint 2 of") == len(SOLUTIONS)
    assert without.count("<details") == without.count("</details>")
    with pytest.raises(UsageError, match="would be published"):
        export(tmp_path / "with")


def test_slides_follow_the_slide_types_and_never_hold_a_solution(tmp_path):
    export(tmp_path, solutions=True)
    for path in NOTEBOOKS.glob("*.ipynb"):
        soup = BeautifulSoup((tmp_path / f"{path.stem}.slides.html").read_bytes(), "html.parser")
        cells = nbformat.read(path, 4).cells
        kinds = [cell.metadata.get("slideshow", {}).get("slide_type") for cell in cells[1:]]
        slides = 1 + kinds.count("slide") + kinds.count("subslide")
        assert len(soup.select("main > .slide")) == slides, path.name
        assert len(soup.select(".slide > .part")) == slides + kinds.count("fragment"), path.name
        text = soup.text
        assert [each for each in SOLUTIONS if each in text] == []


def test_nothing_is_written_where_the_students_copy_would_pick_it_up(small_course):
    with pytest.raises(UsageError, match="Students' copies are made from"):
        export(small_course / "notebooks" / "slides")
    assert not (small_course / "notebooks" / "slides").exists()


def test_cells_read_as_they_do_in_jupyterlab():
    prose = "# A `b`\n\\$5, [on](01_a.ipynb#The-end), [out](https://example.org/a.ipynb)"
    picture = v4.new_output("display_data", {"image/png": "AAAA", "text/plain": 'a "chart"'})
    hidden = {"jupyter": {"source_hidden": True}}
    cells = [
        v4.new_markdown_cell(prose),
        v4.new_code_cell("shown", outputs=[v4.new_output("stream", text="\x1b[31m<script>")]),
        v4.new_code_cell("unseen", metadata=hidden, outputs=[picture]),
    ]
    soup = BeautifulSoup(page("00.ipynb", v4.new_notebook(cells=cells)).body, "html.parser")
    assert soup.h1["id"] == "A-b"
    links = [a["href"] for a in soup.select("a")]
    assert links == ["01_a.html#The-end", "https://example.org/a.ipynb"]
    assert soup.text.split() == ["A", "b", "$5,", "on,", "out", "shown", "<script>"]
    assert soup.img["alt"] == 'a "chart"'


def test_it_replaces_its_own_pages_and_nobody_elses(small_course, tmp_path):
    export(tmp_path / "site")
    export(tmp_path / "site")
    (tmp_path / "site" / "index.html").write_text("my home page")
    with pytest.raises(UsageError, match="already there"):
        export(tmp_path / "site")
    assert (tmp_path / "site" / "index.html").read_text() == "my home page"
