import inspect


def describe(fn):
    """Return one line that describes a function to a model."""
    parameters = inspect.signature(fn).parameters
    docstring = inspect.getdoc(fn)
    return f"{fn.__name__}({', '.join(parameters)}): {docstring.splitlines()[0]}"
