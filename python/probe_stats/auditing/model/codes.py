"""Variables on their way to R and back. R is given ASCII codes, never users' text."""

import re
from typing import Any

import numpy as np

from probe_stats.auditing.model.syntax import Node, source
from probe_stats.auditing.model.variables import Factor, Numeric, Variable

CODE = re.compile(r"V\d+_")


class Codes:
    """A code for each variable and each label. Whatever R makes of them can be `decoded`."""

    def __init__(self) -> None:
        self._codes: dict[Node | str, str] = {}
        self._texts: dict[str, str] = {}

    def __call__(self, item: Node | str) -> str:
        code = self._codes.setdefault(item, f"V{len(self._codes)}_")
        self._texts[code] = item if isinstance(item, str) else source(item)
        return code

    def decoded(self, text: str) -> str:
        return CODE.sub(lambda code: self._texts.get(code[0], code[0]), text)

    def column(self, value: Variable) -> dict[str, Any]:
        """As R's `audit_column` reads it."""
        if isinstance(value, Numeric):
            return {"values": value.values.ravel("F"), "suffixes": list(map(self, value.suffixes))}
        return {
            "codes": value.codes,
            "levels": list(map(self, value.levels)),
            "ordered": value.ordered,
            "slope_contrasts": value.slope_contrasts and self.column(value.slope_contrasts),
        }

    def variable(self, column: dict[str, Any]) -> Variable:
        """As R's `audit_variable` writes it."""
        if "levels" not in column:
            return self._numeric(column)
        fixed, slopes = (column[k] and self._numeric(column[k]) for k in ("contrasts", "slopes"))
        codes = np.array([-1 if code is None else code for code in column["codes"]])
        levels = tuple(map(self.decoded, column["levels"]))
        return Factor(codes, levels, column["ordered"], fixed, slopes, column["logical"])

    def _numeric(self, column: dict[str, Any]) -> Numeric:
        values, names = np.array(column["values"], float), column["suffixes"]
        shaped = values if names == [""] else values.reshape(len(names), -1).T
        return Numeric(shaped, tuple(map(self.decoded, names)))
