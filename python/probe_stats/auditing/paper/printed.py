"""The numbers that a paper prints, each with the values that would be printed so."""

import math
import os
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

import pandas as pd

from probe_stats.core.errors import InputError, quoted
from probe_stats.core.messages import Message
from probe_stats.core.tables import Column, Table, parse_number, read_table, table_from_rows
from probe_stats.core.tables.cells import is_missing, shows_decimal_comma
from probe_stats.core.tables.write import frame_rows

_NAMES = {
    "model": ("model", "fit", "模型"),
    "term": (
        "term",
        "predictor",
        "predictors",
        "effect",
        "fixed effect",
        "parameter",
        "项",
        "变量",
    ),
    "estimate": ("estimate", "estimates", "est", "est.", "b", "β", "beta", "coefficient", "估计值"),
    "se": ("se", "s.e.", "std. error", "std.error", "standard error", "标准误"),
    "df": ("df", "d.f.", "自由度"),
    "t": ("t", "z", "t value", "z value", "t-value", "z-value", "statistic", "t值", "z值"),
    "p_value": ("p", "p value", "p-value", "p.value", "Pr(>|t|)", "Pr(>|z|)", "p值"),
    "interval": ("interval", "ci", "95% ci", "ci95", "95% interval", "置信区间", "95%置信区间"),
    "ci_low": ("ci_low", "lower", "conf.low", "ci lower", "ll", "2.5%", "下限"),
    "ci_high": ("ci_high", "upper", "conf.high", "ci upper", "ul", "97.5%", "上限"),
}
_SIGNS = str.maketrans(dict.fromkeys("−–—‐", "-") | {"≤": "<", "≥": ">", "【": "[", "】": "]"})
_STARS = {"*": "<.05", "**": "<.01", "***": "<.001", "ns": ">.05", "n.s.": ">.05"}  # as R has them
_LABEL = re.compile(r"^(95% ?)?[a-zβ]+ ?(\((?P<df>[\d.,]+)\))? ?(=|(?=[<>\[]))")  # t(17) =
_FIGURE = re.compile(r"\W*\d*[.,]\d")  # with decimals, unlike a page or a count
_BRACKETS = re.compile(r"(?P<figure>.*?) ?[(\[](?P<inside>.*)[)\]]")
_BETWEEN = (";", ", ", "to|~|至", r"(?<=\d) ?-", ",", " ")  # an interval's ends, surest first


@dataclass(frozen=True)
class Printed:
    """Any value from `low` to `high` is printed as `text`, which has `places` decimals."""

    model: str
    term: str
    quantity: str
    text: str
    low: float
    high: float
    places: int


def read_printed(source: pd.DataFrame | str | os.PathLike[str]) -> list[Printed]:
    """As in a paper's table, a row without a model belongs to the one above it."""
    columns = {key: Column(names, required=key == "term") for key, names in _NAMES.items()}
    if isinstance(source, pd.DataFrame):
        rows = [source.columns, *frame_rows(source)]
        table = table_from_rows(Message("audit-frame"), rows, columns)
    else:
        table = read_table(Path(source), columns)
    for position, name in enumerate(table.header):  # R leaves the column of row numbers unnamed
        is_unread = name and position not in table.positions.values()
        if is_unread and any(map(_FIGURE.match, table.texts(position))):
            raise InputError("paper-other-column", name=table.name, column=quoted(name))
    if not (found := list(_numbers(table))):
        raise InputError("paper-no-numbers", name=table.name)
    return found


def _numbers(table: Table) -> Iterator[Printed]:
    texts = {key: table.texts(key) for key in _NAMES}
    models, terms = texts.pop("model"), texts.pop("term")
    plain = (
        re.sub(r"[^\d,.]", "", cell) for key in texts if key != "interval" for cell in texts[key]
    )
    decimal_comma, model = any(map(shows_decimal_comma, plain)), ""
    for index, term in enumerate(terms):
        model = models[index] or model
        for key, cells in texts.items():
            try:
                for quantity, text in _parts(key, cells[index]):
                    yield Printed(
                        model, term, quantity, text, *_span(quantity, text, decimal_comma)
                    )
            except ValueError:
                about = {"place": table.place(index), "column": table.header[table.positions[key]]}
                raise InputError("paper-bad-number", **about, cell=quoted(cells[index])) from None


def _parts(quantity: str, cell: str) -> Iterator[tuple[str, str]]:
    """The figures in one cell, such as "t(17) = 6.77", "10.5*** (1.5)" or "10.5 [7.2, 13.7]"."""
    text = unicodedata.normalize("NFKC", cell).casefold().translate(_SIGNS)
    text = _STARS.get(text, text) if quantity == "p_value" else text
    text = re.sub(r" ?[×x*·] ?10\^?(?=-)", "e", " ".join(text.split()))
    text = re.sub(r"[*∗†‡]|(?<=\d) \.$", "", text).strip()
    if label := _LABEL.match(text):
        text = text[label.end() :].strip()
        yield from [("df", label["df"])] if label["df"] else []
    both = _BRACKETS.fullmatch(text)
    figure, inside = (both["figure"], both["inside"].strip()) if both else (text, "")
    if is_missing(text.strip("-")):
        return
    if quantity == "interval":
        yield from _ends(inside or figure)
    elif quantity == "estimate" and figure and inside:
        yield quantity, figure
        yield from [("se", inside)] if re.fullmatch(r"\d*[.,]?\d+", inside) else _ends(inside)
    else:
        # Brackets around an estimate or a t could stand for a minus.
        yield quantity, text if figure or quantity in ("estimate", "t") else inside


def _ends(text: str) -> Iterator[tuple[str, str]]:
    for between in _BETWEEN:
        if len(ends := re.split(between, text)) == 2:
            return zip(("ci_low", "ci_high"), map(str.strip, ends), strict=True)
    raise ValueError(text)


def _span(quantity: str, text: str, decimal_comma: bool) -> tuple[float, float, int]:
    digits = text.lstrip("<>= ").replace(" ", "")
    digits = re.sub(r"^(-?),", r"\g<1>0,", digits)
    if (value := parse_number(digits, decimal_comma)) is None:
        raise ValueError(text)
    spelt = digits.replace(",", "" if "." in digits or digits.count(",") > 1 else ".")
    if not re.fullmatch(r"[\d.e+-]+", spelt):
        raise ValueError(text)
    places = -int(Decimal(spelt).as_tuple().exponent)
    if quantity == "p_value" and value in (0, 1):  # a spreadsheet has dropped the zeros of .000
        places = max(places, 2)
    half = 10.0**-places / 2
    bounds = {"<": (-math.inf, value), ">": (value, math.inf)}
    return *bounds.get(text[0], (value - half, value + half)), places
