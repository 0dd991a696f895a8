"""The name and email address that the SEC wants with each request. Only the user can give them."""

import re
import unicodedata
from importlib.util import find_spec
from pathlib import Path

from agentlib.errors import UsageError
from agentlib.plumbing.env_file import save_settings
from agentlib.plumbing.settings import setting

SETTING = "AGENTLIB_SEC_IDENTITY"
DECLINED = "none"
WHY = (
    "The SEC, the US regulator, gives ten years of a company's accounts and its annual report for "
    "free. It asks for your name and email address with each request, so that it can contact you "
    "if your computer sends too many. They are kept in your .env file, and sent only to the SEC."
)
_NAME_AND_EMAIL = re.compile(r"[ -~]*\w[ -~]* <?[\w.+'-]+@[\w-]+(\.[\w-]+)+>?", re.ASCII)


def identity() -> str:
    """The user's name and address as the SEC wants them, or '' if they have not given both."""
    return _for_header(setting(SETTING))


def why_not_used() -> str:
    """What the user must do before the SEC can be asked, or ''."""
    if find_spec("edgar") is None:
        return "To use the SEC, run: pip install edgartools"
    if not identity():
        return (
            "The SEC wants your name and email address: to use it, add the line "
            f"{SETTING}=Your Name you@example.com to your .env file."
        )
    return ""


def should_ask(market_name: str) -> bool:
    """Whether this market would use the SEC, and the user has not yet said yes or no."""
    return market_name == "yahoo" and not setting(SETTING) and find_spec("edgar") is not None


def save(name: str, email: str) -> Path:
    """Keep them in `.env`, and return its path."""
    value = _for_header(f"{name} {email}")
    if not value or not email.isascii():
        raise UsageError("The SEC needs your name in Latin letters, and then your email address.")
    return save_settings({SETTING: value})


def decline() -> Path:
    """Note in `.env` that the user does not want to be asked again."""
    return save_settings({SETTING: DECLINED})


def _for_header(text: str) -> str:
    """One line without accents, since an HTTP header is ASCII."""
    letters = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    line = " ".join(letters.split())
    if "your name" in line.lower() or "you@example.com" in line.lower():
        return ""  # Our own example, copied as it is, names nobody.
    return line if len(line) <= 200 and _NAME_AND_EMAIL.fullmatch(line) else ""
