"""What Python and R say to each other: a line of JSON each way. R/bridge.R is the other end.

| Python sends                        | R gets       | R returns              | Python gets   |
|-------------------------------------|--------------|------------------------|---------------|
| a mapping or a DataFrame            | a named list | a named list           | a dict        |
| a scalar, or a sequence of scalars  | a vector     | a vector of length 1   | a scalar      |
| any number                          | a double     | any other, or I(x)     | a list        |
| None                                | NULL         | a data frame           | dict of lists |
| NaN, or None in a sequence          | NA           | NULL, NA or NaN        | None          |

Doubles travel as their bytes, since JSON has no infinity and decimal digits can lose a bit.
"""

import json
import math
from array import array
from base64 import b64decode, b64encode
from collections.abc import Mapping
from pathlib import Path
from typing import Any

_ONE, _MANY = "<double>", "<doubles>"


def request(function: str, arguments: Mapping[str, Any]) -> bytes:
    call = {"name": function, "arguments": _packed(arguments)}
    return json.dumps(call).encode("ascii") + b"\n"


def reply(line: bytes) -> dict[str, Any]:
    """Either {"value": ...} or {"error": R's message}."""
    return json.loads(line.decode("utf-8", "replace"), object_hook=_unpacked)


def _packed(value: Any) -> Any:
    if (
        getattr(value, "ndim", None) == 1
        and value.dtype.kind in "iuf"
        and hasattr(value, "tobytes")
    ):
        return {_MANY: b64encode(value.astype(float).tobytes()).decode()}  # a NumPy array, at once
    value = _plain(value)
    if isinstance(value, Mapping) or hasattr(value, "columns"):
        return {key: _packed(item) for key, item in value.items()}
    is_sequence = isinstance(value, list | tuple)
    items = list(map(_plain, value)) if is_sequence else [value]
    if value is not None and all(item is None or _is_number(item) for item in items):
        doubles = array("d", [math.nan if item is None else item for item in items])
        return {_MANY: b64encode(doubles).decode()}
    if all(item is None or isinstance(item, str | int | float) for item in items):
        # pandas marks a missing label with NaN.
        cells = [None if isinstance(item, float) and math.isnan(item) else item for item in items]
        return cells if is_sequence else value
    if not is_sequence:
        raise TypeError(f"R cannot be sent a {type(value).__name__}")
    return list(map(_packed, items))


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):
        return value.tolist()
    return str(value) if isinstance(value, Path) else value


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _unpacked(fields: dict[str, Any]) -> Any:
    if (text := fields.get(_ONE, fields.get(_MANY))) is None:
        return fields
    doubles = [None if math.isnan(x) else x for x in array("d", b64decode(text))]
    return doubles[0] if _ONE in fields else doubles
