"""Checks of the set-up. Each says what it found, or raises an error that gives the cure."""

import platform
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib import import_module, metadata

from agentlib.errors import AgentError
from agentlib.models import get_model, recordings
from agentlib.models.local import install, runtime, weights
from agentlib.models.providers.failures import Reported, explain
from agentlib.models.providers.live import Live
from agentlib.models.replay import Replay
from agentlib.plumbing import settings
from agentlib.plumbing.secrets import redact

DISTRIBUTION = "agentlib-course"
REINSTALL = (
    "Delete the .venv folder and run `python start.py` again, or repeat your pip install "
    "with --force-reinstall."
)
WIDGETS = "@jupyter-widgets/jupyterlab-manager"
KERNEL_TIMEOUT = 120  # Seconds for a kernel to start, on a slow laptop with a virus scanner.


@dataclass(frozen=True)
class Check:
    name: str
    ok: bool
    text: str


def examine(model: str = "", market: str = "sample") -> Iterator[Check]:
    checks: dict[str, Callable[[], str]] = {
        "Python": check_python,
        "Packages": check_packages,
        "Kernel": check_kernel,
        "Widgets": check_widgets,
        "Recordings": check_recordings,
        "Your files": check_home,
        "Local model": check_local,
        "Model": lambda: check_model(model),
        "Market": lambda: check_market(market),
    }
    for name, check in checks.items():
        try:
            yield Check(name, True, check())
        except AgentError as error:
            yield Check(name, False, str(error))
        except Exception as error:
            # Another library's message could quote a setting, so only the kind of error is shown.
            what = error.name if isinstance(error, ImportError) else "Something"
            yield Check(name, False, f"{what} is broken ({type(error).__name__}). {REINSTALL}")


def check_python() -> str:
    if sys.version_info < (3, 11):  # noqa: UP036 - a checkout can be run without being installed
        raise AgentError("The course needs Python 3.11 or newer. Install one, and start again.")
    return f"{platform.python_version()} at {sys.executable}"


def check_packages() -> str:
    from packaging.requirements import Requirement

    if _version("agentlib"):
        raise AgentError(
            "An unrelated package that is also called agentlib is installed, and the two share "
            "a folder. Use a new virtual environment for the course."
        )
    if not _version(DISTRIBUTION):
        raise AgentError("The course is not installed in this Python. Run `python start.py`.")
    listed = map(Requirement, metadata.requires(DISTRIBUTION) or ())
    needs = [need for need in listed if not need.marker or need.marker.evaluate({"extra": ""})]
    wrong = [
        f"{need} is needed, and {found or 'none'} is installed."
        for need in needs
        if not ((found := _version(need.name)) and need.specifier.contains(found, True))
    ]
    if wrong:
        raise AgentError("\n".join([*wrong, REINSTALL]))
    return f"{DISTRIBUTION} {_version(DISTRIBUTION)} and the {len(needs)} that it needs"


def check_kernel() -> str:
    """Start the kernel that JupyterLab would, and ask it where it is."""
    from jupyter_client.kernelspec import KernelSpecManager
    from jupyter_client.manager import start_new_kernel

    cure = f'To use this Python, run: "{sys.executable}" -m ipykernel install --sys-prefix'
    where = KernelSpecManager().find_kernel_specs().get("python3")
    if where is None:
        raise AgentError(f"Jupyter has no Python kernel. {cure}")
    cure += f"\nIf that is not enough, move away the kernel in {where}."
    try:
        manager, client = start_new_kernel(KERNEL_TIMEOUT, "python3", stderr=subprocess.DEVNULL)
    except (OSError, RuntimeError):
        raise AgentError(
            f"The kernel does not start. A firewall must let Python listen on 127.0.0.1. {cure}"
        ) from None
    try:
        reply = client.execute_interactive(
            f"import sys; assert sys.prefix == {sys.prefix!r}; import agentlib, ipywidgets",
            store_history=False,
            timeout=KERNEL_TIMEOUT,
            output_hook=lambda message: None,
        )["content"]
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    if reply.get("ename") == "AssertionError":
        raise AgentError(f"Notebooks would run in another Python than this one. {cure}")
    if reply["status"] != "ok":
        raise AgentError(f"The kernel cannot import agentlib and ipywidgets. {REINSTALL}")
    return "starts in this Python, and imports agentlib"


def check_widgets() -> str:
    if not _version("jupyterlab"):
        return (
            f"ipywidgets {_version('ipywidgets')}. JupyterLab is not installed, which is right for "
            "Colab and VS Code. Elsewhere, `pip install jupyterlab` adds it."
        )
    from jupyter_core.paths import jupyter_path
    from jupyterlab_server.config import get_federated_extensions, get_static_page_config

    found = get_federated_extensions(jupyter_path("labextensions")).get(WIDGETS)
    if found is None:
        raise AgentError(f"JupyterLab lacks the extension that draws widgets. {REINSTALL}")
    if found["version"].split(".")[0] in ("1", "2", "3", "4"):  # These go with ipywidgets 7.
        raise AgentError(f"An old widget extension hides ours. Move away {found['ext_path']}.")
    if get_static_page_config().get("disabledExtensions", {}).get(WIDGETS):
        raise AgentError(f"Widgets are switched off. Run: jupyter labextension enable {WIDGETS}")
    return f"ipywidgets {_version('ipywidgets')}, with its JupyterLab extension"


def check_recordings() -> str:
    folder = settings.DATA / "recordings"
    restore = "Download the course again, or in a clone run `git restore data`."
    files = sorted(folder.rglob("*.json"))
    lessons = sorted(settings.NOTEBOOKS.glob("0[0-8]_*.ipynb"))
    have = {path.parent.name[:2] for path in files}
    missing = sorted({path.name[:2] for path in lessons} - have)
    if missing or not files:
        which = f" for lesson {', '.join(missing)}" if files else ""
        raise AgentError(f"{folder} has no recordings{which}. {restore}")
    try:
        models = {recordings.read(path).reply.source.model for path in files}
    except AgentError as error:
        raise AgentError(f"{error}\n{restore}") from None
    return f"{len(files):,} replies from {', '.join(sorted(models))}, all readable"


def check_home() -> str:
    home = settings.home()
    try:
        home.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=home).close()
    except OSError as error:
        raise AgentError(
            f"Cannot write in {home}: {error.strerror}. Set AGENTLIB_HOME in .env to a folder "
            "of your own."
        ) from None
    return f"memories and recordings go in {home}"


def check_local() -> str:
    """The course runs without it, so it can fail only once it has been downloaded."""
    if not install.ready():
        return f"not set up, and optional. {install.describe()}"
    weights.check_hash()
    if problem := runtime.problem():
        raise AgentError(problem)
    return f"{weights.path()} is whole, and runs on xllamacpp {_version('xllamacpp')}"


def check_model(spec: str) -> str:
    kind, _, file = (spec or settings.setting("AGENTLIB_MODEL")).partition(":")
    if kind.strip().lower() == "local":
        if problem := runtime.problem():
            raise AgentError(problem)
        if file.strip() in ("", weights.NAME) and not install.ready():  # Or get_model would ask.
            raise AgentError(install.describe())
        return f"{get_model(spec or None).name}, which loads at its first request"
    model = get_model(spec or None)
    if isinstance(model, Replay) and model.folder != settings.DATA / "recordings":
        count = len([recordings.read(path) for path in model.folder.rglob("*.json")])
        if not count:
            raise AgentError(f"{model.folder} is empty. `agentlib record` makes recordings.")
        return f"replay of {count:,} replies in {model.folder}"
    if not isinstance(model, Live):
        return f"{model.name}, which needs no key and no network"
    import_module(model.sdk.lower())
    key = f"a key in {model.address.key_from}" if model.address.key else "no key"
    text = f"{model.name}, with {key}. Nothing was sent, so it is untried."
    try:
        if model.kind in ("ollama", "compatible"):
            text = _served(model)
    except AgentError as error:
        raise AgentError(redact(str(error), piece=8)) from None
    return str(redact(text, piece=8))  # A key may have been pasted in place of the model's id.


def served_models(model: Live) -> list[str] | None:
    """Ask the server which models it has, which is free. None if it keeps no list."""
    import httpx2

    address = model.address
    headers = {"Authorization": f"Bearer {address.key}"} if address.key else {}
    try:
        url = f"{address.url}/models"
        response = httpx2.get(url, headers=headers, timeout=10, trust_env=not address.local)
        if response.status_code in (404, 405):
            return None
        if not response.is_success:
            raise Reported({"code": response.status_code})
        return [str(each["id"]) for each in response.json()["data"] or ()]
    except httpx2.TimeoutException:
        raise AgentError(f"{address.server} did not answer. Check that it is running.") from None
    except Exception as error:
        raise AgentError(explain(error, model, streaming=False)) from None


def _served(model: Live) -> str:
    address, ids = model.address, served_models(model)
    if ids is None:
        return f"{model.name}: {address.server} answers, but has no list of models to check"
    if {model.id, f"{model.id}:latest", f"models/{model.id}"}.isdisjoint(ids):
        get = f"Run `ollama pull {model.id}`, or set" if model.kind == "ollama" else "Set"
        raise AgentError(
            f"{address.server} does not list {model.id}. {get} AGENTLIB_MODEL to one that it "
            f"has: {', '.join(ids[:10]) or 'none yet'}."
        )
    return f"{model.name}, which {address.server} has ready"


def check_market(name: str) -> str:
    from agentlib.stocks.analysis.market import open_market

    market = open_market(name)
    evidence = market.evidence(next(iter(market.tickers()), "AAPL"))
    text = f"{evidence.ticker} from {evidence.source}, with prices to {evidence.as_of}"
    if market.sample:
        return f"{text}. `--market yahoo` tries live data."
    return "\n".join([text, *evidence.notes])


def _version(name: str) -> str:
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return ""
