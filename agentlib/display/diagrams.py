"""Flow pictures: boxes from left to right, with arrows that go back or skip ahead."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from agentlib.display.html import COLOURS, plain, shared
from agentlib.display.view import Static, View, check_kind
from agentlib.errors import UsageError

Spec = str | tuple[str, ...]


class Box(NamedTuple):
    title: str
    note: str = ""
    kind: str = ""


def diagram(
    *columns: Spec | Sequence[Spec], arrows: Iterable[tuple[str, ...]] = (), caption: str = ""
) -> View:
    """Draw boxes joined by arrows.

    Args:
        columns: Each is "Title", ("Title", "note") or ("Title", "note", kind), or a list of those
            to stack. A title that names a kind, such as "Thought", takes its colour.
        arrows: Each is (from title, to title) with an optional label. Arrows that go back are
            drawn below, and arrows that skip a column above.
        caption: A line to put underneath.
    """
    stacks = [[_box(s) for s in (each if isinstance(each, list) else [each])] for each in columns]
    places = {box.title: place for place, stack in enumerate(stacks) for box in stack}
    lines = [" -> ".join(" / ".join(map(_written, stack)) for stack in stacks)]
    labels: dict[int, str] = {}
    arcs: list[dict[str, Any]] = []
    for source, target, *words in arrows:
        for title in source, target:
            if title not in places:
                raise UsageError(f"No box is called {title!r}. There are: {', '.join(places)}.")
        start, end, label = places[source], places[target], " ".join(words)
        lines.append(f"{source} -> {target}" + (f": {label}" if label else ""))
        if end == start + 1:
            labels[start] = label
        else:
            left, right = sorted([start, end])
            arcs.append({"left": left, "right": right, "back": end <= start, "label": label})
    row = _route(arcs)
    # Each box spans two tracks, so that an arrow can start from the line between them.
    tracks = " auto ".join(["minmax(min-content,1fr) minmax(min-content,1fr)"] * len(stacks))
    values = {"labels": labels, "arcs": arcs, "row": row, "tracks": tracks, "caption": caption}
    html = shared().render("diagram.html", columns=stacks, **values)
    return Static(html, plain("\n".join(filter(None, [*lines, caption]))))


def _box(spec: Any) -> Box:
    box = Box(spec) if isinstance(spec, str) else Box(*spec)
    named = box.title.lower() if box.title.lower() in COLOURS else "plain"
    return box._replace(kind=check_kind(box.kind or named))


def _written(box: Box) -> str:
    return f"{box.title} ({box.note})" if box.note else box.title


def _route(arcs: list[dict[str, Any]]) -> int:
    """Give each arc a lane, the shortest innermost, and return the grid row of the boxes."""
    arcs.sort(key=lambda arc: arc["right"] - arc["left"])
    row = 1 + sum(not arc["back"] for arc in arcs)
    for back in True, False:
        side = [arc for arc in arcs if arc["back"] == back]
        for lane, arc in enumerate(side, 1):
            arc["lane"] = lane
            arc["rows"] = f"{row + 1 if back else row - lane} / span {lane}"
            left, right = arc["left"] * 3 + 2, arc["right"] * 3 + 2
            if left == right:  # From a box to itself.
                arc["tracks"], arc["inset"] = f"{left - 1} / {right + 1}", 20
            else:
                arc["tracks"], arc["inset"] = f"{left} / {right}", 14 * (len(side) - lane)
    return row
