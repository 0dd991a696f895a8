"""From a folder to its passages, with the reason for whatever was left out."""

import os
from collections.abc import Mapping
from pathlib import Path

from agentlib.documents.splitting import split_markdown, split_text
from agentlib.errors import FileError, UsageError
from agentlib.plumbing.cancelling import check_cancelled
from agentlib.plumbing.text import encodable, printable

MOST_MEGABYTES = {
    ".md": 5,
    ".markdown": 5,
    ".txt": 5,
    ".html": 30,
    ".htm": 30,
    ".docx": 100,
    ".pdf": 100,
}
MOST_ENTRIES, MOST_CHARACTERS = 10_000, 20_000_000
SMALLER = "Choose a smaller folder, with only the documents that you want to search."


def read_path(top: Path) -> tuple[dict[str, str], dict[str, str]]:
    """Each passage's text by its id, and why each file was left out by its name."""
    passages: dict[str, str] = {}
    skipped: dict[str, str] = {}
    size = 0
    for name, path in _entries(top):
        check_cancelled()
        try:
            if path != top:
                _refuse_link_out(path, top)
            found, skipped[name] = _read_file(path)
        except FileError as error:
            skipped[name] = str(error)
        except OSError as error:
            skipped[name] = f"It cannot be read: {error.strerror}."
        else:
            passages.update((f"{name}#{place}", text) for place, text in found.items())
            size += sum(map(len, found.values()))
        if size > MOST_CHARACTERS:
            raise FileError(f"{top} holds over {MOST_CHARACTERS:,} characters. {SMALLER}")
    skipped = {name: why for name, why in skipped.items() if why}
    if not passages:
        why = list_skipped(skipped) or "It has no files."
        raise FileError(f"There is nothing to search in {top}.\n{why}")
    return passages, skipped


def read_texts(texts: Mapping[str, str]) -> tuple[dict[str, str], dict[str, str]]:
    """The same for Markdown or plain texts, by name."""
    passages: dict[str, str] = {}
    skipped: dict[str, str] = {}
    for name, text in texts.items():
        if not (isinstance(name, str) and isinstance(text, str)):
            raise UsageError('Give names and texts, as in Documents({"memo": "Sales rose."}).')
        if not text.strip():
            skipped[name] = "It is empty."
        for number, piece in enumerate(split_markdown(encodable(text)), 1):
            passages[f"{name}#{number}"] = piece
    if not passages:
        raise UsageError("There is nothing to search: give at least one text that is not empty.")
    return passages, skipped


def list_skipped(skipped: dict[str, str], most: int = 10) -> str:
    """A line for each file, with those of a kind that we read first."""
    names = sorted(skipped, key=lambda name: Path(name).suffix.lower() not in MOST_MEGABYTES)
    lines = [f"- {name}: {skipped[name]}" for name in names[:most]]
    more = [f"- and {len(names) - most:,} more"] if len(names) > most else []
    return printable("\n".join(lines + more))


def _entries(folder: Path) -> list[tuple[str, Path]]:
    """All but what is hidden, in the same order on every system."""
    if os.path.isfile(folder):  # noqa: PTH113  Path.is_file raises if it may not look.
        return [(encodable(folder.name), folder)]
    if not os.path.isdir(folder):  # noqa: PTH112
        raise FileError(f"There is no folder or file at {folder.absolute()}. Check the path.")
    found: list[Path] = []
    seen = 0
    walk = os.walk(folder, onerror=lambda error: found.append(Path(error.filename)))
    for parent, folders, files in walk:
        folders[:] = [name for name in folders if not name.startswith(".")]
        links = [name for name in folders if os.path.islink(Path(parent, name))]  # noqa: PTH114
        found += [Path(parent, name) for name in files + links if not name.startswith(".")]
        if (seen := seen + len(folders) + len(files)) > MOST_ENTRIES:
            raise FileError(f"{folder} holds over {MOST_ENTRIES:,} files and folders. {SMALLER}")
    return sorted((encodable(path.relative_to(folder).as_posix()), path) for path in found)


def _refuse_link_out(path: Path, folder: Path) -> None:
    if path.is_symlink() and not (path.is_file() and folder.resolve() in path.resolve().parents):
        raise FileError("It is a link, and not to a file in this folder. Copy in what it leads to.")


def _read_file(path: Path) -> tuple[dict[str, str], str]:
    """A file's passages by their place in it, and a sentence if part of it was left out."""
    kind = path.suffix.lower()
    if path.is_dir():
        raise FileError("This folder cannot be opened. Check its permissions.")
    if kind not in MOST_MEGABYTES or not path.is_file():
        raise FileError("It is not a .pdf, .docx, .html, .md or .txt file. Save it as one.")
    if path.stat().st_size > MOST_MEGABYTES[kind] * 1e6:
        raise FileError(f"It is over {MOST_MEGABYTES[kind]} MB, the limit for {kind}. Split it.")
    if kind == ".pdf":
        return _read_pdf(path)
    if kind in (".html", ".htm", ".docx"):
        from agentlib.documents.markup import from_html, from_word  # Slow to import.

        text = from_word(path.read_bytes()) if kind == ".docx" else from_html(path.read_bytes())
    else:
        text = _read_plain(path)
    if not text.strip():
        raise FileError("It is empty, or has no text.")
    pieces = split_text(text) if kind == ".txt" else split_markdown(text)
    return {str(number): piece for number, piece in enumerate(pieces, 1)}, ""


def _read_plain(path: Path) -> str:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise FileError("It is not UTF-8 text. Open it in an editor, and save it as UTF-8.")
    return text


def _read_pdf(path: Path) -> tuple[dict[str, str], str]:
    from agentlib.documents.pdf import read_pages  # Slow to import.

    pages = read_pages(path.read_bytes())
    blank = [str(number) for number, text in enumerate(pages, 1) if not text.strip()]
    if len(blank) == len(pages):
        raise FileError("It has no text, so it is probably a scan. Use text recognition (OCR).")
    passages = {
        f"p{page}.{number}": piece
        for page, text in enumerate(pages, 1)
        for number, piece in enumerate(split_text(text), 1)
    }
    partly = f"These pages have no text, and may be scans: {', '.join(blank)}. The rest was read."
    return passages, partly if blank else ""
