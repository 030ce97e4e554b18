"""Which row of a table is its header, and where the columns that are sought stand in it."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice, zip_longest

from probe_stats.core.errors import InputError, listed, quoted
from probe_stats.core.messages import Message, joined
from probe_stats.core.tables.cells import Grid, fold, number_in, trim

MAX_COLUMNS = 1_000
_HEADER_WITHIN = 30  # rows
_LONGEST_NAME = 200
_R_WORDS = ("if", "else", "repeat", "while", "function", "for", "in", "next", "break", "NA")


@dataclass(frozen=True)
class Column:
    """A column to look for, under any of `names` (best first), whatever its case or spacing.

    `given` is the user's own name for it, which replaces `names` and makes it required.
    `flag` is the option that the message for a missing column points to.
    """

    names: tuple[str, ...]
    required: bool = True
    given: str | None = None
    flag: str | None = None

    @property
    def sought(self) -> tuple[str, ...]:
        return self.names if self.given is None else (self.given,)

    @property
    def needed(self) -> bool:
        return self.required or self.given is not None


def find_header(rows: Grid, columns: Mapping[str, Column], passed: list[list[str]]) -> list[str]:
    """The first row with every needed column, or []. The rows above it are added to `passed`."""
    for _, cells in islice(rows, _HEADER_WITHIN):
        if not absent(cells, columns):
            return list(map(trim, cells))
        passed.append(cells)
    return []


def absent(header: list[str], columns: Mapping[str, Column]) -> list[str]:
    """The keys of the needed columns that the header lacks."""
    present = _places(header).keys()
    return [k for k, c in columns.items() if c.needed and present.isdisjoint(map(fold, c.sought))]


def positions_in(name: str, header: list[str], columns: Mapping[str, Column]) -> dict[str, int]:
    places = _places(header)
    positions: dict[str, int] = {}
    # Columns that the user named are placed first, so that a usual name cannot claim them.
    for key, column in sorted(columns.items(), key=lambda item: item[1].given is None):
        for sought in column.sought:
            matches = [i for i in places.get(fold(sought), ()) if i not in positions.values()]
            if column.given in header:
                matches = [i for i in matches if header[i] == sought]
            if len(matches) > 1:
                raise InputError("table-column-twice", name=name, column=quoted(sought))
            if matches:
                positions[key] = matches[0]
                break
        if column.needed and key not in positions:
            raise InputError("table-column-reused", name=name, column=quoted(column.sought[0]))
    return positions


def no_header(name: str, rows: list[list[str]], columns: Mapping[str, Column]) -> InputError:
    """Names a column that is missing from the row that is most like a header."""
    if not rows:
        return InputError("table-none", name=name)

    def distance(row: list[str]) -> tuple[int, int]:
        return len(absent(row, columns)), -sum(number_in(c) is None for c in row if c)

    cells = min(rows, key=distance)
    column = columns[key := absent(cells, columns)[0]]
    about = {"name": name, "columns": listed(filter(None, cells))}
    if column.given is None:
        fault = Message("table-no-column", **about, what=Message("table-noun", key=key))
    else:
        fault = Message("table-no-named-column", **about, column=quoted(column.given))
    advice = ""
    if isinstance(column.flag, Message):
        advice = Message("table-name-column-with", flag=column.flag)
    elif column.flag:
        advice = Message("table-name-column", option=column.flag.removeprefix("--"))
    return InputError(joined([fault, advice], "line"))


def _places(header: list[str]) -> dict[str, list[int]]:
    """By folded name, and by the name that R's read.csv() gives: X2nd.try, repeat. or score.1."""
    own, in_r, seen = defaultdict(list), defaultdict(list), Counter[str]()
    for position, cell in enumerate(header[:MAX_COLUMNS]):
        if len(cell) < _LONGEST_NAME:
            start = "" if re.match(r"[^\W\d_]|\.(?!\d)|$", trim(cell)) else "X"
            own[fold(cell)].append(position)
            name = start + re.sub(r"[^\w.]", ".", trim(cell)) + "." * (trim(cell) in _R_WORDS)
            in_r[fold(f"{name}.{seen[name]}" if name and seen[name] else name)].append(position)
            seen[name] += 1
    return {**in_r, **own}


def stacked(rows: Grid, columns: Mapping[str, Column]) -> Grid:
    """The filled rows. A header of several rows becomes one, with each column's lowest name."""
    needed = {fold(name) for column in columns.values() if column.needed for name in column.sought}
    rows = (row for row in rows if any(map(trim, row[1])))
    if (held := next(rows, None)) is None:
        return
    try:
        for number, cells in islice(rows, _HEADER_WITHIN):
            pairs = list(zip_longest(map(trim, held[1]), map(trim, cells), fillvalue=""))
            if _continues(pairs, needed):
                cells = [low or high for high, low in pairs]
            else:
                yield held
            held = number, cells
    except InputError:  # a fault of the next row must not hide this one
        yield held
        raise
    yield held
    yield from rows


def _continues(pairs: list[tuple[str, str]], needed: set[str]) -> bool:
    """The first name and a needed one span both rows, and another spans several columns."""
    first = next(index for index, (high, _) in enumerate(pairs) if high)
    tall = {n: fold(high) for n, (high, low) in enumerate(pairs) if high and low in ("", high)}
    return (
        first in tall
        and not needed.isdisjoint(tall.values())
        and any(low and not high for high, low in pairs[first:])
        and all(number_in(low) is None for _, low in pairs)
    )
