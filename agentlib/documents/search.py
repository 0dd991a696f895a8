"""Rank passages for a query: by keywords, by meaning, or by both."""

import logging
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from pathlib import Path

import numpy as np

from agentlib.documents.embeddings import NoEmbedder, Vector, embed, embed_and_keep
from agentlib.documents.keywords import WORD, KeywordIndex, normalize, words
from agentlib.documents.reading import list_skipped, read_path, read_texts
from agentlib.errors import UsageError
from agentlib.plumbing.text import printable
from agentlib.tools import Tool, tool

LONGEST_QUERY = 10_000
KEYWORD_WEIGHT, FILE_NAME_WEIGHT = 0.15, 0.1  # Beside a weight of 1 for meaning.
DESCRIPTION = (
    "Search the documents. Each passage begins with its [id]. "
    "To read on from a passage, give its id as the query."
)


@dataclass(frozen=True)
class Found:
    """Passages by id, best first. `by` is how they were found, and `note` why not as was asked."""

    passages: dict[str, str]
    by: str
    note: str = ""

    def __str__(self) -> str:
        return _with_ids(self.passages) or "No passage has those words."

    def __repr__(self) -> str:
        by = "keywords and meaning" if self.by == "both" else self.by
        return printable(f"Searched by {by}. {self.note}".strip() + f"\n{self}")


class Documents:
    """A folder, a file or a dict of Markdown texts by name, cut into passages to search."""

    def __init__(self, folder: str | Path | Mapping[str, str]) -> None:
        if isinstance(folder, Mapping):
            self.passages, self.skipped = read_texts(folder)
        elif isinstance(folder, str | Path) and str(folder).strip():
            self.passages, self.skipped = read_path(Path(folder).expanduser())
        else:
            raise UsageError('Give the path of a folder or a file, as in Documents("~/reports").')
        if self.skipped:  # Otherwise this would look like "it is not in the documents".
            logging.getLogger(__name__).warning("Left out:\n%s", list_skipped(self.skipped))

    def search(self, query: str, k: int = 5, by: str = "both") -> Found:
        """The best `k` passages. Without the embedder, every search is by keywords."""
        _check(k, by)
        if not (isinstance(query, str) and query.strip() and len(query) <= LONGEST_QUERY):
            raise UsageError(f"A query is text of 1 to {LONGEST_QUERY:,} characters.")
        note = ""
        try:
            scores = self._scores(query, by)
        except NoEmbedder as missing:
            by, note = "keywords", str(missing)
            scores = self._scores(query, by)
        ids = list(self.passages)
        order = np.argsort(-scores.round(5), kind="stable")  # Rounded, ties fall alike everywhere.
        best = [ids[row] for row in order[:k] if by != "keywords" or scores[row] > 0]
        return Found({id: self.passages[id] for id in best}, by, note)

    def after(self, id: str, k: int = 1) -> dict[str, str]:
        """The `k` passages that follow this one in its file, or as many as there are."""
        _check(k)
        if id not in self.passages:
            raise UsageError(f"There is no passage with the id {id!r}.")
        ids = [other for other in self.passages if self.source(other) == self.source(id)]
        return {other: self.passages[other] for other in ids[ids.index(id) + 1 :][:k]}

    def as_tool(
        self, name: str = "search", description: str = DESCRIPTION, k: int = 5, by: str = "both"
    ) -> Tool:
        """A tool whose one argument is `query`: words to search for, or an id to read on from."""
        _check(k, by)

        def search(query: str) -> str:
            id = query.strip().removeprefix("[").removesuffix("]")
            if id in self.passages:
                return _with_ids(self.after(id, k)) or f"That is the end of {self.source(id)}."
            found = self.search(query, k, by)
            text = str(found)
            if by == "meaning" and found.by != by:
                text = f"(Searched by keywords.)\n{text}"
            if self.skipped:
                text += (
                    f"\nThe answer may be in what was left out:\n{list_skipped(self.skipped, 3)}"
                )
            return text

        return tool(search, name=name, description=description)

    def source(self, id: str) -> str:
        """The name of the file or text that a passage is from."""
        return id.rpartition("#")[0]

    def has_quote(self, id: str, quote: str) -> bool:
        """Whether a passage holds these whole words and numbers, whatever their case or spacing."""
        part, whole = _spaced(quote), _spaced(self.passages.get(id, ""))
        return bool(words(quote)) and f" {part} " in f" {whole} "

    def __repr__(self) -> str:
        files = {self.source(id) for id in self.passages}
        return f"<Documents: {len(self.passages):,} passages from {len(files):,} files>"

    def _scores(self, query: str, by: str) -> Vector:
        if by == "keywords":
            return self._index.scores(query)
        if by == "meaning":
            return self._similarity(query)
        keyword_weight = KEYWORD_WEIGHT if self._index.is_english else 1  # The embedder's language.
        return (
            self._similarity(self._index.without_file_names(query))
            + keyword_weight * self._index.scores(query)
            + FILE_NAME_WEIGHT * self._index.in_named_files(query)
        )

    def _similarity(self, query: str) -> Vector:
        query_vector: Vector = embed([query])[0]  # First, since it fails soonest with no embedder.
        return self._vectors @ query_vector

    @cached_property
    def _vectors(self) -> Vector:
        files = groupby(self.passages, self.source)
        return embed_and_keep([[self.passages[id] for id in ids] for _, ids in files])

    @cached_property
    def _index(self) -> KeywordIndex:
        names = [re.sub(r"\.[a-zA-Z]+$", "", self.source(id)) for id in self.passages]
        return KeywordIndex(list(self.passages.values()), names)


def _check(k: int, by: str = "both") -> None:
    if by not in ("both", "keywords", "meaning"):
        raise UsageError(f'by is "both", "keywords" or "meaning", not {by!r}.')
    if not (isinstance(k, int) and k > 0):
        raise UsageError(f"k is how many passages to give: 1 or more, not {k!r}.")


def _with_ids(passages: dict[str, str]) -> str:
    return "\n".join(f"[{id}] {text}" for id, text in passages.items())


def _spaced(text: str) -> str:
    """With one space between words, numbers and marks. A quotation may add a full stop."""
    text = normalize(text.replace("|", " ")).removesuffix(".")
    return " ".join(re.findall(rf"-?\d+(?:[.,]\d+)*|{WORD}|\S", text))
