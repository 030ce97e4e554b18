"""Agreement for the terminal."""

import pandas as pd

from probe_stats.core.errors import listed
from probe_stats.core.messages import Message
from probe_stats.core.output.text import (
    headings,
    interval,
    number,
    paragraph,
    term,
    terminal_table,
)
from probe_stats.effects.agreement.measures import Agreement, GateDecision


def agreement_text(
    found: Agreement, human_qwk: float | None, gate: GateDecision | None, check: str, by: list[str]
) -> str:
    rows = [
        [number(found.qwk, 3), interval(found.ci_low, found.ci_high, 3)],
        [number(found.correlation, 3), ""],
        [number(found.smd, 3, sign=True), ""],
        [number(found.exact_agreement, 3), ""],
    ]
    if human_qwk is not None:
        rows += [[number(found.prmse, 3), ""], [number(human_qwk, 3), ""]]
    labelled = zip(headings("agreement-rows"), rows, strict=False)
    header = headings("agreement-header", n=f"{found.n_essays:,}")
    lines = [Message("rcheck-line", check=term(check))]
    if gate:
        code = "agreement-passed" if gate.passed else "agreement-failed"
        lines.append(Message(code, reason=gate.reason))
    table = terminal_table(header, [[label, *cells] for label, cells in labelled])
    table = "\n".join([table, *_within(found.n_tasks, by)])
    return "\n\n".join([table, *map(paragraph, lines)])


def _within(tasks: int, columns: list[str]) -> list[str]:
    within = Message("agreement-within", n=tasks, columns=listed(columns))
    return [paragraph(within)] if tasks > 1 else []


def machines_text(
    machines: pd.DataFrame,
    differences: pd.DataFrame,
    human_qwk: float | None,
    check: str,
    by: list[str],
) -> str:
    header = headings("agreement-header-machines", n=f"{machines['n_essays'][0]:,}")
    header = header[:-1] if human_qwk is None else header
    rows = [
        [
            *(row.machine, number(row.qwk, 3), interval(row.ci_low, row.ci_high, 3)),
            *(number(row.correlation, 3), number(row.smd, 3, sign=True)),
            *(number(row.exact_agreement, 3), number(row.prmse, 3)),
        ][: len(header)]
        for row in machines.itertuples()
    ]
    pairs = [
        [
            f"{row.machine} − {row.other}",
            *(number(row.estimate, 3, sign=True), interval(row.ci_low, row.ci_high, 3)),
        ]
        for row in differences.itertuples()
    ]
    key = [paragraph(Message("agreement-key")), *_within(machines["n_tasks"][0], by)]
    if human_qwk is not None:
        key.append(paragraph(Message("agreement-humans", qwk=number(human_qwk, 3))))
    parts = [
        "\n".join([terminal_table(header, rows), *key]),
        terminal_table(headings("agreement-header-differences"), pairs),
        paragraph(Message("rcheck-line", check=term(check))),
    ]
    return "\n\n".join(parts)
