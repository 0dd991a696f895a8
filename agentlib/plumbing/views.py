"""How an object finds its notebook view.

This is the only place where a lower layer reaches up to `display`. It does so at the moment
that a notebook shows something, so a script never imports the widgets.
"""

import sys
from contextlib import nullcontext
from pkgutil import resolve_name
from typing import Any, ClassVar


class Displayable:
    """A subclass names the function that makes its view, as "module:function".

    If that function returns None, the object is shown as its `repr`.
    """

    shown_by: ClassVar[str]

    def _view(self) -> Any:
        return resolve_name(self.shown_by)(self)

    def _repr_mimebundle_(self, **_: Any) -> Any:
        view = self._view()
        return view._repr_mimebundle_() if view else {"text/plain": repr(self)}

    def _ipython_display_(self) -> None:
        if not (view := self._view()):
            raise NotImplementedError  # IPython then asks for `_repr_mimebundle_`.
        view._ipython_display_()


def watching(agent: Any) -> Any:
    """A `with` block around a run. In a notebook it may give a function to pass each event to."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if not hasattr(shell, "kernel"):
        return nullcontext()
    return resolve_name("agentlib.display.live:watching")(agent)
