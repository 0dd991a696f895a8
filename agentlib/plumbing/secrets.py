"""Keeping the user's keys out of what is sent and stored. A mark takes each one's place."""

import functools
import json
import os
import re
from collections.abc import Callable, Collection, Iterator
from typing import Any, NamedTuple
from urllib.parse import quote, quote_plus, unquote

from agentlib.plumbing.settings import all_settings

MARK = "[secret: "
SHORTEST = 8  # A shorter value is treated as an ordinary word.

SECRET_NAME = re.compile(
    r"(KEY|TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIALS?|AUTHORIZATION|COOKIE)(?![A-Z])"
    r"|(?<![A-Z])(PASS|PAT|PWD|PW|AUTH)(?![A-Z])"
)
ABOUT_A_SECRET = re.compile(r"[_-](FILE|PATH|DIR|FOLDER|SOCK|URL|URI|HOST|NAME|USER|TYPE)$")
# A key that is not a password, as in PARTITION_KEY=customer_id.
PLAIN_KEY_NAME = re.compile(r"(?!.*(API|ACCESS|SECRET|PRIVATE|TOKEN|PASS|AUTH|CRYPT|SIGN)).*KEY")
IDENTIFIER = re.compile(r"[A-Za-z]{1,14}([_./:][A-Za-z]{1,14}|[_./:]\d{1,4})*\d?")
WORD = r"(?:[A-Z]?[a-z]{1,14}|[A-Z]{1,14})"
ORDINARY = re.compile(rf"{WORD}(?:[-_. ]{WORD}|[A-Z][a-z]{{1,14}})?\d?|[\d.]{{1,10}}")
SWITCHES = ("", "0", "1", "on", "off", "yes", "no", "true", "false", "none", "null")

# What comes just before a secret: a user in a web address, or a label such as `password=`.
USER = r"://[^/\s:@]{0,100}:"
LABEL = r"(?i:pass|password|passwd|pwd|secret|token|api[_-]?key)"
EQUALS = r"""\\?["']? ?[=:] ?\\?["']?"""
INSIDE_A_SETTING = re.compile(rf"{USER}([^/\s]+)@|(?:{LABEL}|[?&]key)=([^&;\s]+)|^Bearer (\S+)")

_added: dict[tuple[str, str], None] = {}


class Secret(NamedTuple):
    mark: str
    text: str
    # For an ordinary word or number, which is a secret only where something labels it as one.
    labelled: re.Pattern[str] | None


def add_secret(name: str, value: str) -> None:
    """Treat a setting that was given in code as if it were in the environment."""
    _added[name, value] = None


def redact(value: Any, piece: int = 16) -> Any:
    """Text, or lists and dicts that hold text, with a mark in place of each secret.

    The start or the end of a key is removed too, as at the edge of a cut log, if it has at least
    `piece` characters.
    """
    secrets = _secrets()
    for secret in secrets:
        value = _without(secret, value)
    keys = [secret for secret in secrets if not secret.labelled]
    return map_text(value, lambda text: _without_pieces(keys, text, piece)) if keys else value


def marks_for(value: Any) -> tuple[str, ...]:
    """The marks that `redact` puts into this value."""
    return tuple(secret.mark for secret in _secrets() if _without(secret, value) != value)


def restore_secrets(value: Any, marks: Collection[str]) -> Any:
    """Undo `redact`, for these marks only."""

    def put_back(text: str) -> str:
        for secret in allowed:
            text = text.replace(secret.mark, secret.text)
        return text

    if not marks:
        return value
    allowed = [secret for secret in _secrets() if secret.mark in marks]
    return map_text(value, put_back)


def mark_in(value: Any) -> str:
    """A mark that this value holds, or ''."""
    text = json.dumps(value, ensure_ascii=False, default=str)
    if MARK not in text:
        return ""
    found = (secret.mark for secret in _secrets() if secret.mark[:-1] in text)
    return next(found, "")


def map_text(value: Any, change: Callable[[str], str]) -> Any:
    """Change each string, however deep it is in lists and dicts."""
    if isinstance(value, str):
        return change(value)
    if isinstance(value, dict):
        return {map_text(key, change): map_text(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [map_text(item, change) for item in value]
    return value


def _without(secret: Secret, value: Any) -> Any:
    if isinstance(value, list):
        return [_without(secret, item) for item in value]
    if isinstance(value, dict):
        return {_without(secret, k): _entry_without(secret, k, v) for k, v in value.items()}
    if type(value) is int and secret.text.isdecimal() and secret.labelled is None:
        return secret.mark if value == int(secret.text) else value
    if not isinstance(value, str):
        return value
    if secret.labelled is None:
        return value.replace(secret.text, secret.mark)
    if secret.text not in value:
        return value
    return secret.labelled.sub(lambda found: found[1] + secret.mark, value)


def _entry_without(secret: Secret, key: Any, value: Any) -> Any:
    is_the_secret = isinstance(value, str | int) and str(value) == secret.text
    if is_the_secret and secret.labelled and secret.labelled.search(f"{key}={value}"):
        return secret.mark
    return _without(secret, value)


def _without_pieces(keys: list[Secret], text: str, shortest: int) -> str:
    for mark, key, _ in keys:
        if key[:shortest] in text or key[-shortest:] in text:
            for size in reversed(range(shortest, len(key))):
                for piece in (key[:size], key[-size:]):
                    text = text.replace(piece, f"{mark[:-1]}, in part]")
    return text


def _secrets() -> list[Secret]:
    return _find_secrets((*all_settings(), *_added))


@functools.lru_cache(maxsize=1)
def _find_secrets(settings: tuple[tuple[str, str], ...]) -> list[Secret]:
    """Each spelling has its own mark, so that exactly what was there can be put back."""
    found: dict[str, Secret] = {}
    for name, setting in settings:
        for value in _secret_values(name.upper(), setting.strip()):
            labelled = len(value) < SHORTEST or ORDINARY.fullmatch(value) is not None
            for text in _spellings(value):
                earlier = sum(s.mark.startswith(f"{MARK}{name}") for s in found.values())
                mark = f"{MARK}{name} {earlier + 1}]" if earlier else f"{MARK}{name}]"
                pattern = _after_a_label(name, text) if labelled else None
                found.setdefault(text, Secret(mark, text, pattern))
    return sorted(found.values(), key=lambda secret: -len(secret.text))


def _secret_values(name: str, value: str) -> Iterator[str]:
    """The value if its name says that it is a secret, and any password or key inside it."""
    for match in INSIDE_A_SETTING.finditer(value):
        inside = match[1] or match[2] or match[3]
        if inside.lower() not in SWITCHES:
            yield from (inside, unquote(inside))
    if not SECRET_NAME.search(name) or ABOUT_A_SECRET.search(name):
        return
    if value.lower() in SWITCHES or (os.sep in value and os.path.exists(value)):  # noqa: PTH110
        return
    if not (PLAIN_KEY_NAME.match(name) and IDENTIFIER.fullmatch(value)):
        yield value


def _after_a_label(name: str, text: str) -> re.Pattern[str]:
    text = re.escape(text)
    labels = rf"(?:{LABEL}|(?i:{re.escape(name)})|[?&]key){EQUALS}|Bearer "
    return re.compile(rf"({USER}(?={text}@)|{labels}){text}(?![\w-])")


def _spellings(value: str) -> list[str]:
    """A secret as it is, in a web address, in JSON and in a Python error."""
    raw = value.encode(errors="replace")
    in_address = [quote(raw), quote(raw, safe=""), quote_plus(raw)]
    escaped = [json.dumps(value), json.dumps(value, ensure_ascii=False), repr(value)]
    return list(dict.fromkeys([value, *in_address, *(text[1:-1] for text in escaped)]))
