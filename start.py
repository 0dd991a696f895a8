"""Set the course up in .venv, if that is still to do, and start it.

    python start.py                  open JupyterLab on the first lesson
    python start.py --no-browser     the same: options go to JupyterLab
    python start.py test [ARGS]      run the tests: ARGS go to pytest
    python start.py doctor           run an agentlib command: doctor, advise, ask and the rest
    python start.py SCRIPT.py        run a script in .venv, such as workshop/grade.py

It needs only Python. A folder named wheels beside this file is used in place of the network.
"""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / "installed.txt"

# The shell of JupyterLab's terminals. A start-up file could put another Python ahead of .venv's.
SHELL = "powershell.exe -NoProfile" if os.name == "nt" else "bash --noprofile --norc"
LAB = [
    "--LabApp.default_url=/lab/tree/notebooks/00_start_here.ipynb",
    "--allow-root",  # In a container there is often no other user.
    f"--ServerApp.terminado_settings=shell_command={SHELL}",
]
# A notebook's cells share a kernel, so each file stays in one process.
PARALLEL = ["--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile"]
# Extras that have no wheel for some computers. The course runs without them.
OPTIONAL = {
    "local": "The local model's runtime, xllamacpp,",
    "sec": "The reader of companies' filings, edgartools,",
    "embeddings": "The search by meaning, onnxruntime,",
}
EMBEDDER = "from agentlib.documents import download_embedder; download_embedder()"
# Settings that would make Python or pip look outside .venv.
ELSEWHERE = ("PYTHONHOME", "PYTHONPATH", "PIP_TARGET", "PIP_PREFIX")


def main(args: "list[str]") -> int:
    if args[:1] in (["-h"], ["--help"]):
        print(__doc__)
        return 0
    if sys.version_info < (3, 11):  # noqa: UP036 - this is what an older Python gets to see
        sys.exit(f"The course needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    if not (PYTHON.exists() and STAMP.exists() and STAMP.read_bytes() == fingerprint()):
        install()
    if args[:1] == ["test"]:
        return hand_over(["-m", "pytest", "--nbval", *PARALLEL, *args[1:]], ROOT)
    if args and args[0].endswith(".py"):
        return hand_over(args, Path.cwd())
    if args and not args[0].startswith("-"):
        return hand_over(["-P", "-m", "agentlib", *args], Path.cwd())
    print("Starting JupyterLab. Leave this window open; Ctrl+C twice stops it.", flush=True)
    return hand_over(["-m", "jupyterlab", *LAB, *args], ROOT)


def fingerprint() -> bytes:
    """Changes when the pinned versions do, or when the folder moves."""
    pins = b"".join((ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml"))
    return hashlib.sha256(os.fsencode(ROOT) + pins).hexdigest().encode()


def install() -> None:
    print("Setting up in .venv. This takes a few minutes, once.", flush=True)
    if not works("-c", "import sys; sys.exit(sys.version_info < (3, 11))"):
        try:
            venv.create(VENV, clear=True, symlinks=os.name != "nt")
        except (OSError, ValueError) as error:
            sys.exit(f"Cannot make {VENV}: {error}\nCopy the course to a folder of your own.")
    if not (works("-m", "pip", "--version") or works("-m", "ensurepip")):
        sys.exit("This Python has no pip. On Debian or Ubuntu: sudo apt install python3-venv")

    first = not STAMP.exists()
    if not first:
        STAMP.write_bytes(b"")  # A half-done upgrade must not pass for the install before it.
    pip = ["-m", "pip", "install", "--disable-pip-version-check", "--no-user"]
    cure = "Check the network and the free disk space"
    if (ROOT / "wheels").is_dir():
        pip += ["--no-index", "--find-links", "wheels"]
        cure = "Check that wheels/README.txt lists this system and Python"
    steps = [
        [*pip, "-r", "requirements.txt"],
        [*pip, "--quiet", "--no-deps", "--no-build-isolation", "-e", "."],
    ]
    if not all(works(*step, quiet=False) for step in steps):
        sys.exit(f"\nThe install failed, for the reason above. {cure}, then start again.")
    for name, what in OPTIONAL.items():
        if not works(*pip, "--only-binary=:all:", "-c", "requirements.txt", *extra(name)):
            print(f"{what} could not be installed. All else will work.")
    if not (ROOT / "wheels").is_dir():
        print("Downloading the model that searches documents by meaning (91 MB).", flush=True)
        if not works("-c", EMBEDDER):
            print("It could not be downloaded, so documents will be searched by keywords.")
    # Before 3.12.4, Python reads this link in the locale's encoding, and can choke on an accent.
    for link in VENV.glob("**/site-packages/*agentlib_course.pth"):
        link.write_text(os.path.relpath(ROOT, link.parent), encoding="ascii")
    # Only the first time: by a later one, somebody else's notebook may have been put here.
    if first and (notebooks := shipped_notebooks()):
        works("-m", "jupyter", "trust", *notebooks)
    STAMP.write_bytes(fingerprint())


def extra(name: str) -> "list[str]":
    import tomllib  # Here, so that an older Python gets as far as being told so.

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return list(project["optional-dependencies"][name])


def shipped_notebooks() -> "list[str]":
    """The lessons that came with this file, whose saved outputs deserve the trust that it has."""
    found = {f"notebooks/{path.name}" for path in (ROOT / "notebooks").glob("*.ipynb")}
    if (ROOT / ".git").exists() and shutil.which("git"):
        git = ["git", "ls-files", "-z", "--modified", "--others", "notebooks"]
        changed = subprocess.run(git, cwd=ROOT, capture_output=True).stdout
        found -= set(os.fsdecode(changed).split("\0"))
    return sorted(found)


def environment() -> "dict[str, str]":
    """As if .venv were activated."""
    return {
        **{name: value for name, value in os.environ.items() if name not in ELSEWHERE},
        "PATH": f"{PYTHON.parent}{os.pathsep}{os.environ.get('PATH', '')}",
        "VIRTUAL_ENV": str(VENV),
        "JUPYTER_PREFER_ENV_PATH": "1",  # Or a kernel from some other project could be chosen.
        "PS1": r"(.venv) \W $ ",  # The terminals' prompt, which names the current folder.
        "BASH_SILENCE_DEPRECATION_WARNING": "1",  # Or macOS tells the learner to switch to zsh.
    }


def works(*args: str, quiet: bool = True) -> bool:
    try:
        done = subprocess.run([PYTHON, *args], cwd=ROOT, env=environment(), capture_output=quiet)
    except OSError:
        return False
    return done.returncode == 0


def hand_over(args: "list[str]", folder: Path) -> int:
    child = subprocess.Popen([PYTHON, *args], cwd=folder, env=environment())
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the child, which decides.
    signal.signal(signal.SIGTERM, lambda *_: child.terminate())
    return child.wait()


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit("\nStopped. Start again to finish the install.")
