"""The SDKs retry for themselves. This tells them what they cannot know: when not to."""

import logging
import re
from typing import Any

from agentlib.models.providers.failures import DAILY, NO_QUOTA, TOO_LONG
from agentlib.plumbing.cancelling import check_cancelled

LONGEST_WAIT = 65  # Seconds. A limit for the minute is worth waiting out.


def watch_attempts(http: Any, sdk_error: type[Exception], name: str, max_retries: int) -> None:
    """Make each attempt that an SDK sends through this HTTP client pass through `attempt`."""
    import httpx2

    send = http.send

    def attempt(request: httpx2.Request, **options: Any) -> Any:
        check_cancelled()
        try:
            response = send(request, **options)
        except httpx2.ReadTimeout as error:
            raise sdk_error() from error  # Not retried, so the user waits only once.
        if response.is_error:
            wait = _advise(response)
            retries = int(request.headers.get("x-stainless-retry-count", max_retries))
            if wait >= 5 and retries < max_retries:
                notice = "%s is busy or at its rate limit. Trying again in %.0f s."
                logging.getLogger("agentlib").warning(notice, name, wait)
        return response

    http.send = attempt


def _advise(response: Any) -> float:
    """Put what an error's body says into the headers that the SDKs read. Return the wait."""
    response.read()
    body, headers = response.text.lower(), response.headers
    if gemini := re.search(r"retrydelay\W+(\d+)", body):  # It rounds the wait down.
        headers["retry-after"] = str(int(gemini[1]) + 1)
    named = re.fullmatch(r"\d+(\.\d+)?", headers.get("retry-after", ""))
    wait = float(named[0]) if named else 0
    if wait > LONGEST_WAIT or re.search(f"{NO_QUOTA}|{DAILY}|{TOO_LONG}", body):
        headers["x-should-retry"] = "false"
    return 0 if headers.get("x-should-retry") == "false" else wait
