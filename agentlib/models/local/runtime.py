"""Whether xllamacpp, the package that runs the model, works on this computer."""

import subprocess
import sys
from importlib.util import find_spec

from agentlib.models.providers.failures import first_match

NOT_INSTALLED = (
    "The local model needs the package xllamacpp, which is not installed. In a notebook, run "
    "`%pip install --only-binary :all: xllamacpp`. If pip finds no version, there is none for this "
    "kind of computer: use Ollama or a provider. The lessons still run on their recordings."
)
# Its wheels use system libraries that they do not include. Each is known by the import's error.
CURES = {
    "DLL load failed": "Install the Microsoft Visual C++ Redistributable from "
    "https://aka.ms/vs/17/release/vc_redist.x64.exe, and try again.",
    "libgomp": "Install the OpenMP library, and try again: `sudo apt install libgomp1` on Debian "
    "or Ubuntu, or `sudo dnf install libgomp` on Fedora.",
    r"dlopen\(": "It needs macOS 13.3 or newer. Update macOS, or use Ollama or a provider.",
    "": "Use Ollama or a provider.",
}


def installed() -> bool:
    return find_spec("xllamacpp") is not None


def problem() -> str:
    """Why it cannot run, with the cure, or '' if it can."""
    if not installed():
        return NOT_INSTALLED
    # In a process of its own, because on an old processor the import is a crash.
    tried = subprocess.run([sys.executable, "-P", "-c", "import xllamacpp"], capture_output=True)
    if tried.returncode == 0:
        return ""
    cure = first_match(CURES, tried.stderr.decode(errors="replace"))
    return f"The local model's runtime, xllamacpp, does not start on this computer. {cure}"
