"""How long learners wait when one computer serves them through llama.cpp's own server.

    python benchmarks/classroom.py WEIGHTS.gguf [PATH/TO/llama-server]

The server has the options that docs/teaching.md gives, but listens on loopback.
"""

import secrets
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx2

from agentlib import Agent, get_model
from agentlib.course.evaluation.shop import ITEMS, get_price, get_stock
from agentlib.models.local.server import TEMPLATE

OPTIONS = (
    "--parallel 4 --ctx-size 32768 --n-predict 4096 --temp 0 --reasoning off --no-ui --no-slots"
)
NAMES = list(ITEMS)
ROUNDS = {  # Each learner asks for the price of one item.
    "Four at once, their first question": NAMES[:4],
    "Four at once, their next question": NAMES[4:8],
    "One alone, a later question": NAMES[:1],
}


@contextmanager
def serving(program, weights):
    key = secrets.token_urlsafe()
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as scratch:
        key_file, log = Path(scratch, "key.txt"), Path(scratch, "log.txt")
        key_file.write_text(key)
        command = [program, "--model", weights, "--chat-template-file", TEMPLATE, *OPTIONS.split()]
        command += ["--api-key-file", key_file, "--host", "127.0.0.1", "--port", str(port)]
        with log.open("wb") as out, subprocess.Popen(command, stdout=out, stderr=out) as server:
            try:
                while not healthy(port):
                    if server.poll() is not None:
                        sys.exit(log.read_text(errors="replace")[-2000:])
                    time.sleep(1)
                yield {"base_url": f"http://127.0.0.1:{port}/v1", "api_key": key, "timeout": 600}
            finally:
                server.kill()


def healthy(port):
    with suppress(httpx2.TransportError):
        return httpx2.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success
    return False


def learner(address, item):
    agent = Agent(get_model("compatible:SmolLM3", **address), [get_price, get_stock], max_steps=3)
    start = time.perf_counter()
    run = agent.run(f"What does the {item} cost?")
    return time.perf_counter() - start, str(ITEMS[item].price) in (run.answer or "")


def main(weights, program="llama-server"):
    with serving(program, weights) as address, ThreadPoolExecutor(4) as pool:
        print(
            "| | Median wait, s | Longest wait, s | Right answers |\n| --- | ---: | ---: | ---: |"
        )
        for name, items in ROUNDS.items():
            waits, right = zip(*pool.map(lambda item: learner(address, item), items), strict=True)
            figures = f"{statistics.median(waits):.0f} | {max(waits):.0f}"
            print(f"| {name} | {figures} | {sum(right)} of {len(items)} |", flush=True)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*sys.argv[1:])
