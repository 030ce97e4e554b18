"""Agreement for the terminal."""

from probe_stats.report.text import interval, number, paragraph, terminal_table
from probe_stats.stats.agreement import Agreement, GateDecision


def agreement_text(
    found: Agreement, human_qwk: float | None, gate: GateDecision | None, check: str
) -> str:
    rows = [
        ["QWK", number(found.qwk, 3), interval(found.ci_low, found.ci_high, 3)],
        ["Correlation", number(found.correlation, 3), ""],
        ["Machine − human, in human SD", number(found.smd, 3, sign=True), ""],
        ["Share of equal scores", number(found.exact_agreement, 3), ""],
    ]
    if human_qwk is not None:
        rows.append(["PRMSE", number(found.prmse, 3), ""])
        rows.append(["QWK of the two humans", number(human_qwk, 3), ""])
    parts = [
        terminal_table([f"Agreement on {found.n_essays:,} essays", "value", "95% CI"], rows),
        f"R and Python: {check}",
    ]
    if gate:
        parts.append(paragraph(f"Gate {'passed' if gate.passed else 'NOT passed'}. {gate.reason}"))
    return "\n\n".join(parts)
