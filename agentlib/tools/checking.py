"""Checks a model's arguments, against a function's type hints."""

import inspect
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, PydanticUserError, ValidationError, create_model

from agentlib.errors import UsageError
from agentlib.tools.conversion import convert_all
from agentlib.tools.schemas import complaints, json_schema

CONFIG = ConfigDict(extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False)
Arguments = dict[str, Any]


class HintChecker:
    """The schema comes from a function's parameters, and pydantic does the checking."""

    def __init__(self, name: str, parameters: list[inspect.Parameter], notes: dict[str, str]):
        self.whole = ""  # The one parameter, if it is a pydantic model that takes every argument.
        only: Any = parameters[0].annotation if len(parameters) == 1 else None
        try:
            if BaseModel in getattr(only, "__mro__", ()):
                self.form, self.whole = only, parameters[0].name
            else:
                fields = {f"arg_{p.name}": _field(p, notes.get(p.name)) for p in parameters}
                self.form = create_model("Arguments", __config__=CONFIG, **fields)
            self.schema = json_schema(self.form)
        except PydanticUserError:
            raise UsageError(
                f"A parameter of {name} has a type that a model cannot write. Use str, int, "
                "float, bool, date, Literal, a list or dict of those, or a pydantic model."
            ) from None

    def __call__(self, args: Arguments) -> tuple[Arguments, list[str]]:
        """The function's keyword arguments, and each thing that is wrong with them."""
        known = self.schema["properties"]
        unknown = [f"there is no argument {name}" for name in args if name not in known]
        args, misread = convert_all({k: v for k, v in args.items() if k in known}, self.schema)
        problems = unknown + misread
        try:
            form = self.form.model_validate(args)
        except ValidationError as error:
            return {}, problems + complaints(error, self.schema)
        except Exception as error:  # A validator in the tool's own pydantic model broke.
            return {}, [*problems, str(error)]
        if self.whole:
            return {self.whole: form}, problems
        return {key.removeprefix("arg_"): value for key, value in form}, problems


def _field(p: inspect.Parameter, note: str | None) -> Any:
    # The alias frees names that pydantic keeps for itself, such as `json` and `schema`.
    label = Field(alias=p.name, description=note) if note else Field(alias=p.name)
    return Annotated[p.annotation, label], ... if p.default is p.empty else p.default
