"""What `analyze`, `run` and `demo` print about a study's findings."""

from typing import TYPE_CHECKING

from probe_stats.cli._options import language_option as language_option
from probe_stats.cli._show import show
from probe_stats.core.outcome import Outcome

if TYPE_CHECKING:
    from probe_stats.study.report.findings import Findings
    from probe_stats.study.results.analyze import Analysed


def print_findings(analysed: "Analysed") -> None:
    from probe_stats.study.results.summary import in_full

    whole = in_full(analysed.findings, analysed.report)
    show(Outcome(whole.said, files=whole.files))


def print_summary(analysed: "Analysed") -> None:
    from probe_stats.study.results.summary import in_brief

    show(in_brief(analysed.findings, analysed.report))


def print_warnings(found: "Findings") -> None:
    from probe_stats.study.results.summary import cautions

    show(Outcome(cautions(found).said))


def exit_if_engines_disagree(found: "Findings") -> None:
    from probe_stats.study.results.summary import cautions

    show(Outcome(error=(own := cautions(found)).error, status=own.status))
