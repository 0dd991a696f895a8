"""Running a notebook's cell again restarts its server, and does not start one more.

Garbage collection cannot see to that, since old outputs and agents still hold the old tools.
"""

import sys
from typing import Any
from weakref import WeakKeyDictionary

from agentlib.mcp.connection import Connection

# For each connection: its cell and its server, and the run of that cell which last opened it.
_opened: WeakKeyDictionary[Connection, tuple[Any, Any]] = WeakKeyDictionary()


def connection_for(server: Any) -> Connection:
    """The connection that an earlier run of this cell made to this server, or else a new one."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if not (shell and shell.displayhook.exec_result):
        return Connection()
    this_run = shell.displayhook.exec_result.info
    cell = getattr(this_run, "cell_id", None) or this_run.raw_cell
    earlier = [
        connection
        for connection, (purpose, run) in _opened.items()
        if purpose == (cell, server) and run is not this_run
    ]
    connection = earlier[0] if earlier else Connection()
    _opened[connection] = (cell, server), this_run
    return connection
