"""The arguments of a public function, checked against its type hints.

pydantic does not fit: its lax mode takes "6" and "no", and its strict mode refuses numpy's numbers.
"""

import inspect
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import wraps
from numbers import Real
from types import UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from probe_stats.core.errors import InputError
from probe_stats.core.messages import Message, catalogue, joined

Target = TypeVar("Target", bound=Callable[..., Any])


def typed(target: Target) -> Target:
    """Make a wrongly typed argument of a function or dataclass an InputError that names it."""
    function = vars(target)["__init__"] if isinstance(target, type) else target

    @wraps(function)
    def checked(*args: Any, **kwargs: Any) -> Any:
        call = inspect.signature(function).bind(*args, **kwargs)
        hints = get_type_hints(target, include_extras=True)
        for name, value in call.arguments.items():
            try:
                call.arguments[name] = _as(hints[name], value) if name in hints else value
            except TypeError:
                given = repr(value) if len(repr(value)) <= 40 else type(value).__name__
                wanted = _described(hints[name])
                raise InputError("argument-wrong", name=name, wanted=wanted, given=given) from None
        return function(*call.args, **call.kwargs)

    if isinstance(target, type):
        target.__init__ = checked  # type: ignore[misc]
        return target
    return checked  # type: ignore[return-value]


def _as(hint: Any, value: Any) -> Any:
    """The value as the hinted type, or a TypeError. Any collection serves as a list or a tuple."""
    kind, parts = get_origin(hint) or hint, get_args(hint)
    if kind in (Union, UnionType):
        for part in parts:
            try:
                return _as(part, value)
            except TypeError:
                continue
    elif kind is Literal:
        if isinstance(value, str) and value in parts:
            return value
    elif kind is Annotated:  # Annotated[int, 2] is a whole number of 2 or more
        if (count := _as(int, value)) >= parts[1]:
            return count
    elif kind in (bool, int, float):
        number = value.item() if getattr(value, "ndim", None) == 0 else value  # numpy's scalars
        if kind is bool and isinstance(number, int) and number in (0, 1):
            return bool(number)
        if kind is float and type(number) is not bool and isinstance(number, Real):
            return number
        if kind is int and type(number) in (int, float) and number % 1 == 0:
            return int(number)
    elif kind in (Sequence, tuple):
        if isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping):
            items = [_as(parts[0], item) for item in value]
            if kind is Sequence or len(items) == len(parts):
                return items if kind is Sequence else tuple(items)
    elif isinstance(value, kind):
        return value
    elif kind.__name__ == "DataFrame":
        return _as_pandas(value)
    raise TypeError


def _as_pandas(value: Any) -> Any:
    """A frame of polars, Arrow or the like. Its own `to_pandas` would need pyarrow."""
    if value is None or isinstance(value, str | os.PathLike):
        raise TypeError
    import narwhals as nw
    import pandas as pd

    def column(series: Any) -> Any:
        cells = series.to_list()
        if isinstance(series.dtype, nw.Enum):
            return pd.Categorical(cells, series.dtype.categories)
        if series.dtype == nw.Categorical:
            return pd.Categorical(cells)
        # As floats, long ids beside a missing one would lose digits.
        return pd.array(cells) if series.dtype.is_integer() and None in cells else cells

    frame = nw.from_native(value)  # a TypeError for anything that is no frame
    frame = frame.collect() if isinstance(frame, nw.LazyFrame) else frame
    return pd.DataFrame({name: column(frame[name]) for name in frame.columns})


def _described(hint: Any) -> str:
    kind, parts = get_origin(hint) or hint, get_args(hint)
    if kind in (Union, UnionType):
        return joined([_described(part) for part in parts if part is not type(None)], "or")
    if kind is Literal:
        return joined(map(repr, parts), "or")
    if kind is Annotated:
        return Message("argument-at-least", least=parts[1])
    code = f"argument-type-{kind.__name__.lower()}"
    if kind is Sequence:
        return Message(f"argument-list-{parts[0].__name__}")
    return Message(code) if catalogue.has(code) else kind.__name__
