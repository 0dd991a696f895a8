"""Things that show three ways at once: as a widget, as static HTML and as stable text."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from agentlib.display.html import COLOURS, brief, plain, shared
from agentlib.display.outputs import link, show_with_copy
from agentlib.errors import UsageError
from agentlib.memory import Memory

MAX_ROWS = 200


class View:
    """A notebook shows the richest form that it can, and nbval compares the HTML and the text."""

    # What the widget has and the HTML lacks, such as "buttons". A saved copy says so.
    controls = ""

    def html(self) -> Markup:
        raise NotImplementedError

    def text(self) -> str:
        raise NotImplementedError

    def widget(self) -> Any:
        """The interactive form, if there is one."""
        return None

    def __repr__(self) -> str:
        return self.text()

    def _saved_copy(self) -> dict[str, Any]:
        html = self.html()
        if self.controls:
            html = shared().macro("basics.html", "saved_copy", self.controls) + html
        return {"text/plain": self.text(), "text/html": str(html)}

    def _repr_mimebundle_(self, **_: Any) -> Any:
        widget = self.widget()
        return self._saved_copy() | ({} if widget is None else link(widget))

    def _ipython_display_(self) -> None:
        if (widget := self.widget()) is None:
            raise NotImplementedError  # IPython then asks for `_repr_mimebundle_`.
        show_with_copy(widget, self._saved_copy)


@dataclass(repr=False)
class Static(View):
    """A view that is already drawn."""

    drawn: Markup
    written: str

    def html(self) -> Markup:
        return self.drawn

    def text(self) -> str:
        return self.written


def from_html(value: Any) -> View:
    """The view of an object that draws itself, with an `html()` method."""
    return Static(Markup(value.html()), repr(value))


def check_kind(kind: str) -> str:
    if kind not in COLOURS:
        raise UsageError(f"There is no kind of box called {kind!r}. Use {', '.join(COLOURS)}.")
    return kind


def note(text: object, kind: str = "plain", label: str = "", code: bool = False) -> View:
    """One labelled box of text, in the colour of a thought, action, observation and so on."""
    html = shared().macro("basics.html", "note", text, check_kind(kind), label, code)
    return Static(html, plain(f"{label}: {text}" if label else text))


def table(rows: Iterable[Mapping[str, Any]], caption: str = "") -> View:
    """A table with a column for each key. Numbers are set to the right."""
    every = list(rows)
    shown = every[:MAX_ROWS]
    keys = list(dict.fromkeys(key for row in shown for key in row))
    values = [[row.get(key) for key in keys] for row in shown]
    numeric = [
        all(type(value) in (int, float, type(None)) for value in column)
        for column in zip(*values, strict=True)
    ]
    heads = [brief(key) for key in keys]
    cells = [["" if value is None else plain(value, 1000) for value in row] for row in values]
    hidden = len(every) - len(shown)
    html = shared().macro("basics.html", "table", heads, cells, numeric, caption, hidden)
    lines = [" | ".join(row) for row in [heads, *cells]] if cells else ["No rows."]
    more = f"and {hidden:,} more rows" if hidden else ""
    return Static(html, "\n".join(filter(None, [plain(caption), *lines, more])))


def memory_table(memory: Memory) -> View | None:
    """A memory's messages. Of a long one, those that are sent come first for a place."""
    if not (rows := memory.table()):
        return None
    wanted = sorted(range(len(rows)), key=lambda i: (rows[i]["sent"], i))[-MAX_ROWS:]
    hidden = len(rows) - len(wanted)
    caption = f"{hidden:,} older messages are not shown. memory.table() has them all."
    return table([rows[i] for i in sorted(wanted)], caption if hidden else "")
