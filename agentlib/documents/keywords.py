"""Score passages by the words that they share with a query. SQLite does the counting (BM25)."""

import re
import sqlite3
import unicodedata
import weakref

import numpy as np

from agentlib.documents.embeddings import Vector

# Thai, Japanese and Chinese have no spaces, so each character counts as a word.
UNSPACED = r"\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
VOWEL_SIGNS = r"\u0900-\u0963\u0970-\u0dff"  # In India's scripts, which \w would cut apart.
WORD = rf"[{UNSPACED}]|(?:[^\W_{UNSPACED}]|[{VOWEL_SIGNS}])+"
KOREAN = re.compile(r"[\uac00-\ud7a3]")
STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")
# A report seldom says "how" or "does", so BM25 would take such words for important ones.
STOP_WORDS = set(
    """a about all also am an and any are as at be been being by can could did do does doing for
    from had has have how i if in into is it its many me much my of on or our s should so some than
    that the their them there these they this those to was we were what when where which who whom
    whose why will with would you your""".split()  # noqa: SIM905
)
ASKS_FOR_AMOUNT = re.compile(r"\bhow (many|much|big|large)\b", re.IGNORECASE)
AMOUNT = re.compile(r"\d[,.]\d|[$€£] ?\d|\d ?%")


class KeywordIndex:
    def __init__(self, texts: list[str], file_names: list[str]) -> None:
        self.has_amount = np.array([bool(AMOUNT.search(text)) for text in texts])
        self.rows_by_name_word: dict[str, list[int]] = {}
        for row, name in enumerate(file_names):
            for word in set(words(name)):
                self.rows_by_name_word.setdefault(word, []).append(row)
        self.db = sqlite3.connect(":memory:", check_same_thread=False, cached_statements=0)
        weakref.finalize(self, self.db.close)
        self.db.execute(
            "CREATE VIRTUAL TABLE passages USING"
            " fts5(words, tokenize=\"porter unicode61 categories 'L* N* M*'\")"
        )
        all_words = stop_words = 0
        for row, text in enumerate(texts):
            found = words(text)
            self.db.execute(
                "INSERT INTO passages (rowid, words) VALUES (?, ?)", [row, " ".join(found)]
            )
            all_words += len(found)
            stop_words += sum(word in STOP_WORDS for word in found)
        self.is_english = stop_words > 0.1 * all_words  # In English prose they are about a third.

    def scores(self, query: str) -> Vector:
        """A score for each passage: 1 for the best, and 0 if it has none of the words."""
        total = np.zeros(len(self.has_amount))
        for word in _important_words(query):
            scores = self._bm25(f'"{word}"')  # In quotes, a word is never an operator.
            if beginning := _beginning(word):
                scores = np.maximum(scores, self._bm25(f'"{beginning}" *'))
            # A word in a file's name counts in full for each of its passages.
            scores[self.rows_by_name_word.get(word, [])] = scores.max() or 1
            total += scores
        if ASKS_FOR_AMOUNT.search(query):
            total[self.has_amount] *= 2
        return total / float(total.max() or 1)

    def in_named_files(self, query: str) -> Vector:
        """For each passage, the share of the file names' words in the query that its file has."""
        counts = np.zeros(len(self.has_amount))
        for word in _important_words(query):
            counts[self.rows_by_name_word.get(word, [])] += 1
        return counts / float(counts.max() or 1)

    def without_file_names(self, query: str) -> str:
        """Leave out a name such as Apple, if it is there to say which file is meant."""

        def unless_a_name(match: re.Match[str]) -> str:
            is_name = match[1][0].isupper() and normalize(match[1]) in self.rows_by_name_word
            return "" if is_name and normalize(match[1]) not in STOP_WORDS else match[0]

        return re.sub(r" ?(\w+)(?:['’]s)?", unless_a_name, query).strip() or query

    def _bm25(self, match: str) -> Vector:
        scores = np.zeros(len(self.has_amount))
        for row, rank in self.db.execute("SELECT rowid, rank FROM passages(?)", [match]):
            scores[row] = -rank
        return scores


def normalize(text: str) -> str:
    """Without the differences that nobody means, such as a PDF's one-letter `ﬁ`."""
    text = unicodedata.normalize("NFKC", text).replace("İ", "i").replace("\u00ad", "")
    return " ".join(text.casefold().translate(STRAIGHT_QUOTES).split())


def words(text: str) -> list[str]:
    return re.findall(WORD, normalize(text))


def _important_words(query: str) -> list[str]:
    different = list(dict.fromkeys(words(query)))
    return [word for word in different if word not in STOP_WORDS] or different


def _beginning(word: str) -> str:
    """What a word's other forms begin with, in languages that attach endings. Codes have none."""
    if re.search(r"\d", word):
        return ""
    if KOREAN.match(word):
        return word[:2]
    if len(word) < 4:
        return ""
    return word[:5] if word.isascii() else word[: min(5, len(word) - 1)]
