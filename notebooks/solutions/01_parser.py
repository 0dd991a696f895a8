def my_parser(text, names):
    """Read a reply. `names` is a list of the names of the tools."""
    for line in text.splitlines():
        if line.startswith("FINAL ANSWER:"):
            return "final", line.removeprefix("FINAL ANSWER:").strip()
        if line.startswith("ACTION:"):
            name, _, rest = line.removeprefix("ACTION:").strip().partition("[")
            if name not in names:
                raise ValueError(f"There is no tool called {name}.")
            return name, rest.removesuffix("]")
    raise ValueError("The reply has no action and no answer.")
