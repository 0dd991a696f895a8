"""From HTML and Word files to Markdown that has only headings, paragraphs, lists and tables."""

import io
import re
import warnings
import zipfile

import mammoth
from bs4 import BeautifulSoup, Tag, UnusualUsageWarning
from bs4.element import NavigableString
from markdownify import MarkdownConverter

from agentlib.errors import FileError

KEPT = ["h1", "h2", "h3", "h4", "h5", "h6", "p", "div", "br", "ul", "ol", "li", "pre"]
BLOCKS = (
    "address, article, aside, blockquote, center, dd, details, dt, figcaption, figure, footer, "
    "form, header, hr, main, nav, section, summary"
)
INVISIBLE = re.compile(r"display:\s*none", re.IGNORECASE)
LIKE_A_HEADING = re.compile(r"^\s*#+ ")  # Such as "# of shares".
MOST_COLUMNS, LONGEST_CELL, MOST_UNZIPPED_MEGABYTES = 100, 2_000, 50


def from_word(data: bytes) -> str:
    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
        size = sum(part.file_size for part in parts if part.filename.endswith(".xml"))
        if size > MOST_UNZIPPED_MEGABYTES * 1e6:
            raise FileError(f"Its text is over {MOST_UNZIPPED_MEGABYTES} MB. Split it.")
        html = mammoth.convert_to_html(io.BytesIO(data), convert_image=lambda image: []).value
    except FileError:
        raise
    except Exception:  # A damaged file can raise almost anything.
        raise FileError("It is damaged, needs a password, or is not a Word file.") from None
    return from_html(html)


def from_html(html: str | bytes) -> str:
    with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
        page = BeautifulSoup(html, "lxml")
    for tag in [*page.select("head, script, style, template, [hidden]"), *page(style=INVISIBLE)]:
        tag.extract()
    for text in page(string=LIKE_A_HEADING):
        if type(text) is NavigableString and not text.find_parent("pre"):  # Nor a comment.
            text.replace_with("\\" + text.lstrip())
    for tag in page.select(BLOCKS):
        tag.name = "div"
    for table in page("table"):
        _rewrite_table(table)
    converter = MarkdownConverter(
        convert=KEPT, heading_style="atx", escape_asterisks=False, escape_underscores=False
    )
    try:
        return "\n\n".join(converter.convert_soup(part) for part in page("html", recursive=False))
    except RecursionError:
        raise FileError("Its tags are nested too deeply. Print it to a PDF.") from None


def _rewrite_table(table: Tag) -> None:
    """Make each row a line such as `| Sales | $12 |`, unless the table only lays out the page."""
    cells = [cell for cell in table(["td", "th"]) if cell.find_parent("table") is table]
    longest = max((len(cell.get_text()) for cell in cells), default=0)
    if table.find("table") or not 0 < longest <= LONGEST_CELL:
        for cell in cells:
            cell.name = "div"
        return
    rows = [row for row in _read_rows(table) if row]
    columns = sorted({column for row in rows for column in row})  # Not those that only make gaps.
    caption = table.caption.get_text(" ", strip=True) if table.caption else ""
    table.clear()
    table.name = "p"
    table.append(caption + "\n")
    for row in rows:
        table.append("| " + " | ".join(row.get(column, "") for column in columns) + " |\n")
    table.smooth()


def _read_rows(table: Tag) -> list[dict[int, str]]:
    """Each row's texts, by the column where they begin."""
    rows = []
    covered_until: dict[int, int] = {}  # For each column, the first row that no cell above covers.
    for number, tr in enumerate(table("tr")):
        row: dict[int, str] = {}
        column = 0
        for cell in tr(["td", "th"]):
            while covered_until.get(column, 0) > number:
                column += 1
            for block in cell(["br", "div", "p", "li"]):
                block.insert_before(" ")
            text = " ".join(cell.get_text().split())
            last = max(row, default=None)
            # Reports give a figure's $ or % a cell of its own.
            if last is not None and (row[last] in ("$", "€", "£") or text in ("%", ")", ")%")):
                row[last] += text
            elif text:
                row[column] = text
            for _ in range(_span(cell, "colspan")):
                covered_until[column] = number + _span(cell, "rowspan")
                column += 1
        rows.append(row)
    return rows


def _span(cell: Tag, name: str) -> int:
    value = str(cell.get(name, ""))
    return min(int(value), MOST_COLUMNS) if re.fullmatch(r"[1-9][0-9]{0,5}", value) else 1
