"""A made-up kitchen shop. No model can know its figures, so it has to use the tools."""

from typing import NamedTuple

from agentlib.errors import ToolError
from agentlib.tools import tool


class Item(NamedTuple):
    price: float
    stock: int
    supplier: str


ITEMS = {
    "kettle": Item(34.75, 58, "Brightwell"),
    "toaster": Item(27.49, 143, "Norcott"),
    "blender": Item(62.15, 19, "Halden"),
    "teapot": Item(18.65, 76, "Pemberly"),
    "whisk": Item(6.35, 231, "Norcott"),
    "colander": Item(11.85, 87, "Halden"),
    "wok": Item(41.25, 36, "Brightwell"),
    "ladle": Item(8.95, 164, "Pemberly"),
}
ORDERS = {5102: "blender", 5117: "teapot", 5123: "wok", 5148: "whisk", 5160: "toaster"}
DELIVERY_DAYS = {"brightwell": 13, "norcott": 21, "halden": 16, "pemberly": 29}


def _find(item: str) -> Item:
    name = item.strip().lower().removesuffix("s")
    if name not in ITEMS:
        raise ToolError(f"The shop has no item called {item}.")
    return ITEMS[name]


@tool
def get_price(item: str) -> str:
    """Get the price of an item in the shop."""
    return f"{_find(item).price} pounds"


@tool
def get_stock(item: str) -> str:
    """Get how many of an item are in stock."""
    return f"{_find(item).stock} in stock"


@tool
def get_supplier(item: str) -> str:
    """Get the name of the supplier of an item."""
    return _find(item).supplier


@tool
def get_delivery_days(supplier: str) -> str:
    """Get how many days a supplier takes to deliver."""
    days = DELIVERY_DAYS.get(supplier.strip().lower())
    if days is None:
        raise ToolError(f"The shop has no supplier called {supplier}.")
    return f"{days} days"


@tool
def get_ordered_item(order_number: int) -> str:
    """Get the name of the item in an order."""
    if order_number not in ORDERS:
        raise ToolError(f"There is no order {order_number}.")
    return ORDERS[order_number]


@tool
def multiply(a: float, b: float) -> float:
    """Multiply two numbers."""
    return round(a * b, 6)


SHOP_TOOLS = (get_price, get_stock, get_supplier, get_delivery_days, get_ordered_item, multiply)
