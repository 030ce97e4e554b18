"""The arguments of a public function, checked against its type hints by pydantic.

Its lax mode would take "6" and "no". Its strict mode is offered each plain form of a value instead.
"""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, wraps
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
        for name in filter(hints.__contains__, call.arguments):
            call.arguments[name] = _as(hints[name], name, call.arguments[name])
        return function(*call.args, **call.kwargs)

    if isinstance(target, type):
        target.__init__ = checked  # type: ignore[misc]
        return target
    return checked  # type: ignore[return-value]


def _as(hint: Any, name: str, value: Any) -> Any:
    for form in _forms(value):
        with suppress(ValueError):
            _validator(hint)(form)
            return form
    given = repr(value) if len(repr(value)) <= 40 else type(value).__name__
    raise InputError("argument-wrong", name=name, wanted=_described(hint), given=given)


@cache
def _validator(hint: Any) -> Callable[[Any], None]:
    from pydantic import validate_call

    def take(value: hint) -> None: ...

    return validate_call(config={"strict": True, "arbitrary_types_allowed": True})(take)


def _forms(value: Any) -> Iterator[Any]:
    """numpy's numbers are Python's, 10.0 is also 10, and any collection is a list or a tuple."""
    value = _unboxed(value)
    if hasattr(type(value), "columns"):
        yield value
        with suppress(TypeError):
            yield _as_pandas(value)
    elif isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping):
        yield (items := list(map(_unboxed, value)))
        yield tuple(items)
        yield list(map(_whole, items))
    else:
        yield from (value, _whole(value))
        if type(value) is int and value in (0, 1):
            yield bool(value)


def _unboxed(value: Any) -> Any:
    return value.item() if getattr(value, "ndim", None) == 0 else value


def _whole(value: Any) -> Any:
    return int(value) if type(value) is float and value.is_integer() else value


def _as_pandas(value: Any) -> Any:
    """A frame of polars, Arrow or the like. Its own `to_pandas` would need pyarrow."""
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
    if kind is Annotated:  # such as pydantic's PositiveInt
        return Message("argument-at-least", least=parts[1].gt + 1)
    code = f"argument-type-{kind.__name__.lower()}"
    if kind is Sequence:
        return Message(f"argument-list-{parts[0].__name__}")
    return Message(code) if catalogue.has(code) else kind.__name__
