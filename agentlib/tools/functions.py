"""Reads the name, docstring and parameters of a function, a method or any other callable."""

import functools
import inspect
import typing
from collections.abc import Callable
from typing import Any

import docstring_parser

from agentlib.errors import UsageError

Function = Callable[..., Any]


def inner(fn: Function) -> Function:
    """The function inside a `functools.partial`."""
    return inner(fn.func) if isinstance(fn, functools.partial) else fn


def name_of(fn: Function) -> str:
    if not hasattr(fn, "__name__"):
        fn = inner(fn)
    return getattr(fn, "__name__", type(fn).__name__)


def docs_of(fn: Function) -> tuple[str, dict[str, str]]:
    """The description, and the note on each parameter."""
    fn = inner(fn)
    text = inspect.getdoc(fn) or ""
    if not hasattr(fn, "__name__"):  # A callable object.
        text = type(fn).__call__.__doc__ or text
    doc = docstring_parser.parse(inspect.cleandoc(text))
    notes = {p.arg_name: " ".join((p.description or "").split()) for p in doc.params}
    return " ".join((doc.description or "").split()), notes


def needs_approval(fn: Function) -> bool:
    """Whether this wraps a tool that needs approval. Wrapping must not lose that."""
    return getattr(inner(fn), "needs_approval", False) is True


def is_unbound(fn: Function) -> bool:
    """Whether this is a method as its class's body defines it, still waiting for its `self`."""
    if not inspect.isfunction(inspect.unwrap(fn)) or inspect.ismethod(fn):
        return False
    owner = getattr(fn, "__qualname__", "").rpartition(".")[0]
    if not owner or owner.endswith("<locals>"):
        return False
    return list(inspect.signature(fn).parameters)[:1] in (["self"], ["cls"])


def parameters_of(fn: Function, name: str) -> list[inspect.Parameter]:
    """The parameters that a model fills in, each with its type."""
    try:
        every = list(inspect.signature(fn).parameters.values())
    except ValueError:
        raise UsageError(f"{name} has no signature. Wrap it in a function with types.") from None
    fixed = getattr(fn, "keywords", {})  # What a partial has settled is not the model's to change.
    if is_unbound(fn):
        every = every[1:]
    every = [p for p in every if p.name not in fixed]
    named = [p for p in every if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    if every and not named:
        raise UsageError(f"A model passes each argument by name, so {every[0]} cannot be one.")
    return [p.replace(annotation=_hint(p, fn, name)) for p in named]


def call(fn: Function, /, **arguments: Any) -> Any:
    """Call a function that has parameters which can only be given by position."""
    parameters = inspect.signature(fn).parameters.values()
    first = [arguments.pop(p.name) for p in parameters if p.kind is p.POSITIONAL_ONLY]
    return fn(*first, **arguments)


def _hint(p: inspect.Parameter, fn: Function, name: str) -> Any:
    if p.annotation is p.empty:
        if type(p.default) in (str, int, float, bool):
            return type(p.default)
        raise UsageError(f"Give {p.name} a type in {name}, such as `{p.name}: str`.")
    # Only this hint is looked up. Another, such as the result's, may exist only for a type checker.
    holder = type("Hints", (), {"__annotations__": {p.name: p.annotation}})
    fn = inspect.unwrap(inner(fn))
    scope = getattr(fn, "__globals__", None) or getattr(inspect.getmodule(fn), "__dict__", {})
    try:
        return typing.get_type_hints(holder, scope, {}, include_extras=True)[p.name]
    except NameError as error:
        raise UsageError(f"The type of {p.name} in {name} cannot be found: {error}.") from None
