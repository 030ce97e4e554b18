"""Sheets of human scores. A row belongs to the essay that it names, never to a position."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from probe_stats.core.diff import likeness
from probe_stats.core.errors import InputError, listed, quoted
from probe_stats.core.messages import Message
from probe_stats.core.tables import Table, fold
from probe_stats.core.tables.summaries import names_summary
from probe_stats.study.corpus.entries import Entry, rows_of

_ALIKE = 0.6  # of two titles' letters, so that a slip in typing does not count


def rows_by_essay(
    tables: Sequence[Table], names: Mapping[str, str], strays: bool
) -> dict[str, Entry]:
    """`names` gives an essay's id by each folded name that a sheet may use for it.

    Sheets may overlap where they agree. With `strays`, some scores may belong to no essay.
    """
    found: dict[str, Entry] = {}
    for table in tables:
        rows = rows_of(table)
        if not (own := [row for row in rows if fold(row.essay) in names]):
            about = {"ids": listed((row.essay for row in rows), 3), "columns": listed(table.header)}
            raise InputError("essays-sheet-alone", name=table.name, **about)
        # A pupil who was absent has a row, and neither a file nor a score.
        scored = (row.essay for row in rows if row.human_score is not None)
        unknown = [name for name in scored if not (fold(name) in names or names_summary(name))]
        if unknown and not strays:
            raise InputError("essays-no-file", name=table.name, ids=listed(unknown, 6))
        counts = Counter(names[fold(row.essay)] for row in own)
        if twice := [name for name, count in counts.items() if count > 1]:
            raise InputError("essays-several-rows", name=table.name, ids=listed(twice, 6))
        for row in own:
            name = names[fold(row.essay)]
            found[name] = _agreed(found.get(name, row), row)
    return found


def _agreed(first: Entry, row: Entry) -> Entry:
    """The one that has the essay's score."""
    if first.human_score is None:
        return row
    if row.human_score not in (None, first.human_score):
        places = {"place": row.place, "first": first.place}
        raise InputError("essays-two-scores", **places, id=quoted(first.essay))
    return first


def with_scores(entries: list[Entry], rows: Mapping[str, Entry], notes: list[str]) -> list[Entry]:
    """A row that has another title than its essay gives no score."""
    if strangers := _strangers(rows, entries):
        notes.append(Message("essays-titles-differ", n=len(strangers), ids=listed(strangers, 5)))
    scored = []
    for entry in entries:
        if row := rows.get(entry.essay):
            own = entry if entry.essay in strangers else _agreed(row, entry)
            entry = replace(entry, human_score=own.human_score, scale=own.scale)
            entry = replace(entry, task=row.task or entry.task, group=row.group or entry.group)
            entry = replace(entry, score_place=own.place)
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
