"""start.py with the real venv and pip, on a tiny stand-in for the course and its packages."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import start
from workshop.offline import PYTHONS, SYSTEMS, Target, read_pins

ROOT = Path(__file__).parents[2]
PROJECT = """
[build-system]
requires = []
build-backend = "backend"
backend-path = ["."]
[project]
name = "course"
version = "1"
[project.optional-dependencies]
local = ["runtime==1"]
sec = ["tiny"]
embeddings = ["tiny"]
"""
BACKEND = """
import os, shutil, zipfile
def build_editable(folder, *_, **__):
    with zipfile.ZipFile(shutil.copy("course-1-py3-none-any.whl", folder), "a") as wheel:
        wheel.writestr("_editable_impl_agentlib_course.pth", os.getcwd())
    return "course-1-py3-none-any.whl"
"""
ECHO = """
import json, sys
with open("calls.txt", "a", encoding="utf-8") as log:
    print(json.dumps([__spec__.name, *sys.argv[1:]]), file=log)
sys.exit(3 if "--fail" in sys.argv else 0)
"""


def test_from_a_failed_install_to_an_upgrade(tmp_path, make_wheel, monkeypatch):
    course = tmp_path / "mon cours d'été"
    for folder in ("wheels", "notebooks"):
        (course / folder).mkdir(parents=True)
    files = {"pyproject.toml": PROJECT, "backend.py": BACKEND, "requirements.txt": "tiny==1"}
    files |= {f"{name}.py": ECHO for name in ("jupyterlab", "jupyter", "pytest", "agentlib")}
    for name, text in (files | {"notebooks/00.ipynb": ""}).items():
        (course / name).write_text(text, encoding="utf-8")
    shutil.copy(ROOT / "start.py", course)
    make_wheel(course, "course-1-py3-none-any")

    def run(*args):
        (course / "calls.txt").write_text("")
        command = [sys.executable, "start.py", *args]
        done = subprocess.run(command, cwd=course, capture_output=True, errors="replace")
        return done, list(map(json.loads, (course / "calls.txt").read_bytes().splitlines()))

    done, calls = run()
    assert (done.returncode, calls) == (1, [])
    assert "The install failed" in done.stderr and "Traceback" not in done.stderr

    wheel = make_wheel(course / "wheels", "tiny-1-py3-none-any")
    done, (trust, lab) = run("--no-browser")
    assert done.returncode == 0
    assert "xllamacpp, could not be installed. All else will work" in done.stdout
    assert "edgartools" not in done.stdout
    assert trust == ["jupyter", "trust", "notebooks/00.ipynb"]
    assert (lab[0], lab[-1]) == ("jupyterlab", "--no-browser")
    assert lab[1].endswith("/notebooks/00_start_here.ipynb")

    wheel.unlink()
    done, calls = run("test", "-k", "a or b", "--fail")
    assert (done.returncode, done.stdout) == (3, "")  # Nothing was installed.
    (call,) = calls
    assert (call[:2], call[-3:]) == (["pytest", "--nbval"], ["-k", "a or b", "--fail"])
    monkeypatch.setenv("LC_ALL", "C")  # The folder's accents must not matter.
    assert run("advise", "AAPL")[1] == [["agentlib", "advise", "AAPL"]]
    monkeypatch.delenv("LC_ALL")

    (course / "requirements.txt").write_text("tiny==2")
    (course / "notebooks" / "a stranger's.ipynb").touch()
    assert run()[0].returncode == 1
    make_wheel(course / "wheels", "tiny-2-py3-none-any")
    make_wheel(course / "wheels", "runtime-1-py3-none-any")
    done, calls = run()
    assert "Successfully installed tiny-2" in done.stdout
    assert list(course.glob(".venv/**/runtime-1.dist-info"))
    assert [call[0] for call in calls] == ["jupyterlab"]  # Nothing more was trusted.


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_a_clone_trusts_only_the_notebooks_that_came_with_it(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    (tmp_path / "notebooks").mkdir()
    for name in ("ours", "swapped"):
        (tmp_path / "notebooks" / f"{name}.ipynb").write_text("{}")
    for command in (["init"], ["add", "."]):
        subprocess.run(["git", *command], cwd=tmp_path, check=True, capture_output=True)
    for name in ("swapped", "reçu"):
        (tmp_path / "notebooks" / f"{name}.ipynb").write_text("{ }")
    monkeypatch.setattr(start, "ROOT", tmp_path)
    assert start.shipped_notebooks() == ["notebooks/ours.ipynb"]


def test_an_old_python_is_told_so(monkeypatch):
    with pytest.raises(SystemExit, match="needs Python 3.11"), monkeypatch.context() as patch:
        patch.setattr(sys, "version_info", (3, 9, 0))
        start.main([])


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_dependency_has_a_pin_that_satisfies_it(system):
    from packaging.requirements import Requirement
    from packaging.utils import canonicalize_name

    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras, pins = project["optional-dependencies"], read_pins(ROOT / "requirements.txt")
    assert all(str(pin.specifier).startswith("==") and not pin.url for pin in pins)
    for python in PYTHONS:
        there = {p.name: str(p.specifier)[2:] for p in pins if Target(system, python).wants(p)}
        for need in map(
            Requirement, project["dependencies"] + extras["lab"] + extras["test"] + extras["build"]
        ):
            assert there[canonicalize_name(need.name)] in need.specifier
