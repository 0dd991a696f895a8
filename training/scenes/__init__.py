"""A scene fills an invented world with tools, and with plans that use them."""

from training.scenes import lookups

SCENES = {"chains": lookups.chains, "lists": lookups.lists, "typed": lookups.typed}
