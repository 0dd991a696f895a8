"""Diagrams, tables, charts and the styles that they share."""

import io
import subprocess
import sys

import pytest
from PIL import Image

from agentlib.display import chart, diagram, note, table
from agentlib.display.html import Templates
from agentlib.errors import UsageError


def test_a_diagram_says_in_text_what_it_draws():
    picture = diagram(
        "Ask", ("Thought", "plan"), ["a", "b"], arrows=[("b", "Thought", "again")], caption="A loop"
    )
    assert picture.text() == "Ask -> Thought (plan) -> a / b\nb -> Thought: again\nA loop"
    assert "al-node al-thought" in picture.html() and "grid-column:5 / 8" in picture.html()


def test_mistakes_in_a_picture_are_named():
    with pytest.raises(UsageError, match="No box is called 'C'. There are: A, B"):
        diagram("A", "B", arrows=[("B", "C")])
    with pytest.raises(UsageError, match="no kind of box called 'pink'"):
        note("text", "pink")


def test_a_table_has_every_key_and_says_what_it_leaves_out():
    assert table([{"a": 1}, {"b": "x"}]).text() == "a | b\n1 | \n | x"
    assert table([]).text() == "No rows."
    assert table({"n": n} for n in range(1200)).text().endswith("199\nand 1,000 more rows")


def test_a_chart_is_a_transparent_picture_that_nbval_skips():
    made = chart(lambda figure: figure.subplots().set_title(r"$\oops$"), "A title", size=(3, 2))
    data, _ = made._repr_mimebundle_()
    assert set(data) == {"image/png", "text/plain"} and data["text/plain"] == "A title"
    picture = Image.open(io.BytesIO(made.png))
    assert picture.size == (600, 400) and picture.getpixel((0, 0))[3] == 0


def test_class_rules_are_copied_inline_once(tmp_path):
    css = ".a { color: var(--al-answer); top: 0 } .a .b { left: 1px } .c { top: 2px }"
    (tmp_path / "own.css").write_text(css, encoding="utf-8")
    templates = Templates(tmp_path)
    html = templates.styled('<i class="a b c" style="width:1px">')
    assert html == '<i class="a b c" style="color:#258a50;top:2px;width:1px">'
    assert templates.styled(html) == html
    assert templates.styled('<i>class="a"</i>') == '<i>class="a"</i>'


def test_importing_display_loads_nothing_heavy():
    heavy = {"ipywidgets", "matplotlib", "pandas", "IPython"}
    code = f"import sys, agentlib.display; print(sorted({heavy} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
