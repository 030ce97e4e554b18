"""Addresses. A form is posted to its own page, and its `do` names the step."""

import re
import secrets
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from flask import (
    Blueprint,
    Response,
    abort,
    current_app,
    g,
    jsonify,
    redirect,
    render_template,
    request,
    send_from_directory,
    url_for,
)
from flask.typing import ResponseReturnValue as Answer
from markupsafe import Markup
from werkzeug.exceptions import HTTPException

from probe_stats.app import tasks, views
from probe_stats.app.actions import ACTIONS, record_review
from probe_stats.app.jobs import Job, Outcome, cause
from probe_stats.app.keys import Keys
from probe_stats.app.shelf import DEMO, Desk, Shelf
from probe_stats.app.stages import stages
from probe_stats.app.uploads import MAX_BYTES, MAX_FILES, Sent
from probe_stats.app.wording import say, shown
from probe_stats.core.errors import ProbeStatsError, Stopped
from probe_stats.core.messages import SPOKEN, Message, joined
from probe_stats.core.output.text import interval, number
from probe_stats.core.tables import read_text, write_file
from probe_stats.study.plan import progress
from probe_stats.study.report.words import Words
from probe_stats.study.review.export import export_review
from probe_stats.study.setup.init import init
from probe_stats.study.setup.settings import set_values

pages = Blueprint("pages", __name__)
_LANGUAGE = "probe-stats-language"
_TOO_LARGE = Message("app-too-large", size=MAX_BYTES // 10**6, files=MAX_FILES)
_KNOWN = (ProbeStatsError, OSError)
# A report may have come with someone else's study, so it runs nothing and reaches nothing.
_INERT = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:"
_FORM_PAGE = "frame-ancestors 'none'"  # the page carries the rest of its policy itself


@pages.url_value_preprocessor
def _find_desk(_endpoint: str | None, values: dict[str, Any] | None) -> None:
    g.study_name = (values or {}).pop("study", None)


@pages.url_defaults
def _same_study(endpoint: str, values: dict[str, Any]) -> None:
    if current_app.url_map.is_endpoint_expecting(endpoint, "study"):
        values.setdefault("study", g.study_name)


@pages.before_app_request
def _choose_language() -> None:
    chosen = request.cookies.get(_LANGUAGE)
    SPOKEN.set(chosen if chosen in ("zh", "en") else current_app.config["LANGUAGE"])


@pages.app_context_processor
def _helpers() -> dict[str, Any]:
    return {
        **{"say": say, "shown": shown, "number": number, "interval": interval},
        "language": SPOKEN.get(),
        "limits": (MAX_BYTES, MAX_FILES),
        "too_large": shown(_TOO_LARGE),
    }


def _shelf() -> Shelf:
    return current_app.config["SHELF"]


def _desk() -> Desk:
    return _shelf().desk(g.study_name)


@pages.get("/")
def home() -> Answer:
    studies = []
    for desk in map(_shelf().desk, _shelf().names()):
        try:
            studies.append((desk, desk.open().config.title))
        except _KNOWN:
            studies.append((desk, ""))
    return render_template("home.html", studies=studies, folder=_shelf().root)


@pages.post("/")
def begin() -> Answer:
    if request.form.get("do") == "demo":
        desk = _shelf().new_desk(DEMO)
        work = partial(tasks.run_demo, SPOKEN.get() or "zh")
        desk.job = Job("demo", "report", desk.root, work, {}, pays=False)
        desk.outcome = desk.job.outcome
        return redirect(url_for(".page", study=desk.name, page="report"), 303)
    Keys().refuse_in(request.form.get("title", ""))
    desk = _shelf().new_desk()
    study = init(desk.root, "en" if request.form.get("essays") == "en" else "zh")
    set_values(study, {("title",): request.form.get("title", "").strip() or None})
    return redirect(url_for(".page", study=desk.name, page="setup"), 303)


@pages.post("/language")
def language() -> Answer:
    back = request.form.get("back", "")
    answer = redirect(request.script_root + (back if back.startswith("/") else "/"), 303)
    answer.set_cookie(_LANGUAGE, request.form.get("to", ""), 365 * 86_400, samesite="Strict")
    return answer


@pages.get("/s/<study>/", defaults={"page": "overview"})
@pages.get("/s/<study>/<page>")
def page(page: str) -> Answer:
    if page not in views.VIEWS:
        abort(404)
    outcome = (desk := _desk()).outcome
    return _page(desk, page, outcome if outcome and outcome.page == page else None)


def _page(desk: Desk, page: str, outcome: Outcome | None, **more: Any) -> str:
    sent = Sent(request.values, request.files, desk.scratch)
    shared: dict[str, Any] = {"desk": desk, "page": page, "outcome": outcome, "busy": desk.busy}
    if shared["busy"] and desk.job and desk.job.task == "demo":
        return render_template("study.html", **shared)
    try:
        study = desk.open()
        now = progress(study)
        shared |= views.VIEWS[page](study, desk, sent)
    except _KNOWN as error:
        shared["outcome"] = outcome if outcome and outcome.error else Outcome(error=cause(error))
        return render_template("edit.html", **shared, **views.text_file(desk, sent))
    shared |= {"study": study, "config": study.config, "now": now}
    shared["stages"] = stages(study, now, desk.keys)
    shared["condition"] = Words(study.config, SPOKEN.get() or "zh").condition
    return render_template("confirm.html" if more else f"{page}.html", **shared, **more)


@pages.post("/s/<study>/<page>")
def act(page: str) -> Answer:
    desk, do = _desk(), request.form.get("do", "")
    if page not in views.VIEWS or do not in {*ACTIONS, *tasks.LONG_STEPS}:
        abort(404)
    sent = Sent(request.form, request.files, desk.scratch)
    try:
        with desk.turn:
            if desk.busy:
                raise Stopped("app-busy")
            for field in request.form.keys() - {"key"}:
                desk.keys.refuse_in(sent.text(field), sent.text("key"))
            if do in ACTIONS:
                desk.outcome = ACTIONS[do](desk, sent)
            elif asking := _start(desk, page, do, sent):
                return asking
            assert desk.outcome
            desk.outcome.page = page
            query: dict[str, Any] = desk.outcome.query
    except _KNOWN as error:  # without a redirect, so that what was typed is still there
        return _page(desk, page, Outcome(error=cause(error))), 400
    return redirect(url_for(".page", page=page, **query), 303)


def _start(desk: Desk, page: str, name: str, sent: Sent) -> str | None:
    """Start a long step, or give the page that asks first. A price that has risen asks again."""
    step, study = tasks.LONG_STEPS[name], desk.open()
    options, keys = step.options(sent), desk.keys.environment(study.config)
    if step.quote:
        price = round((quote := step.quote(study, **options)).likely_cost, 2)
        if (agreed := sent.optional("agreed")) is None or agreed < price:
            return _page(desk, page, None, quote=quote, price=price, task=name)
    desk.job = Job(name, page, desk.root, partial(tasks.run, name, options), keys, step.pays)
    desk.outcome = desk.job.outcome
    return None


@pages.get("/s/<study>/job/state")
def job_state() -> Answer:
    if (job := _desk().job) is None or not job.running:
        return jsonify(running=False)
    counts = asdict(job.progress) if job.progress else {}
    line = say("app-stopping") if job.stopping else say("app-working")
    if counts and not job.stopping:
        line = say(
            "app-progress", **{name: counts[name] for name in ("finished", "total", "failed")}
        )
    notes = list(map(shown, job.outcome.notes))
    return jsonify(running=True, line=line, notes=notes, **counts)


@pages.post("/s/<study>/job/stop")
def job_stop() -> Answer:
    if (job := _desk().job) and job.running:
        job.stop()
    return redirect(url_for(".page", page=job.outcome.page if job else "overview"), 303)


@pages.get("/s/<study>/review/page")
def review_page() -> Answer:
    """The offline page itself, told where to post its results."""
    again, back = "all" in request.args, url_for(".page", page="review")
    form = export_review(_desk().open(), decided_too=again, language=SPOKEN.get()).path
    if form is None:
        return redirect(back)
    metas = Markup(
        '<head><meta name="probe-stats-post" content="{}">'
        '<meta name="probe-stats-back" content="{}">'
    ).format(url_for(".review_post"), back)
    html = read_text(form).replace("<head>", str(metas), 1)
    return html, {"Content-Security-Policy": _FORM_PAGE}


@pages.post("/s/<study>/review/results")
def review_post() -> Answer:
    path = (desk := _desk()).scratch / secrets.token_hex(8) / "review.csv"
    try:
        write_file(path, request.get_data())
        outcome = record_review(desk.open(), path)
    except _KNOWN as error:
        return jsonify(ok=False, message=shown(cause(error))), 400
    finally:
        path.unlink(missing_ok=True)
    return jsonify(ok=True, message=shown(joined(outcome.notes, "space")))


@pages.get("/s/<study>/file/<any(results, forms):folder>/<path:name>")
def file(folder: str, name: str) -> Response:
    root = _desk().root.resolve()
    if "\0" in name or not (root / folder / name).resolve().is_relative_to(root / folder):
        abort(404)
    saved_as = re.sub(r"\.md$", ".txt", Path(name).name)  # Windows has no program for .md
    answer = send_from_directory(
        root / folder, name, as_attachment="open" not in request.args, download_name=saved_as
    )
    answer.headers["Content-Security-Policy"] = _INERT
    return answer


@pages.app_template_global()
def link_to(path: Path, **query: Any) -> str:
    folder, _, name = path.relative_to(_desk().root).as_posix().partition("/")
    return url_for(".file", folder=folder, name=name, **query)


@pages.app_errorhandler(ProbeStatsError)
@pages.app_errorhandler(OSError)
def _refused(error: ProbeStatsError | OSError) -> Answer:
    return render_template("error.html", outcome=Outcome(error=cause(error))), 400


@pages.app_errorhandler(HTTPException)
def _failed(error: HTTPException) -> Answer:
    why = Message("app-failed" if error.code == 500 else "app-no-page")
    if error.code == 413:
        why = _TOO_LARGE
    return render_template("error.html", outcome=Outcome(error=why)), error.code or 500
