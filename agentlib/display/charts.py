"""Matplotlib charts that read on a light page and a dark one."""

import base64
import io
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from agentlib.display.html import COLOURS, plain
from agentlib.display.view import View

if TYPE_CHECKING:
    from matplotlib.figure import Figure

INK = "#7a7f87"  # As far from white as from black.
PIXELS_PER_INCH = 100
SERIES = ["observation", "action", "thought", "answer", "problem", "plain"]
STYLE: dict[Any, Any] = {
    **dict.fromkeys(["text.color", "axes.labelcolor", "xtick.color", "ytick.color"], INK),
    **dict.fromkeys(["axes.spines.top", "axes.spines.right", "axes.spines.left"], False),
    "axes.edgecolor": INK,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.axisbelow": True,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "axes.titleweight": "bold",
    "font.size": 10,
    "grid.color": INK,
    "grid.alpha": 0.22,
    "legend.frameon": False,
    "lines.linewidth": 1.8,
    "text.parse_math": False,
    "ytick.major.size": 0,
}


@dataclass(repr=False)
class Chart(View):
    """A picture. It is shown as `image/png`, which nbval does not compare."""

    png: bytes
    alt: str
    width: int

    def text(self) -> str:
        return plain(self.alt)

    def html(self) -> Markup:
        tag = '<img alt="{}" width="{}" style="max-width:100%" src="data:image/png;base64,{}">'
        return Markup(tag).format(self.text(), self.width, base64.b64encode(self.png).decode())

    def _repr_mimebundle_(self, **_: Any) -> Any:
        data = {"text/plain": self.text(), "image/png": base64.b64encode(self.png).decode()}
        return data, {"image/png": {"width": self.width, "alt": self.text()}}


def chart(
    draw: Callable[["Figure"], object], alt: str, size: tuple[float, float] = (7, 3)
) -> Chart:
    """Call `draw` on a styled figure of `size` inches. `alt` says in words what it shows."""
    import matplotlib
    from matplotlib.figure import Figure
    from matplotlib.rcsetup import cycler

    colours = cycler(color=[COLOURS[name] for name in SERIES])
    png = io.BytesIO()
    with matplotlib.rc_context({**STYLE, "axes.prop_cycle": colours}):
        figure = Figure(figsize=size, layout="constrained")
        draw(figure)
        # Twice the size at which it is shown, to stay sharp on a dense screen.
        figure.savefig(png, dpi=2 * PIXELS_PER_INCH, transparent=True, metadata={"Software": None})
    return Chart(png.getvalue(), alt, round(size[0] * PIXELS_PER_INCH))
