"""Two tools for a travel agent. The second needs the first one's result.

The data is pretend: it never changes, and it is no guide to any real place or day.
"""

from typing import Literal

from agentlib import ToolError, tool

QUESTION = "What is the best destination for a beach holiday, and what is the weather there?"

DESTINATIONS = {"beach": "Zanzibar", "city": "Lisbon", "hiking": "Madeira", "skiing": "Zermatt"}
WEATHER = {
    "Zanzibar": "sunny and 29 degrees Celsius",
    "Lisbon": "cloudy and 21 degrees Celsius",
    "Madeira": "rainy and 18 degrees Celsius",
    "Zermatt": "snowy and -3 degrees Celsius",
}


@tool
def get_best_destination(holiday: Literal["beach", "city", "hiking", "skiing"]) -> str:
    """Find the best destination for a kind of holiday."""
    return f"The best destination for a {holiday} holiday is {DESTINATIONS[holiday]}."


@tool
def get_weather(place: str) -> str:
    """Get today's weather in a named place."""
    name = place.partition(",")[0].strip().title()
    if name not in WEATHER:
        raise ToolError(
            f'There is no weather report for "{place}". '
            "Use the name of a place that get_best_destination gave you."
        )
    return f"The weather in {name} is {WEATHER[name]}."
