"""From a PDF to the text of its pages, with paragraphs parted and broken words joined."""

import re
import threading
from collections import Counter

import pypdfium2

from agentlib.documents.splitting import YEAR, has_figures
from agentlib.errors import FileError
from agentlib.plumbing.cancelling import check_cancelled

MOST_PAGES = 2_000
# PDFium gives most hyphens at the end of a line as \x02.
BROKEN_WORD = re.compile(r"\b([^\W\d]+)(?:\x02|[-\u00ad] *\n)([^\W\d]+)")
SENTENCE_END = re.compile(r"[.!?。][\"”’)]?$")
LOCK = threading.Lock()  # PDFium may be used by only one thread at a time.


def read_pages(data: bytes) -> list[str]:
    """Each page's text. A page that is only a picture has none."""
    pages = []
    try:
        with LOCK, pypdfium2.PdfDocument(data) as document:
            if len(document) > MOST_PAGES:
                raise FileError(f"It has over {MOST_PAGES:,} pages. Split it.")
            for page in document:
                check_cancelled()
                pages.append(page.get_textpage().get_text_bounded().replace("\r\n", "\n"))
                page.close()
    except pypdfium2.PdfiumError as error:
        if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
            raise FileError("It needs a password. Save a copy without one.") from None
        raise FileError("It is damaged, or is not a PDF.") from None
    return join_broken_words([mark_paragraphs(page) for page in pages])


def join_broken_words(pages: list[str]) -> list[str]:
    """Make `divi-` and `dend` one word, but keep the hyphen in `long-term`.

    The way that the rest of the document spells a word tells us which kind it is.
    """
    unbroken = BROKEN_WORD.sub(" ", " ".join(pages)).casefold()
    counts = Counter(re.findall(r"\w+", unbroken) + re.findall(r"\b(?=(\w+-\w+))", unbroken))

    def join(match: re.Match[str]) -> str:
        start, end = match[1].casefold(), match[2].casefold()
        if counts[start + end] or counts[f"{start}-{end}"]:
            hyphenated = counts[f"{start}-{end}"] > counts[start + end]
        else:
            both_are_words = bool(counts[start] and counts[end]) and min(len(start), len(end)) > 2
            hyphenated = both_are_words or (match[2].istitle() and not match[1].isupper())
        return match[1] + ("-" if hyphenated else "") + match[2]

    return [BROKEN_WORD.sub(join, page).replace("\x02", "-") for page in pages]


def mark_paragraphs(page: str) -> str:
    """A PDF has only lines, so put a blank line where a paragraph or a table seems to end."""
    lines = [" ".join(line.split()) for line in page.split("\n") if line.strip()]
    lengths = sorted(map(len, lines))
    full_width = lengths[len(lengths) * 9 // 10] if lines else 0
    text = ""
    for number, line in enumerate(lines):
        if has_figures(line):
            ends = not _table_goes_on(lines[number + 1 : number + 5])
        else:
            ends = bool(SENTENCE_END.search(line)) and len(line) < 0.9 * full_width
        text += line + ("\n\n" if ends else "\n")
    return text


def _table_goes_on(next_lines: list[str]) -> bool:
    """Labels may stand between rows. A sentence ends the table, and years begin another."""
    for line in next_lines:
        if has_figures(line):
            return True
        if SENTENCE_END.search(line) or YEAR.search(line):
            return False
    return False
