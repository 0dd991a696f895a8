"""Runs a command, and stops it if the Python that asked for it is killed.

A killed process cannot clean up, and a hung server never notices that its input has ended. So on
Linux and macOS this small program stands between the two, and leads the server's process group.
On Windows the SDK has the system do the same job.

Usage: python watchdog.py PARENT_PID COMMAND...
"""

import os
import signal
import subprocess
import sys
from contextlib import suppress


def main(parent: int, command: list[str]) -> int:
    signal.signal(signal.SIGTERM, lambda *_: None)  # Outlive a server that ignores this signal.
    try:
        server = subprocess.Popen(command)
    except OSError as error:
        print(f"Cannot run {command[0]}: {error.strerror}.", file=sys.stderr)
        return 1
    os.close(0)  # The pipes are the server's, and must end when it closes them.
    os.close(1)

    while server.poll() is None and os.getppid() == parent:
        wait(server, 0.2)
    if os.getppid() != parent:
        for stop in (signal.SIGTERM, signal.SIGKILL):
            wait(server, 0.5)
            os.killpg(os.getpid(), stop)
    return server.returncode


def wait(server: "subprocess.Popen[bytes]", seconds: float) -> None:
    with suppress(subprocess.TimeoutExpired):
        server.wait(seconds)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), sys.argv[2:]))
