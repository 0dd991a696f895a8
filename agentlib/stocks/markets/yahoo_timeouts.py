"""How long to wait for a Yahoo that does not answer, over all of a report's requests.

yfinance gives each request 30 seconds, and one ticker takes a dozen of them.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic
from urllib.parse import urlsplit

IN_ALL = 12.0  # Seconds that may be lost on requests that time out.
FOR_DATA, FOR_COOKIE = 9.0, 3.0  # Yahoo often gives data without its cookie.
FORGOTTEN_AFTER = 60.0


class TimeBudget:
    def __init__(self) -> None:
        self.renew()

    def renew(self) -> None:
        self.left, self.last_timeout = IN_ALL, 0.0
        self.silent: set[str] = set()

    @contextmanager
    def timeout(self, url: str) -> Iterator[float]:
        """The seconds that one request may take. A service that timed out is not asked again."""
        started, address = monotonic(), urlsplit(url)
        if started - self.last_timeout > FORGOTTEN_AFTER:
            self.renew()
        service = "/".join([address.netloc, *address.path.split("/")[1:4]])
        if len(url) > 2500:  # Some networks drop these. yfinance then splits them.
            service += " long"
        if service in self.silent or self.left < 0.5:
            raise TimeoutError
        try:
            yield min(self.left, FOR_DATA if "/finance/" in address.path else FOR_COOKIE)
        except OSError as error:
            if is_timeout(error):
                self.last_timeout = monotonic()
                self.left -= self.last_timeout - started
                self.silent.add(service)
            raise


def is_timeout(error: BaseException) -> bool:
    """Python, curl_cffi and requests each have classes of their own for it."""
    return "Timeout" in type(error).__name__
