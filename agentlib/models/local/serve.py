"""The background process that holds a model in memory. `server.py` starts it, as a script.

It reads `orders.json`, and holds the lock `alive` for as long as it runs. Once the model is loaded
it writes its address and secret to `server.json`. It exits when that file is deleted, or has not
been touched for a while and no request is running.
"""

import json
import os
import secrets
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
from filelock import FileLock, Timeout

from agentlib.models.local.slots import RESTORING, PromptCache, busy, with_files

SLOTS = 4  # Requests that run at once. They share the context, and any more wait their turn.
STATE, PROMPTS = Path("server.json"), Path("prompts")


def load(weights: str, template: str, context: int, adapters: list[str], secret: str) -> Any:
    import xllamacpp

    params = xllamacpp.CommonParams()
    params.model.path, params.chat_template = weights, template
    params.model_alias = {Path(weights).stem}
    params.hostnames, params.port, params.api_keys = ["127.0.0.1"], 0, [secret]
    params.cors_origins, params.cors_credentials, params.ui = "", False, False
    params.n_ctx, params.n_parallel, params.kv_unified = context, SLOTS, True
    params.ctx_shift = False  # It would drop the start of a long conversation without a word.
    params.enable_reasoning = 0
    files = [f"{digest}.gguf" for digest in with_files(adapters)]
    params.lora_adapters = [xllamacpp.CommonAdapterLoraInfo(file, 0.0) for file in files]
    params.slot_save_path = f"{PROMPTS}{os.sep}"
    # Earlier prompts are kept in memory, so that going back to one does not read it again.
    # llama.cpp does not note which adapter read them, so that is safe only while there is one.
    params.cache_ram_mib = psutil.virtual_memory().total // 2**20 // 8 if len(adapters) == 1 else 0
    # A closed connection is noticed only between batches, so small ones make Stop quick.
    params.n_batch = params.n_ubatch = 128
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = cores()
    return xllamacpp.Server(params)


def cores() -> int:
    """Real cores that this process may use. More threads than that slow llama.cpp badly."""
    real = psutil.cpu_count(logical=False) or os.cpu_count() or 1
    return min(real, len(os.sched_getaffinity(0))) if hasattr(os, "sched_getaffinity") else real


def serve(weights: str, template: str, context: int, adapters: list[str], idle: float) -> None:
    PROMPTS.mkdir(exist_ok=True)
    secret = secrets.token_urlsafe(32)
    server = load(weights, template, context, adapters, secret)
    url = server.listening_address
    cache = PromptCache(PROMPTS.absolute(), url, secret, adapters)
    cache.restore(adapters[-1])  # The one that is being waited for.
    draft = Path("draft")
    draft.write_text(json.dumps(dict(url=url, secret=secret, weights=weights, pid=os.getpid())))
    draft.replace(STATE)

    def unused_for() -> float:
        return time.time() - STATE.stat().st_mtime

    try:
        while True:
            time.sleep(0.5)
            if 2 < unused_for() < 10:  # A pause, such as the one after an agent's answer.
                cache.store()
            if unused_for() > idle:
                # A client touches the file under this lock, so none can slip in after the check.
                with suppress(Timeout), FileLock("turn", timeout=0):
                    if unused_for() > idle and not busy(url, secret):
                        STATE.unlink()
                    else:
                        os.utime(STATE)
    except FileNotFoundError:
        os._exit(0)  # At once: an orderly shutdown would wait for replies to finish.


def launch() -> None:
    """Start the server, and leave once it is up, so that it is no kernel's descendant.

    On Windows, a kernel ends all of its descendants when it shuts down.
    """
    os.umask(0o077)  # The secret and the stored prompts are for this user alone.
    child = subprocess.Popen([sys.executable, "-P", __file__, "serve"])
    while child.poll() is None and not STATE.exists():
        time.sleep(0.05)
    if child.returncode and (PROMPTS / RESTORING).exists():  # A damaged prompt's file ended it.
        (PROMPTS / RESTORING).unlink()
        launch()
    elif child.returncode:
        sys.exit(f"exit status {child.returncode}")


if __name__ == "__main__" and sys.argv[1] == "launch":
    launch()
elif __name__ == "__main__":
    try:
        with FileLock("alive", timeout=10):
            serve(**json.loads(Path("orders.json").read_bytes()))
    except Timeout:
        sys.exit("Another process is already serving this model.")
