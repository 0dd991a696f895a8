"""An agent for a bakery. To make it your own, follow the checklist in lesson 08.

Keep the names QUESTION, TODAY and make_agent: the lesson and the tests use them.
"""

from datetime import date

from agentlib import Agent, ToolError, tool

PRICES = {"croissant": 2.35, "baguette": 1.85, "scone": 1.60}
QUESTION = "How much do 12 croissants cost?"
TODAY = date(2026, 10, 1)  # The date is part of the prompt, so recordings need a fixed one.


@tool
def price_of(item: str) -> str:
    """Look up the price of one item in the bakery."""
    name = item.strip().lower().removesuffix("s")
    if name not in PRICES:
        raise ToolError(f"The bakery does not sell {item}. It sells: {', '.join(PRICES)}.")
    return f"One {name} costs {PRICES[name]:.2f} pounds."


@tool
def total_cost(price: float, quantity: int) -> str:
    """Multiply the price of one item, from price_of, by the quantity."""
    return f"{quantity} at {price:.2f} pounds each cost {price * quantity:.2f} pounds in total."


@tool(needs_approval=True)
def place_order(item: str, quantity: int) -> str:
    """Order an item, only if the customer asks to buy it."""
    return f"Ordered {quantity} of {item}."  # It is pretend, so nothing is really ordered.


TOOLS = [price_of, total_cost, place_order]


def make_agent(model, today=date.today):
    return Agent(model, TOOLS, max_steps=4, clock=today)
