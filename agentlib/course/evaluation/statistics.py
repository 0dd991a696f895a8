"""How far a score on a few tasks can be trusted."""

import math

from agentlib.errors import UsageError

Z = 1.959964  # 95% of a normal distribution lies within this many standard deviations.


def wilson(passed: int, total: int) -> tuple[float, float]:
    """The 95% Wilson score interval for a success rate."""
    if not 0 <= passed <= total or total == 0:
        raise UsageError(f"{passed} passed out of {total} is not a possible score.")
    centre = passed + Z**2 / 2
    margin = Z * math.sqrt(passed * (total - passed) / total + Z**2 / 4)
    return max(0.0, (centre - margin) / (total + Z**2)), min(
        1.0, (centre + margin) / (total + Z**2)
    )
