"""A scene fills an invented world with tools, and with plans that use them."""

from collections.abc import Callable

from training.plans import Scene
from training.scenes import actions, arguments, databases, documents, files, lookups
from training.scenes.world import World

# With each scene, how many packs it gets in a round of all of them.
SCENES: dict[str, tuple[Callable[[World], Scene], int]] = {
    "chains": (lookups.chains, 4),
    "lists": (lookups.lists, 2),
    "typed": (lookups.typed, 1),
    "optional": (arguments.optional, 1),
    "nested": (arguments.nested, 1),
    "database": (databases.database, 3),
    "documents": (documents.documents, 2),
    "repairs": (files.repairs, 2),
    "notes": (files.notes, 2),
    "messages": (actions.messages, 2),
    "reservations": (actions.reservations, 2),
}
