"""CITATION.cff for a bundle, in the Citation File Format 1.2.0."""

import json
from collections.abc import Sequence

from probe_stats._version import __version__
from probe_stats.core.messages import Message, words
from probe_stats.core.output.text import printable
from probe_stats.study.report.findings import Findings

_NOBODY = "anonymous"  # the format requires an author


def citation(findings: Findings, authors: Sequence[str], date: str, language: str) -> str:
    """Names are not split into family and given names, because their order cannot be known."""

    def text(value: str) -> str:
        """A JSON string of printable characters is a YAML string too."""
        plain = "".join(c if c.isprintable() else " " for c in printable(words(value, language)))
        return json.dumps(plain.strip(), ensure_ascii=False)

    abstract = words(Message("bundle-citation-abstract", version=__version__), language)
    if findings.simulated:
        abstract += " " + words(
            Message("fit-simulated-judges", judges=findings.simulated), language
        )
    names = dict.fromkeys(name for name in map(text, authors) if name != '""') or [_NOBODY]
    lines = [
        "cff-version: 1.2.0",
        f"message: {text(Message('bundle-citation-message'))}",
        "type: dataset",
        f"title: {text(findings.config.title.strip() or Message('report-title'))}",
        "authors:",
        *(f"  - name: {name}" for name in names),
        f"date-released: {text(date)}",
        f"abstract: {text(abstract)}",
    ]
    return "\n".join(lines) + "\n"
