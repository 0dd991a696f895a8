"""Where a model's SQL and Python run, in scoring and in training. Neither can reach a file."""

import sqlite3
from contextlib import closing
from typing import Any

from agentlib import ToolError


def run_sql(database: str, statement: str) -> tuple[list[dict[str, Any]] | str, str]:
    """Run one statement on a database, given as SQL. Return the result and the new database."""
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as db:
        db.executescript(database)
        db.row_factory = sqlite3.Row
        db.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)  # ATTACH and VACUUM INTO would open files.
        db.set_progress_handler(lambda: True, 1_000_000)  # Ends a query that would never end.
        try:
            cursor = db.execute(statement)
            rows = [dict(row) for row in cursor.fetchmany(100)]
        except sqlite3.Error as error:
            raise ToolError(f"SQL error: {error}") from None
        result = rows if cursor.description else f"Rows changed: {max(cursor.rowcount, 0)}"
        cursor.close()
        db.row_factory = None
        return result, "\n".join(db.iterdump())


def python_error(source: str) -> str:
    """Run a program in Monty, the code style's sandbox. Return its error, or else ''."""
    import pydantic_monty as monty

    limits: Any = {"max_feed_duration_secs": 5, "max_memory": 100_000_000}
    with monty.Monty(max_processes=1) as pool, pool.checkout(limits=limits) as session:
        try:
            session.feed_run(source, print_callback=lambda stream, text: None)
        except monty.MontyError as error:
            return str(error).strip() or "The program failed."
    return ""
