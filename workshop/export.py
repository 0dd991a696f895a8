"""Turn the lessons and their outputs into pages and slides that need no kernel or network."""

import base64
import hashlib
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from agentlib.course.layout import course_files
from agentlib.course.outputs import read_notebook
from agentlib.course.result import COMPARE, SOLUTION
from agentlib.errors import UsageError
from agentlib.plumbing import settings
from workshop.common import run, say

SIGNATURE = '<meta name="generator" content="agentlib">'
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined
)


@dataclass(frozen=True)
class Page:
    file: str
    title: str
    body: Markup
    slides: list[list[Markup]]  # Each is a list of parts, which appear one by one.

    @property
    def slides_file(self) -> str:
        return self.file.removesuffix(".html") + ".slides.html"


def export(
    folder: Annotated[Path, typer.Argument(help="Where the pages go.")],
    solutions: Annotated[bool, typer.Option("--solutions", help="Include them.")] = False,
) -> None:
    """Export the course as pages and slides, without the exercises' solutions unless asked."""
    if folder.resolve().is_relative_to(settings.NOTEBOOKS.resolve()):
        raise UsageError(
            f"Students' copies are made from {settings.NOTEBOOKS}. Choose a folder outside it."
        )
    pages, files = [], {}
    for name, content in course_files().items():
        if name.endswith(".ipynb") and "/" not in name:
            pages.append(page(name, read_notebook(settings.NOTEBOOKS / name), solutions))
        elif not name.startswith(".") and (solutions or not name.startswith("solutions/")):
            files[name] = content
    template = TEMPLATES.get_template("export.html")
    shared = {"pages": pages, "signature": Markup(SIGNATURE), "colours": _colours()}
    shared |= _slide_script()
    files["index.html"] = template.render(shared, at=None, slides=None).encode()
    for i, each in enumerate(pages):
        files[each.file] = template.render(shared, at=i, slides=None).encode()
        files[each.slides_file] = template.render(shared, at=i, slides=each.slides).encode()

    index = folder / "index.html"
    ours = index.is_file() and SIGNATURE.encode() in index.read_bytes()
    if not ours and (taken := [name for name in files if (folder / name).exists()]):
        raise UsageError(f"{folder / taken[0]} is already there. Choose another folder.")
    if not solutions and any(folder.glob("solutions/*")):
        raise UsageError(
            f"{folder / 'solutions'} would be published too. Remove it, or choose another folder."
        )
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    say(f"Wrote {len(pages)} pages, with their slides. Open {index}.")


def page(name: str, notebook: NotebookNode, solutions: bool = False) -> Page:
    stem = name.removesuffix(".ipynb")
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    title = re.search(r"^# (.+)", prose, re.M)
    body = Markup("\n").join(map(_cell, notebook.cells))
    return Page(
        f"{stem}.html",
        title[1] if title else stem,
        body if solutions else Markup(without_solutions(str(body))),
        _slides(notebook),
    )


def without_solutions(html: str) -> str:
    """A saved result, with its hints but not the solution that is folded inside them."""
    fold = rf"<details[^>]*><summary[^>]*>({SOLUTION}|{COMPARE})<.*?</details>"
    return re.sub(fold, "", html, flags=re.DOTALL)


def _slides(notebook: NotebookNode) -> list[list[Markup]]:
    """The cells as their slide types group them. No slide holds a solution."""
    slides: list[list[Markup]] = []
    for cell in notebook.cells:
        kind = cell.metadata.get("slideshow", {}).get("slide_type")
        if kind in ("skip", "notes"):
            continue
        if "exercise" in cell.metadata.get("tags", ()):
            html = _code(cell.source)
        else:
            html = Markup(without_solutions(str(_cell(cell))))
        if kind in ("slide", "subslide") or not slides:
            slides.append([html])
        elif kind == "fragment":
            slides[-1].append(html)
        else:
            slides[-1][-1] += html
    return slides


def _slide_script() -> dict[str, Markup]:
    """The page's policy names this script by its hash, so that no other can run."""
    script = Path(__file__).with_name("slides.js").read_text(encoding="utf-8")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return {"script": Markup(script), "script_hash": Markup(f"sha256-{digest}")}


def _cell(cell: NotebookNode) -> Markup:
    if cell.cell_type == "markdown":
        return _markdown(cell.source)
    # Code that the notebook hides only draws a picture.
    folded = cell.metadata.get("jupyter", {}).get("source_hidden")
    hidden = folded or "picture" in cell.metadata.get("tags", ()) or not cell.source.strip()
    code = Markup() if hidden else _code(cell.source)
    return code + Markup().join(map(_output, cell.get("outputs", ())))


def _code(source: str) -> Markup:
    return Markup(highlight(source, PythonLexer(), HtmlFormatter(cssclass="code")))


def _markdown(source: str) -> Markup:
    tokens = MARKDOWN.parse(source)
    for before, token in zip([None, *tokens], tokens, strict=False):
        if before and before.type == "heading_open":  # The same anchors as JupyterLab's.
            text = "".join(child.content for child in token.children or ())
            before.attrSet("id", text.replace(" ", "-"))
        if token.type == "fence" and token.info == "python":
            token.type, token.content = "html_block", _code(token.content)
    html = MARKDOWN.renderer.render(tokens, MARKDOWN.options, {})
    return Markup(re.sub(r'(href="[^":#]+)\.ipynb(?=[#"])', r"\1.html", html))


def _output(output: NotebookNode) -> Markup:
    data: dict[str, Any] = output.get("data", {})
    if "text/html" in data:
        shown = Markup(data["text/html"])  # The page's policy stops scripts and remote images.
    elif "image/png" in data:
        image = Markup('<img src="data:image/png;base64,{}" alt="{}">')
        shown = image.format(data["image/png"].strip(), data.get("text/plain", ""))
    elif "text/markdown" in data:
        shown = _markdown(data["text/markdown"])
    else:
        text = (
            output.get("text") or data.get("text/plain") or "\n".join(output.get("traceback", ()))
        )
        shown = Markup("<pre>{}</pre>").format(re.sub(r"\x1b\[[\d;]*m", "", text))
    return Markup('<div class="output">{}</div>').format(shown)


def _colours() -> Markup:
    light, dark = (
        "\n".join(HtmlFormatter(style=style).get_token_style_defs(".code"))
        for style in ("default", "github-dark")
    )
    media = "@media (prefers-color-scheme: {}) {{\n{}\n}}\n"
    return Markup(media.format("light", light) + media.format("dark", dark))


if __name__ == "__main__":
    run(export)
