"""Keeping the user's keys out of what is sent and stored."""

from agentlib.plumbing import settings


def add_secret(name: str, value: str) -> None:
    """Treat a setting that was given in code as if it were in the environment."""
    settings._added.append((name, value))
