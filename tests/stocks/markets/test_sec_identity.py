import sys

import pytest
import typer

from agentlib.cli.snapshot import ask_for_sec_identity
from agentlib.errors import UsageError
from agentlib.stocks.markets import sec_identity

pytest.importorskip("edgar", reason="the extra `sec` is not installed")


@pytest.fixture(autouse=True)
def dotenv(no_network, tmp_path, monkeypatch):
    monkeypatch.delenv(sec_identity.SETTING)
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".env").write_bytes(b"\xef\xbb\xbfAGENTLIB_MODEL=local")
    return tmp_path / ".env"


@pytest.mark.parametrize(
    ("name", "sent"),
    [("Zoë O'Brien", "Zoe O'Brien"), ("Ann\r\nX-Header: 1 #", "Ann X-Header: 1 #")],
)
def test_it_is_kept_beside_the_other_settings_as_one_ascii_line(dotenv, name, sent):
    assert sec_identity.should_ask("yahoo") and not sec_identity.should_ask("sample")
    sec_identity.save(name, " me@example.com ")
    assert sec_identity.identity() == f"{sent} me@example.com"
    assert dotenv.read_text("utf-8-sig").splitlines()[0] == "AGENTLIB_MODEL=local"
    assert not sec_identity.should_ask("yahoo")


@pytest.mark.parametrize(
    ("name", "email"),
    [
        ("", "me@example.com"),
        ("Ann", "me"),
        ("me@example.com", "Ann"),
        ("李明", "me@example.com"),
        ("Ann", "zoë@example.com"),
        ("A" * 5000, "me@example.com"),
    ],
)
def test_what_the_sec_could_not_use_is_refused(name, email):
    with pytest.raises(UsageError, match="name in Latin letters, and then your email"):
        sec_identity.save(name, email)
    assert sec_identity.should_ask("yahoo")


@pytest.mark.parametrize(
    ("typed", "kept"), [(["Ann Lee", "ann@example.com"], "Ann Lee ann@example.com"), ([""], "")]
)
def test_the_terminal_says_why_and_asks_once(monkeypatch, capsys, typed, kept):
    ask_for_sec_identity("yahoo")
    assert capsys.readouterr().out == ""  # Nobody is at the keyboard.
    for stream in sys.stdin, sys.stdout:
        monkeypatch.setattr(stream, "isatty", lambda: True)
    answers = iter(typed)
    monkeypatch.setattr(typer, "prompt", lambda *_, **__: next(answers))
    ask_for_sec_identity("yahoo")
    ask_for_sec_identity("yahoo")
    assert capsys.readouterr().out.count(sec_identity.WHY) == 1
    assert sec_identity.identity() == kept
