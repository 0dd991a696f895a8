from html.parser import HTMLParser
from types import SimpleNamespace

import ipywidgets as w
import pytest

from agentlib import Agent, get_model, tool


@pytest.fixture
def ran():
    """The calls that the `agent` fixture's tools have really run."""
    return []


@pytest.fixture
def agent(ran):
    """Makes an agent with scripted replies, or with the model that is given."""

    def add(a: int, b: int) -> int:
        """Add two numbers."""
        ran.append((a, b))
        return a + b

    @tool(needs_approval=True)
    def pay(pounds: int) -> str:
        """Pay a bill."""
        ran.append(pounds)
        return f"paid {pounds}"

    def make(*replies, model=None, **options):
        return Agent(model or get_model("scripted", replies=replies), [add, pay], **options)

    return make


class Page(HTMLParser):
    """The words and the tags of some HTML."""

    def __init__(self, html):
        super().__init__()
        self.text, self.tags, self.attributes = "", set(), set()
        self.feed(str(html))

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attrs)

    def handle_data(self, data):
        self.text += data


class Screen:
    """What can be seen and pressed in a widget, without a browser."""

    def __init__(self, widget):
        self.root = widget

    def visible(self, widget=None):
        widget = widget or self.root
        if widget.layout.display != "none" and "al-hidden" not in widget._dom_classes:
            yield widget
            for child in getattr(widget, "children", ()):
                yield from self.visible(child)

    @property
    def html(self):
        return "\n".join(each.value for each in self.visible() if isinstance(each, w.HTML))

    @property
    def text(self):
        labels = [each.value for each in self.visible() if isinstance(each, w.Label)]
        return "\n".join([Page(self.html).text, *labels])

    @property
    def buttons(self):
        return [each.description for each in self.visible() if isinstance(each, w.Button)]

    def __getitem__(self, label):
        named = (each for each in self.visible() if isinstance(each, w.Button | w.ValueWidget))
        return next(each for each in named if each.description.startswith(label))

    def look(self, lens):
        next(each for each in self.visible() if isinstance(each, w.ToggleButtons)).value = lens
        return self.text


@pytest.fixture(scope="session")
def page():
    return Page


@pytest.fixture(scope="session")
def screen():
    from agentlib.display import view_of

    return lambda value: Screen(view_of(value).widget())


@pytest.fixture
def cell(monkeypatch, tmp_path):
    """As if in a notebook's cell, whose `id` can be changed, with no saved work yet."""
    running = SimpleNamespace(id="first")
    monkeypatch.setenv("AGENTLIB_HOME", str(tmp_path / "home"))
    monkeypatch.setattr("agentlib.display.kernel.cell_id", lambda: running.id)
    return running
