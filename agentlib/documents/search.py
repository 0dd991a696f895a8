"""Rank a folder's passages for a query, by keywords or by meaning."""

import logging
import re
import sqlite3
import unicodedata
import weakref
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from agentlib.documents.embeddings import NoEmbedder, Vector, embed
from agentlib.documents.reading import list_skipped, read_folder, read_texts
from agentlib.errors import UsageError
from agentlib.plumbing.text import printable
from agentlib.tools import Tool, tool

LONGEST_QUERY = 10_000
UNSPACED = r"\u3040-\u30ff\u3400-\u9fff"  # Chinese and Japanese: each character counts as a word.
WORD = rf"[{UNSPACED}]|[^\W_{UNSPACED}]+"
STRAIGHT = str.maketrans("‘’“”", "''\"\"")


@dataclass(frozen=True)
class Found:
    """Passages by id, best first. `by` is how they were found, and `note` why not as was asked."""

    passages: dict[str, str]
    by: str
    note: str = ""

    def __str__(self) -> str:
        lines = [f"[{id}] {text}" for id, text in self.passages.items()]
        return "\n".join(lines) or "No passage has those words."

    def __repr__(self) -> str:
        return printable(f"Searched by {self.by}. {self.note}".strip() + f"\n{self}")


class Documents:
    """A folder's files as they were when it was made, or a dict of Markdown texts by name."""

    def __init__(self, folder: str | Path | Mapping[str, str]) -> None:
        if isinstance(folder, Mapping):
            self.passages, self.skipped = read_texts(folder)
        elif isinstance(folder, str | Path) and str(folder).strip():
            self.passages, self.skipped = read_folder(Path(folder).expanduser())
        else:
            raise UsageError('Give the path of a folder, as in Documents("~/reports").')
        if self.skipped:  # Unsaid, this would pass for "it is not in the documents".
            logging.getLogger(__name__).warning("Left out:\n%s", list_skipped(self.skipped))

    def search(self, query: str, k: int = 3, by: str = "keywords") -> Found:
        """The best `k` passages. A search by meaning that lacks the embedder uses keywords."""
        _check(k, by)
        if not (isinstance(query, str) and query.strip() and len(query) <= LONGEST_QUERY):
            raise UsageError(f"A query is text of 1 to {LONGEST_QUERY:,} characters.")
        if by == "keywords":
            return Found(self._by_keywords(query, k), by)
        try:
            return Found(self._by_meaning(query, k), by)
        except NoEmbedder as missing:
            return Found(self._by_keywords(query, k), "keywords", str(missing))

    def as_tool(
        self,
        name: str = "search",
        description: str = "Search the documents. Each passage begins with its [id].",
        k: int = 3,
        by: str = "keywords",
    ) -> Tool:
        """A tool whose one argument is `query`."""
        _check(k, by)

        def search(query: str) -> str:
            found = self.search(query, k, by)
            return str(found) if found.by == by else f"(Searched by keywords.)\n{found}"

        return tool(search, name=name, description=description)

    def source(self, id: str) -> str:
        """The name of the file or text that a passage is from."""
        return id.rpartition("#")[0]

    def has_quote(self, id: str, quote: str) -> bool:
        """Whether a passage holds these whole words and numbers, whatever their case or spacing."""
        part, whole = (_spaced(text) for text in (quote, self.passages.get(id, "")))
        return bool(_words(quote)) and f" {part} " in f" {whole} "

    def __repr__(self) -> str:
        files = {self.source(id) for id in self.passages}
        return f"<Documents: {len(self.passages):,} passages from {len(files):,} files>"

    def _by_keywords(self, query: str, k: int) -> dict[str, str]:
        """SQLite's full-text search ranks by BM25. Words go in quotes, so none is an operator."""
        match = " OR ".join(f'"{word}"' for word in dict.fromkeys(_words(query))) or '""'
        rows = self._index.execute("SELECT id FROM p(?) ORDER BY rank, rowid", [match])
        return {id: self.passages[id] for (id,) in rows.fetchall()[:k]}

    def _by_meaning(self, query: str, k: int) -> dict[str, str]:
        scores = (self._vectors @ embed([query])[0]).round(5)  # So ties fall alike everywhere.
        ids = list(self.passages)
        return {ids[i]: self.passages[ids[i]] for i in np.argsort(-scores, kind="stable")[:k]}

    @cached_property
    def _vectors(self) -> Vector:
        return embed(self.passages.values())

    @cached_property
    def _index(self) -> sqlite3.Connection:
        index = sqlite3.connect(":memory:", check_same_thread=False, cached_statements=0)
        weakref.finalize(self, index.close)
        index.execute("CREATE VIRTUAL TABLE p USING fts5(id UNINDEXED, words, tokenize=porter)")
        rows = ((id, " ".join(_words(text))) for id, text in self.passages.items())
        index.executemany("INSERT INTO p VALUES (?, ?)", rows)
        return index


def _check(k: int, by: str) -> None:
    if by not in ("keywords", "meaning"):
        raise UsageError(f'by is "keywords" or "meaning", not {by!r}.')
    if not (isinstance(k, int) and k > 0):
        raise UsageError(f"k is how many passages to give: 1 or more, not {k!r}.")


def _plain(text: str) -> str:
    """Without the differences that nobody means, such as a PDF's one-letter `ﬁ`."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().translate(STRAIGHT).split())


def _words(text: str) -> list[str]:
    return re.findall(WORD, _plain(text))


def _spaced(text: str) -> str:
    """With one space between words, numbers and marks. A quotation may add a full stop."""
    return " ".join(re.findall(rf"-?\d+(?:[.,]\d+)*|{WORD}|\S", _plain(text).removesuffix(".")))
