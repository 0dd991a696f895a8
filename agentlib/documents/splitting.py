"""From text to passages: pieces that are short enough to send, and make sense alone."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt

SHORTEST, LONGEST = 80, 800  # Characters. The embedder reads about 1,000.
LONGEST_HEADING, LONGEST_HEADER = 200, 400
YEAR = re.compile(r"\b(?:19|20)\d\d\b")
UNITS = re.compile(r"\([^()]{0,40}\b(?:thousands|millions|billions)\b[^()]{0,120}\)", re.IGNORECASE)
FIGURE = re.compile(r"[$€£(+−-]*\d[\d,.]*[)%]*|[—–-]%?")
BREAKS = (r"[.!?]\s|。", "\n", " ")
RULE = re.compile(r"(?=.*\|)(?=.*--)[ |:-]+")  # The line under a Markdown table's header.


def split_text(text: str) -> Iterator[str]:
    """One passage a paragraph. A short one joins the next, and a long one is cut."""
    held = previous = ""
    for paragraph in re.split(r"\n\s*\n", text):
        lines = [_without_padding(line) for line in paragraph.strip().split("\n")]
        if header_length := _header_length(lines):
            yield from _cut_table(held, lines, header_length, previous)
            held = ""
        else:
            held = f"{held}\n{paragraph}".strip()
            is_caption = len(held) < LONGEST_HEADER and (held.endswith(":") or UNITS.search(held))
            if len(held) >= SHORTEST and not is_caption:
                yield from _cut(held)
                held = ""
        previous = paragraph
    if held:
        yield held


def split_markdown(text: str) -> Iterator[str]:
    """The same, with the headings that each passage is under in front of it."""
    text = re.sub(r"\r\n?", "\n", text)  # So that we and the parser number the lines alike.
    tokens = MarkdownIt().disable("inline").parse(text)
    headings = [
        (token.map, token.tag, tokens[i + 1].content)
        for i, token in enumerate(tokens)
        if token.type == "heading_open" and token.map and token.level == 0
        if len(tokens[i + 1].content) <= LONGEST_HEADING  # Such as a paragraph above a `---`.
    ]
    lines, start = text.split("\n"), 0
    above: dict[str, str] = {}  # Such as {"h1": "Annual report", "h2": "Debt"}.
    for (first, after), tag, title in [*headings, ([len(lines), 0], "h1", "")]:
        trail = " > ".join(filter(None, above.values()))
        passages = list(split_text("\n".join(lines[start:first])))
        yield from (f"{trail}: {passage}" if trail else passage for passage in passages)
        if trail and not passages and tag <= max(above):  # A heading with nothing under it.
            yield trail
        above = {level: words for level, words in above.items() if level < tag} | {tag: title}
        start = after


def has_figures(line: str) -> bool:
    """Whether a line ends as a table's row does: in two figures, which are not just years."""
    last_two = [word for word in line.split() if word not in ("|", "$", "%")][-2:]
    figures = [word for word in last_two if FIGURE.fullmatch(word) and not YEAR.fullmatch(word)]
    return len(figures) == 2


def _without_padding(line: str) -> str:
    """The spaces and dashes that line up a Markdown table's columns would fill its passages."""
    return re.sub(r"-{4,}", "---", " ".join(line.split())) if "|" in line else line


def _header_length(lines: list[str]) -> int:
    """How many lines say what a table's columns are, or 0 if this is not a table."""
    for number, line in enumerate(lines):
        if RULE.fullmatch(line):
            return number + 1
    rows = [number for number, line in enumerate(lines) if has_figures(line)]
    with_bars = [number for number, line in enumerate(lines) if line.startswith("|")]
    if len(rows) < 2 and len(with_bars) < 2:
        return 0
    above = lines[: rows[0]] if rows else []
    for number in reversed(range(len(above))):
        line = above[number]
        if YEAR.search(line) or UNITS.search(line) or line.startswith("| |"):
            return number + 1
    if with_bars and (not rows or with_bars[0] <= rows[0]):
        return with_bars[0] + 1
    return len(above)


def _cut_table(caption: str, lines: list[str], header_length: int, previous: str) -> Iterator[str]:
    """Cut between rows. Each piece begins with the table's caption, units and header."""
    top = "\n".join([caption, *lines[:header_length]]).strip()
    header = top
    while len(header) > LONGEST_HEADER:  # Keep the lines that are nearest to the rows.
        header = header.partition("\n")[2]
    if len(header) < len(top):
        yield from _cut(top[: len(top) - len(header)].strip())
    units = UNITS.findall(f"{previous[-LONGEST_HEADER:]}\n{top}")
    if units and units[-1] not in header:
        header = f"{units[-1]}\n{header}"
    for rows in _group_rows(lines[header_length:], LONGEST - len(header) - 1):
        if piece := f"{header}\n{rows}".strip():
            yield piece


def _group_rows(rows: list[str], longest: int) -> Iterator[str]:
    """As many rows as fit. A label such as `Japan:` is repeated above the rest of its rows."""
    group = label = ""
    for row in rows:
        if row.rstrip("| ").endswith(":") and len(row) < SHORTEST:
            label = row
        if group and len(group) + 1 + len(row) > longest:
            yield from _cut(group.removesuffix(f"\n{label}"), longest)
            group = "" if row == label else label
        group = f"{group}\n{row}".strip()
    yield from _cut(group, longest)


def _cut(text: str, longest: int = LONGEST) -> Iterator[str]:
    """Cut at the end of a sentence if there is one, or else of a line, or else of a word."""
    start = 0
    while len(text) - start > longest:
        window = text[start : start + longest]
        matches = (re.match(rf"(?s).{{{SHORTEST},}}(?:{at})", window) for at in BREAKS)
        end = next((match.end() for match in matches if match), longest)
        if piece := window[:end].strip():
            yield piece
        start += end
    yield text[start:].strip()
