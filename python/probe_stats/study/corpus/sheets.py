"""Sheets of human scores. A row belongs to the essay that it names, never to a position."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from probe_stats.core.diff import likeness
from probe_stats.core.errors import InputError, listed, quoted
from probe_stats.core.messages import Message
from probe_stats.core.tables import Column, Table, fold, read_table
from probe_stats.core.tables.cells import number_in
from probe_stats.core.tables.grids import grids
from probe_stats.core.tables.summaries import names_summary
from probe_stats.study.corpus.entries import (
    ID_NAMES,
    TEXT_NAMES,
    Columns,
    Entry,
    about_essay,
    entries_of,
)

Names = Mapping[str, str]  # an essay's id, by each folded name that a sheet may give it
_ALIKE = 0.6  # of two titles' letters, so that a slip in typing does not count


def read_sheet(path: Path, columns: Columns, sheet: str | None, names: Names) -> list[Table]:
    """Each worksheet that has ids and scores, since a workbook may hold one for each class."""
    wanted = {"id": Column(ID_NAMES, True, columns.get("essay"), "--essay"), **about_essay(columns)}
    wanted["human score"] = replace(wanted["human score"], required=True)
    wanted["text"] = Column(TEXT_NAMES, False)
    try:
        return [read_table(path, wanted, sheet=sheet)]
    except InputError as error:
        tables = []
        for title, _ in grids(path) if error.code == "table-several-sheets" else ():
            with suppress(InputError):
                table = read_table(path, wanted, sheet=title)
                tables.append(replace(table, name=f"{path.name} ({title})"))
        if tables := tables or _headerless(path, wanted, sheet, names):
            return tables
        raise


def _headerless(
    path: Path, wanted: dict[str, Column], sheet: str | None, names: Names
) -> list[Table]:
    """A sheet that starts with an essay's name has no header: id, an optional title, score."""
    for header in (("id", "title", "score"), ("id", "score")):
        with suppress(InputError):
            table = read_table(path, wanted, sheet=sheet, header=header)
            # Two numbers in a row could be two raters' scores, or a decimal comma.
            ambiguous = table.has("title") and None not in map(number_in, table.texts("title"))
            if fold(table.texts("id")[0]) in names and not ambiguous:
                return [table]
    return []


def rows_by_essay(
    tables: Sequence[Table], columns: Columns, names: Names, strays: bool = False
) -> dict[str, Entry]:
    """Sheets may overlap where they agree. With `strays`, some rows may name no essay."""
    found: dict[str, Entry] = {}
    for table in tables:
        rows = entries_of(table, columns)
        own = [row for row in rows if fold(row.essay) in names]
        unknown = [r.essay for r in rows if not (fold(r.essay) in names or names_summary(r.essay))]
        if unknown and not (strays and own):
            raise InputError("essays-no-file", name=table.name, ids=listed(unknown, 6))
        counts = Counter(names[fold(row.essay)] for row in own)
        if twice := [name for name, count in counts.items() if count > 1]:
            raise InputError("essays-several-rows", name=table.name, ids=listed(twice, 6))
        for row in own:
            first = found.setdefault(name := names[fold(row.essay)], row)
            if first.human_score is None:
                found[name] = row
            elif row.human_score not in (None, first.human_score):
                places = {"place": row.place, "first": first.place}
                raise InputError("essays-two-scores", **places, id=quoted(name))
    return found


def with_scores(entries: list[Entry], rows: Mapping[str, Entry], notes: list[str]) -> list[Entry]:
    """A row that has another title than its essay gives no score."""
    if strangers := _strangers(rows, entries):
        notes.append(Message("essays-titles-differ", n=len(strangers), ids=listed(strangers, 5)))
    scored = []
    for entry in entries:
        if row := rows.get(entry.essay):
            score = None if entry.essay in strangers else row.human_score
            entry = replace(entry, human_score=score, scale=row.scale, score_place=row.place)
            entry = replace(entry, task=row.task or entry.task, group=row.group or entry.group)
        scored.append(entry)
    return scored


def _strangers(rows: Mapping[str, Entry], entries: list[Entry]) -> list[str]:
    """The essays whose row has another essay's title. A sheet with shifted rows is refused."""
    owners = {letters(entry.title): entry.essay for entry in entries}
    in_files = Counter(letters(entry.title) for entry in entries)
    in_sheet = Counter(letters(row.title) for row in rows.values() if row.title)
    differing = []
    for entry in entries:
        row = rows.get(entry.essay)
        if not row or not (title := letters(row.title)):
            continue
        own, top = letters(entry.title), entry.text.split("\n", 2)[:2]
        if title == own or title in map(letters, top):  # a name may stand above the title
            continue
        if in_files[title] >= in_sheet[title]:  # more rows than files make it the set topic
            about = {"title": quoted(row.title), "id": quoted(entry.essay)}
            raise InputError("essays-shifted", place=row.place, **about, of=quoted(owners[title]))
        is_alike = own in title or title in own or likeness(own, title) > _ALIKE
        differing += [entry.essay] * (in_sheet[title] <= 2 and not is_alike)
    if len(differing) > max(2, in_sheet.total() / 2):
        raise InputError("essays-other-titles", ids=listed(differing, 5))
    return differing


def letters(title: str) -> str:
    return re.sub(r"\W", "", fold(title)) or title
