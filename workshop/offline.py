"""Prepare a folder from which the course installs with no network.

`pip download --platform` chooses wheels for another system, but still reads markers such as
`sys_platform == "win32"` for this one. So the markers are read here, and pip resolves nothing.
"""

import filecmp
import itertools
import shutil
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from email.parser import BytesParser
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated

import typer
from packaging import tags
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name, parse_wheel_filename

from agentlib.course.exercise import HELD_BACK
from agentlib.course.layout import lay_out
from agentlib.errors import AgentError, UsageError
from agentlib.models.local import install, weights
from start import extra
from workshop.common import run, say

ROOT = Path(__file__).resolve().parent.parent
COURSE = """start.py requirements.txt pyproject.toml LICENSE README.md .env.example
    agentlib data docs""".split()  # noqa: SIM905
PYTHONS = ["3.11", "3.12", "3.13", "3.14", "3.15"]


def _manylinux(machine: str) -> list[str]:
    return [f"manylinux_2_{n}_{machine}" for n in range(28, 4, -1)] + [
        f"manylinux{year}_{machine}" for year in ("2014", "2010", "1")
    ]


# For each system: its sys_platform, its platform_machine, and the wheels that it can use.
SYSTEMS = {
    "windows": ("win32", "AMD64", ["win_amd64"]),
    "windows-arm": ("win32", "ARM64", ["win_arm64"]),
    "mac": ("darwin", "arm64", list(tags.mac_platforms((14, 0), "arm64"))),
    "mac-intel": ("darwin", "x86_64", list(tags.mac_platforms((14, 0), "x86_64"))),
    "linux": ("linux", "x86_64", _manylinux("x86_64")),
    "linux-arm": ("linux", "aarch64", _manylinux("aarch64")),
}
USUAL = ["windows", "mac", "mac-intel", "linux"]


@dataclass(frozen=True)
class Target:
    """A kind of laptop, such as windows with Python 3.12."""

    system: str
    python: str

    def __str__(self) -> str:
        return f"{self.system}, Python {self.python}"

    def wants(self, need: Requirement, extras: frozenset[str] = frozenset()) -> bool:
        """Whether the marker holds there, on an early or a late patch release."""
        platform, machine, _ = SYSTEMS[self.system]
        there = {
            "sys_platform": platform,
            "platform_machine": machine,
            "platform_system": {"win32": "Windows"}.get(platform, platform.title()),
            "os_name": "nt" if platform == "win32" else "posix",
            "implementation_name": "cpython",
            "platform_python_implementation": "CPython",
            "python_version": self.python,
        }
        return not need.marker or any(
            need.marker.evaluate({**there, "python_full_version": full, "extra": extra})
            for full in (f"{self.python}.0", f"{self.python}.99")
            for extra in ("", *extras)
        )

    @cached_property
    def tags(self) -> set[tags.Tag]:
        version, platforms = tuple(map(int, self.python.split("."))), SYSTEMS[self.system][2]
        abi = f"cp{self.python.replace('.', '')}"
        compiled = tags.cpython_tags(version, [abi], platforms)
        return {*compiled, *tags.compatible_tags(version, abi, platforms)}

    def wheel(self, need: Requirement, wheels: list[Path]) -> Path | None:
        wanted = canonicalize_name(need.name)
        for path in wheels:
            name, version, _, fits = _parse(path.name)
            if name == wanted and need.specifier.contains(version, True) and fits & self.tags:
                return path
        return None


_parse = cache(parse_wheel_filename)


def offline(
    folder: Annotated[Path, typer.Argument(help="Made if need be. Run again to add to it.")],
    system: Annotated[list[str], typer.Option(help=f"Any of {', '.join(SYSTEMS)}.")] = USUAL,
    python: Annotated[list[str], typer.Option(help="Repeat it for each version.")] = PYTHONS,
    student: Annotated[bool, typer.Option("--student", help="No solutions or outputs.")] = False,
    local_model: Annotated[bool, typer.Option("--local-model", help="Add its 1.9 GB.")] = False,
) -> None:
    """Copy the course into a folder, with all the wheels that `python start.py` needs there."""
    for given, known in ((system, list(SYSTEMS)), (python, PYTHONS)):
        if unknown := set(given) - set(known):
            raise UsageError(f"There is no {min(unknown)!r}. Choose from {', '.join(known)}.")
    copy_course(folder, student)
    pins, wheels = read_pins(folder / "requirements.txt"), folder / "wheels"
    for target in itertools.starmap(Target, itertools.product(system, python)):
        download(target, pins, wheels)
        if lacking := sorted(set(gaps(target, pins, wheels))):
            raise AgentError(f"For {target}, there is no wheel of: {', '.join(lacking)}.")
        try:
            download(target, [*map(Requirement, extra("local"))], wheels)
            say(f"{target}: complete")
        except AgentError:
            say(f"{target}: complete, but WITHOUT the runtime that the local model needs")
    if local_model:
        copy_weights(folder)
    every = itertools.starmap(Target, itertools.product(SYSTEMS, PYTHONS))
    ready = [str(target) for target in every if not any(gaps(target, pins, wheels))]
    text = "\n".join(["These wheels install the course on:", "", *ready, ""])
    (wheels / "README.txt").write_text(text, encoding="utf-8")
    size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
    say(f"{folder} holds {size / 1e6:,.0f} MB. Copy it to each laptop and run `python start.py`.")


def copy_course(folder: Path, student: bool) -> None:
    """By a list of names, so that `.env` and whatever else is in the checkout stay behind."""
    if any(folder.resolve().is_relative_to(ROOT / name) for name in [*COURSE, "notebooks"]):
        raise UsageError("That folder is itself copied. Choose one outside the course.")
    if folder.is_dir() and any(folder.iterdir()) and not (folder / "wheels").is_dir():
        raise UsageError(f"{folder} has other things in it. Choose a new or empty folder.")
    if student and (folder / "notebooks" / "solutions").exists():
        raise UsageError(f"{folder} was prepared with the solutions. Choose a new folder.")
    (folder / "wheels").mkdir(parents=True, exist_ok=True)
    for name in COURSE:
        if (ROOT / name).is_dir():
            hidden = shutil.ignore_patterns(".*", "__pycache__")
            shutil.copytree(ROOT / name, folder / name, ignore=hidden, dirs_exist_ok=True)
        else:
            shutil.copyfile(ROOT / name, folder / name)
    if student:  # Out of sight, but the checks compare answers with them.
        held_back = folder / "agentlib" / "course" / HELD_BACK.name
        shutil.copytree(ROOT / "notebooks" / "solutions", held_back, dirs_exist_ok=True)
    if kept := lay_out(folder / "notebooks", student)[1]:
        say(f"Left as they are, although they differ from ours: {', '.join(kept)}.")


def copy_weights(folder: Path) -> None:
    """From this computer's own copy, which is downloaded first if need be."""
    if not weights.path().is_file():
        install.ask_and_download()
    weights.check_hash()
    copy = folder / "weights" / weights.path().name
    try:
        if not (copy.is_file() and filecmp.cmp(weights.path(), copy, shallow=False)):
            copy.parent.mkdir(exist_ok=True)
            shutil.copyfile(weights.path(), copy.with_suffix(".part")).replace(copy)
    except OSError as error:
        raise AgentError(f"Cannot write {copy}: {error.strerror}.") from None


def read_pins(path: Path) -> list[Requirement]:
    lines = (line.partition("#")[0].strip() for line in path.read_text("utf-8").splitlines())
    return [Requirement(line) for line in lines if line]


def download(target: Target, pins: list[Requirement], folder: Path) -> None:
    have = list(folder.glob("*.whl"))
    todo = [pin for pin in pins if target.wants(pin) and not target.wheel(pin, have)]
    command = [sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check"]
    command += ["--no-deps", "--only-binary=:all:", f"--dest={folder}"]
    command += [f"--python-version={target.python}.99", "--implementation=cp"]
    command += [f"--platform={platform}" for platform in SYSTEMS[target.system][2]]
    while todo:
        # One run of pip cannot fetch two versions of a package.
        batch = {pin.name: pin for pin in todo}
        todo = [pin for pin in todo if pin is not batch[pin.name]]
        if subprocess.run([*command, *(f"{n}{p.specifier}" for n, p in batch.items())]).returncode:
            raise AgentError(f"The download for {target} failed. The same command carries on.")


def gaps(target: Target, pins: list[Requirement], folder: Path) -> Iterator[str]:
    """What pip would fail to find there: a pin, or something that a wheel itself requires."""
    have = list(folder.glob("*.whl"))
    todo, seen = [pin for pin in pins if target.wants(pin)], set()
    while todo:
        need = todo.pop()
        wheel, extras = target.wheel(need, have), frozenset(need.extras)
        if wheel is None:
            yield f"{need.name}{need.specifier}"
        elif (wheel, extras) not in seen:
            seen.add((wheel, extras))
            todo += [each for each in _requires(wheel) if target.wants(each, extras)]


@cache
def _requires(wheel: Path) -> list[Requirement]:
    try:
        with zipfile.ZipFile(wheel) as archive:
            names = (n for n in archive.namelist() if n.partition(".dist-info/")[2] == "METADATA")
            metadata = BytesParser().parsebytes(archive.read(min(names, key=len)))
    except (zipfile.BadZipFile, ValueError):
        raise AgentError(f"{wheel} is damaged. Delete it, and run this again.") from None
    return [Requirement(line) for line in metadata.get_all("Requires-Dist", [])]


if __name__ == "__main__":
    run(offline)
