import ast
import asyncio
import functools
import itertools
import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parent.parent
PATTERNS = ["*.md", "[!.]*/*.md", "data/*/*.md", "notebooks/*.ipynb"]
PAGES = sorted(page for pattern in PATTERNS for page in ROOT.glob(pattern))


@pytest.mark.parametrize(("name", "prints"), [("agents.md", "Good morning."), ("styles.md", "")])
def test_the_examples_in_the_reference_run(tmp_path, monkeypatch, capsys, name, prints):
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs" / name).read_text(encoding="utf-8")
    source = "\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL))
    if awaiting := eval(compile(source, name, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), {}):
        asyncio.run(awaiting)
    assert capsys.readouterr().out == prints


def parse(page):
    """The Markdown tokens of a page, or of a notebook's prose."""
    if page.suffix == ".ipynb":
        cells = nbformat.read(page, 4).cells
        text = "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    else:
        text = page.read_text(encoding="utf-8")
    return MarkdownIt().enable("table").parse(text)


@functools.cache
def anchors(page):
    """The anchor of each heading, as JupyterLab makes it for a notebook and GitHub for a page."""
    pairs = itertools.pairwise(parse(page))
    headings = [text.content for opening, text in pairs if opening.type == "heading_open"]
    if page.suffix == ".md":
        headings = [re.sub(r"[^\w -]", "", heading.lower()) for heading in headings]
    return {heading.replace(" ", "-") for heading in headings}


def broken_links(page):
    parts = [part for token in parse(page) for part in token.children or []]
    links = [part.attrs.get("href") or part.attrs.get("src") for part in parts]
    broken = []
    for link in filter(None, links):
        address = urlsplit(link)
        if address.scheme:
            continue
        target = page.parent / unquote(address.path) if address.path else page
        anchor = unquote(address.fragment)
        if not target.exists() or (anchor and anchor not in anchors(target.resolve())):
            broken.append(link)
    return broken


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_relative_link_and_anchor_resolves(page):
    assert broken_links(page) == []


def test_a_missing_file_or_heading_is_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# It's here\n[a](#its-here) [b](page.md#gone) ![c](gone.png) `[d](code)`")
    assert broken_links(page) == ["page.md#gone", "gone.png"]


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda p: p.name)
def test_no_paragraph_has_two_dollar_signs_which_jupyterlab_would_typeset_even_if_escaped(path):
    cells = nbformat.read(path, 4).cells
    prose = "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    paragraphs = re.sub(r"`+[^`]*`+", "", prose).split("\n\n")
    assert [each for each in paragraphs if each.count("$") > 1] == []
