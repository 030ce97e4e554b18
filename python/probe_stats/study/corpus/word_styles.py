"""What a Word file's styles and lists add to its text: which runs are hidden, and the numbers."""

import re
from collections import defaultdict
from collections.abc import Iterator
from xml.etree.ElementTree import Element

_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}
_SIGNS = {
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "decimalEnclosedCircleChinese": "①②③④⑤⑥⑦⑧⑨⑩",
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    "lowerLetter": "abcdefghijklmnopqrstuvwxyz",
    "upperLetter": "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
}
_COUNTING = re.compile(r"(chinese|japanese|taiwanese)Counting(Thousand)?")


def setting(path: str, *elements: Element | None) -> str | None:
    """The value at a path under the first element that has it. A bare switch is "1"."""
    found = (element.find(path) for element in elements if element is not None)
    return next((element.get("val", "1") for element in found if element is not None), None)


def is_on(value: str | None) -> bool:
    return value not in (None, "0", "false", "off")


def _numeral(n: int, form: str) -> str | None:
    if form in ("decimal", "decimalZero", "none"):
        return {"decimal": str(n), "decimalZero": f"{n:02}", "none": ""}[form]
    if 0 < n <= len(signs := _SIGNS.get(form, "")):
        return signs[n - 1]
    if 0 < n < 100 and _COUNTING.fullmatch(form):
        digits = ["", *"一二三四五六七八九"]
        return (digits[n // 10].strip("一") + "十") * (n > 9) + digits[n % 10]
    if 0 < n < 4000 and form.endswith("Roman"):
        letters = ""
        for sign, worth in _ROMAN.items():
            letters, n = letters + sign * (n // worth), n % worth
        return letters.upper() if form == "upperRoman" else letters
    return None


class WordStyles:
    def __init__(self, styles: Element, numbering: Element, remarks: set[str]) -> None:
        self._styles = {style.get("styleId"): style for style in styles.iterfind("style")}
        self._lists = {num.get("numId"): num for num in numbering.iterfind("num")}
        self._kinds = {a.get("abstractNumId"): a for a in numbering.iterfind("abstractNum")}
        self._counts: defaultdict[str | None, dict[int, int]] = defaultdict(dict)
        self._begun: set[tuple[str | None, int]] = set()
        self._remarks = remarks

    def _inherited(self, name: str | None) -> Iterator[Element]:
        for _ in range(20):  # a style may be based on itself
            if name is None or (style := self._styles.get(name)) is None:
                return
            yield style
            name = setting("basedOn", style)

    def hides(self, run: Element | None, paragraph: Element | None) -> bool:
        if (own := setting("rPr/vanish", run)) is not None:
            return is_on(own)
        names = setting("rPr/rStyle", run), setting("pPr/pStyle", paragraph)
        by_run, by_paragraph = (is_on(setting("rPr/vanish", *self._inherited(n))) for n in names)
        return by_run != by_paragraph  # in styles it is a toggle (ECMA-376, 17.7.3)

    def label(self, paragraph: Element) -> str:
        """The number or bullet that Word shows before the next paragraph, which is this one."""
        sources = paragraph, *self._inherited(setting("pPr/pStyle", paragraph))
        if (name := setting("pPr/numPr/numId", *sources)) in (None, "0"):
            return ""
        depth = min(int(setting("pPr/numPr/ilvl", *sources) or 0), 8)
        if (num := self._lists.get(name)) is None:
            return ""
        kind = setting("abstractNumId", num)
        shared = self._kinds.get(kind, Element(""))
        changes = [num.find(f"lvlOverride[@ilvl='{n}']") for n in range(9)]
        levels = [
            (None if change is None else change.find("lvl"), shared.find(f"lvl[@ilvl='{n}']"))
            for n, change in enumerate(changes)
        ]
        # Lists of one kind count on, unless one of them starts anew.
        counts = self._counts[kind] = {n: c for n, c in self._counts[kind].items() if n <= depth}
        for n in range(depth + 1):
            restart = None if (name, n) in self._begun else setting("startOverride", changes[n])
            if restart or n not in counts:
                counts[n] = int(restart or setting("start", *levels[n]) or 0)
            elif n == depth:
                counts[n] += 1
            self._begun.add((name, n))

        def number(found: re.Match[str]) -> str:
            n = int(found[1]) - 1
            form = "decimal" if is_on(setting("isLgl", *levels[depth])) else None
            text = _numeral(counts.get(n, 1), form or setting(".//numFmt", *levels[n]) or "decimal")
            if text is None:
                self._remarks.add("numbering")
            return str(counts.get(n, 1)) if text is None else text

        if (pattern := setting("lvlText", *levels[depth])) is None:
            self._remarks.add("numbering")
            return ""
        label = re.sub("[\ue000-\uf8ff]", "•", re.sub("%([1-9])", number, pattern[:100]))
        return label if setting("suff", *levels[depth]) == "nothing" else f"{label} "
