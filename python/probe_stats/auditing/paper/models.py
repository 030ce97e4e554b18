"""The audit of every fit that a script makes or a file holds, and of the tests between them."""

import gc
import tempfile
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cache
from multiprocessing.pool import AsyncResult
from pathlib import Path

import pandas as pd

from probe_stats.auditing.examination import examine
from probe_stats.auditing.model.saved import Saved, saved_model
from probe_stats.auditing.model.variables import Model
from probe_stats.auditing.paper.catch import Catch, Caught
from probe_stats.auditing.paper.comparisons import compare_models
from probe_stats.auditing.paper.printed import Printed
from probe_stats.auditing.paper.reported import Audited, checks_of, hold
from probe_stats.auditing.paper.result import (
    COMPARISON_COLUMNS,
    MODEL_COLUMNS,
    ModelsResult,
    stacked,
)
from probe_stats.auditing.paper.sources import SavedFits, Script
from probe_stats.auditing.paper.workers import awaited, two_workers
from probe_stats.auditing.result import AuditResult
from probe_stats.core.checks import UNCHECKED, Row, worded_frame, worst_check
from probe_stats.core.errors import InputError
from probe_stats.core.messages import Message, joined
from probe_stats.core.provenance import provenance
from probe_stats.core.r import protocol
from probe_stats.core.r.bridge import r_session


def audit_models(
    source: Script | SavedFits,
    packages: Sequence[str],
    printed: list[Printed],
    kenward_roger: bool,
    progress: Callable[[str], None],
) -> ModelsResult:
    """A fit's data wait on disk until its turn, so memory does not grow with the number of fits."""
    r_session().require(packages)
    catch = Catch(source.name)
    # On Windows, a script's killed children may hold the folder a moment longer.
    scratch = tempfile.TemporaryDirectory(prefix="probe-stats-", ignore_cleanup_errors=True)
    with scratch as folder, two_workers() as pool:

        def read(key: str) -> tuple[Model, Saved]:
            return _read(Path(folder), catch.fits[key])

        @cache
        def audit(key: str) -> AsyncResult[AuditResult]:
            return pool.apply_async(lambda: _audit(*read(key), kenward_roger))

        with closing(source.events(Path(folder))) as events:
            for key in filter(None, map(catch.add, events)):
                audit(key)
        if not (kept := catch.kept()):
            none = Message("paper-no-fits", name=source.name)
            raise InputError(joined([catch.stop, none, *catch.notes()], "line"))
        progress(Message("paper-progress", n=len(kept)))
        labels, tasks = catch.labels(), {key: audit(key) for key in kept}
        audits = {key: awaited(task) for key, task in tasks.items()}
        tests = [*compare_models(catch.tests(), read, audits, pool)]
    rows = [_row(labels[key], fit, audits[key]) for key, fit in kept.items()]
    audited = [
        Audited(labels[key], (*fit.names, fit.assigned_to, *fit.places), audits[key])
        for key, fit in kept.items()
    ]
    done = {own.label: own.audit for own in audited if isinstance(own.audit, AuditResult)}
    changing = [row["model"] for row in rows if row["changes"]]
    changed = [{"model": name} | row for name in changing for row in done[name].changes()]
    reported, checks = hold(printed, audited), (row["check"] for row in rows + tests)
    return ModelsResult(
        check=worst_check(checks, checks_of(reported), [UNCHECKED] * bool(catch.stop)),
        source=catch.name,
        stopped=catch.stop,
        models=worded_frame(rows, MODEL_COLUMNS),
        comparisons=worded_frame(tests, COMPARISON_COLUMNS),
        changes=pd.DataFrame(changed, columns=["model", "term", "p_before", "p_value", "cause"]),
        reported=reported,
        audits=done,
        checks=stacked(done, "checks"),
        notes=[*catch.notes(), source.caveat],
        provenance=provenance(),
    )


def _read(folder: Path, fit: Caught) -> tuple[Model, Saved]:
    reply = protocol.reply((folder / str(fit.file)).read_bytes())
    if "error" in reply:
        raise InputError("paper-unreadable", error=reply["error"])
    return saved_model(reply, fit.places[0])


def _audit(model: Model, saved: Saved, kenward_roger: bool) -> AuditResult:
    """Without what grows with the rows."""
    result = examine(model, (), saved, kenward_roger and model.reml)
    gc.collect()  # a fit leaves large cycles behind, and the command line collects seldom
    return replace(result, residuals=result.residuals[:0].copy(), random_effects={})


def _row(label: str, fit: Caught, audit: AuditResult | str) -> Row:
    row = {"model": label, "place": ", ".join(fit.places), "formula": fit.formula}
    if isinstance(audit, str):
        return row | {"check": UNCHECKED, "reason": audit, "changes": []}
    return row | audit.model_row() | ({"changes": []} if fit.is_only_for_a_test else {})
