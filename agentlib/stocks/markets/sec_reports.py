"""The three sections of a Form 10-K that say what the company does, fears and thinks."""

import os
import re
from collections import Counter
from importlib import import_module
from typing import Any

from agentlib.plumbing import settings

ITEMS = {"1": "Business", "1A": "Risk Factors", "7": "Management's Discussion and Analysis"}
SHORTEST = 600  # Characters. A shorter section only says where else to look.


def edgartools(module: str) -> Any:
    """A part of edgartools, imported on first use. Its files go in our cache, not in the home."""
    for name in "EDGAR_LOCAL_DATA_DIR", "EDGAR_CACHE_DIR":
        os.environ.setdefault(name, str(settings.cache() / "edgartools"))
    return import_module(f"edgar.{module}")


def read_sections(html: str) -> dict[str, str]:
    """Each section that is found, by title. Headings begin with ##, and table rows with |."""
    documents = edgartools("documents")
    found = documents.parse_html(html, documents.ParserConfig(form="10-K")).sections
    texts = {}
    for item, title in ITEMS.items():
        section = found.get_item(item)
        if section and len(text := _tidy(section.markdown())) >= SHORTEST:
            texts[title] = text
    return texts


def _tidy(markdown: str) -> str:
    blocks = [_block(each.strip()) for each in re.split(r"\n\s*\n", markdown)]
    # A page's footer is a short line that comes again and again, with a new number at its end.
    footers = Counter(each.rstrip("0123456789") for each in blocks if _may_be_footer(each))
    kept: list[str] = []
    for block in blocks:
        if _may_be_footer(block) and footers[block.rstrip("0123456789")] > 2:
            continue
        if not block or block.isdigit() or block.lstrip("# ").lower() == "table of contents":
            continue
        unfinished = kept and kept[-1][0] not in "#|" and kept[-1][-1] not in ".:;"
        if unfinished and block[0].islower() and block.split()[0].islower():
            kept[-1] += f" {block}"  # A page ended in the middle of the sentence.
        else:
            kept.append(block)
    return "\n\n".join(kept)


def _may_be_footer(block: str) -> bool:
    return len(block) < 80 and block[-1:].isdigit() and not block.startswith("#")


def _block(markdown: str) -> str:
    if markdown.startswith("|"):
        return _table(markdown)
    text = _plain(markdown)
    all_emphasised = re.fullmatch(r"(\*+[^*]+\*+\s*)+", markdown)
    return f"## {text.lstrip('# ')}" if text and (all_emphasised or markdown[0] == "#") else text


def _table(markdown: str) -> str:
    rows = [_cells(line) for line in markdown.splitlines() if line.strip("|-: ")]
    # A heading is repeated in each column that it spans, so only the other rows say which to keep.
    used = sorted({column for row in rows[1:] or rows for column in row})
    return "\n".join(f"| {' | '.join(row.get(each, '') for each in used)} |" for row in rows)


def _cells(line: str) -> dict[int, str]:
    """A row's texts by column. Reports give a figure's $ or % a cell of its own."""
    cells: dict[int, str] = {}
    for column, text in enumerate(_plain(cell) for cell in re.split(r"(?<!\\)\|", line)):
        last = max(cells, default=None)
        if last is not None and (cells[last] == "$" or text in ("%", ")", ")%")):
            cells[last] += text
        elif text:
            cells[column] = text
    return cells


def _plain(markdown: str) -> str:
    text = re.sub(r"(?<!\\)!?\[([^\]]*)\]\([^)]*\)", r"\1", markdown)  # A link or a picture.
    text = re.sub(r"(?<!\\)\*+", "", text)
    return " ".join(re.sub(r"\\(\W|_)", r"\1", text).split())
