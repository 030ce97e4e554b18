"""Addresses. A form is posted to its own page, and its `do` names the handler."""

import re
import secrets
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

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
from werkzeug.exceptions import HTTPException

from probe_stats.app import navigation, views
from probe_stats.app.form import MAX_BYTES, MAX_FILES, Form
from probe_stats.app.handlers import HANDLERS, QUOTED, Quote
from probe_stats.app.jobs import Job, Task
from probe_stats.app.workspace import Session, Workspace
from probe_stats.collect.records import ORIGINAL, base_condition
from probe_stats.core.errors import InputError, ProbeStatsError, Stopped
from probe_stats.core.messages import SPOKEN, Message, actions_of, current_language, words
from probe_stats.core.outcome import Outcome
from probe_stats.core.output.text import number
from probe_stats.core.tables import write_file
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.plan import progress
from probe_stats.study.probe import steps as probing
from probe_stats.study.report.words import Words
from probe_stats.study.review.export import export_review
from probe_stats.study.review.import_decisions import save_answers
from probe_stats.study.setup.init import DEMO, init
from probe_stats.study.setup.settings import set_values

pages = Blueprint("pages", __name__)
_LANGUAGE = "probe-stats-language"
_TOO_LARGE = Message("app-too-large", size=MAX_BYTES // 10**6, files=MAX_FILES)
_KNOWN = (ProbeStatsError, OSError)
# The messages whose `names` are those of conditions.
_NAMING = {"status-do-redo", "status-pilot-gaps", "power-lacks"}
_NAMING |= {"review-outdated", "review-no-reason", "review-spot-check-rejects"}
_GIVEN_OUT = ("results", "forms")
# A report may have come with someone else's study, so it runs nothing and reaches nothing.
_INERT = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:"
_FORM_PAGE = "frame-ancestors 'none'"  # the page carries the rest of its policy itself


@pages.url_value_preprocessor
def _note_study(_endpoint: str | None, values: dict[str, Any] | None) -> None:
    g.study_name = (values or {}).pop("study", None)


@pages.url_defaults
def _same_study(endpoint: str, values: dict[str, Any]) -> None:
    if current_app.url_map.is_endpoint_expecting(endpoint, "study"):
        values.setdefault("study", g.study_name)


@pages.before_app_request
def _choose_language() -> None:
    chosen = request.cookies.get(_LANGUAGE)
    SPOKEN.set(chosen if chosen in ("zh", "en") else current_app.config["LANGUAGE"])


@pages.app_template_global()
def condition(name: str) -> str:
    """The report's label for a condition of the study on the page. Any other word is unchanged."""
    is_known = "config" in g and base_condition(name) in (ORIGINAL, *g.config.conditions)
    return Words(g.config, current_language()).condition(name) if is_known else name


def _labelled(value: Any, is_condition: bool = False) -> Any:
    """A message with labels for the conditions among its values, however deep they lie."""
    if isinstance(value, Message):
        keys = ["names"] if value.code in _NAMING else ["condition", "conditions"]
        values = {k: _labelled(v, is_condition or k in keys) for k, v in value.values.items()}
        return Message(value.code, **values)
    if isinstance(value, list):
        return [_labelled(item, is_condition) for item in value]
    if is_condition and isinstance(value, str):  # it may be in quotes, and follow an essay's id
        return re.sub(r'[^"\s]+(?="?$)', lambda name: condition(name[0]), value)
    return value


@pages.app_template_global()
def shown(text: object) -> str:
    return words(_labelled(text), commands=False) if isinstance(text, str) else str(text)


@pages.app_template_global()
def say(code: str, /, **values: object) -> str:
    return shown(Message(code, **values))


@pages.app_template_global()
def link_to(path: Path, **query: Any) -> str | None:
    """None for a file that the site does not give out."""
    for folder in _GIVEN_OUT:
        if path.is_relative_to(inside := _session().root / folder):
            return url_for(
                ".file", folder=folder, name=path.relative_to(inside).as_posix(), **query
            )
    return None


@pages.app_context_processor
def _for_templates() -> dict[str, Any]:
    functions = (number, actions_of, navigation.page_for, navigation.title)
    limits = {"bytes": MAX_BYTES, "files": MAX_FILES, "passed": _TOO_LARGE}
    shared = {"language": SPOKEN.get(), "limits": limits, "message": Message}
    return {own.__name__: own for own in functions} | shared


def _workspace() -> Workspace:
    return current_app.config["WORKSPACE"]


def _session() -> Session:
    return _workspace().find(g.study_name)


@pages.get("/")
def home() -> Answer:
    studies = []
    for session in map(_workspace().find, _workspace().names()):
        try:
            studies.append((session, StudyFolder(session.root).config.title))
        except _KNOWN:
            studies.append((session, ""))
    return render_template("home.html", studies=studies, folder=_workspace().root)


@pages.post("/")
def begin() -> Answer:
    if request.form.get("do") == "demo":
        from probe_stats.study.demo import demo  # loads the statistics

        step = partial(demo, language=current_language())
        task, session = Task("app-task-demo", step, False, False), _workspace().start(DEMO)
        session.page, session.last = "report", Job(task, session.root, {})
    else:
        _workspace().keys.refuse_in(title := request.form.get("title", "").strip())
        session = _workspace().start()
        start = probing.start if request.form.get("do") == "probe" else init
        study = start(session.root, "en" if request.form.get("essays") == "en" else "zh")
        set_values(study, {("title",): title or None})
        session.page = "setup"
    return redirect(url_for(".page", study=session.name, page=session.page), 303)


@pages.post("/language")
def language() -> Answer:
    back = request.form.get("back", "")
    answer = redirect(request.script_root + (back if back.startswith("/") else "/"), 303)
    answer.set_cookie(_LANGUAGE, request.form.get("to", ""), 365 * 86_400, samesite="Strict")
    return answer


@pages.get("/s/<study>/", defaults={"page": "overview"})
@pages.get("/s/<study>/<page>")
def page(page: str) -> Answer:
    if page not in navigation.PAGES:
        abort(404)
    form = Form(request.args, request.files, session := _session())
    if form.text("do") in QUOTED and not session.job:
        try:
            return _page(session, page, None, _result(form))
        except _KNOWN as error:
            return _refusal(form, page, error)
    is_current = session.page == page and not form.text("batch")  # Back may reopen a preview
    return _page(session, page, session.outcome if is_current else None)


def _result(form: Form) -> Any:
    """What the form's handler gives. No price is given for a step that lacks a key."""
    if isinstance(result := HANDLERS[form.text("do")](form), Quote):
        keys, known = form.session.keys, form.study.config.models
        if names := [name for name in result.models if keys.state(known[name]) == "missing"]:
            raise InputError("app-do-key", names=names)
    return result


def _refusal(form: Form, page: str, error: ProbeStatsError | OSError) -> Answer:
    """Without a redirect, so that what was typed is still there."""
    failed = Outcome.of_error(error)
    return _page(
        form.session, page, replace(failed, error=navigation.by_field(failed.error, form.fields))
    ), 400


def _page(session: Session, page: str, outcome: Outcome | None, quote: Quote | None = None) -> str:
    form, job = Form(request.values, request.files, session), session.job
    shared: dict[str, Any] = {"opened": session, "page": page, "outcome": outcome, "job": job}
    if job and not job.task.opens:
        return render_template("study.html", **shared)
    try:
        now, config = progress(study := form.study), study.config
        stages = navigation.stages(now, config, session.keys)
        if page not in (*stages, *navigation.OTHERS.values()):  # a step of another kind of study
            page = shared["page"] = "overview"
        shared |= views.VIEWS[page](study, form) if page in views.VIEWS else {}
    except _KNOWN as error:
        shared["outcome"] = outcome if outcome and outcome.error else Outcome.of_error(error)
        return render_template("edit.html", **shared, **views.text_file(form))
    shared |= {"study": study, "config": config, "now": now, "quote": quote, "stages": stages}
    shared |= {"ahead": navigation.ahead(stages), "closed": navigation.closed(study)}
    g.config = config
    if outcome and "teachers" in shared and outcome.files.keys() - shared["forms"].keys():
        shared["outcome"] = None  # it gives out forms that have gone out of date since
    return render_template("confirm.html" if quote else f"{page}.html", **shared)


@pages.post("/s/<study>/<page>")
def act(page: str) -> Answer:
    form = Form(request.form, request.files, session := _session())
    if page not in navigation.PAGES or form.text("do") not in HANDLERS:
        abort(404)
    asked = {name: text for name, text in request.form.items() if name != "agreed"}
    try:
        with session.turn:
            if session.job:
                raise Stopped("app-busy")
            for field in request.form.keys() - {"key"}:
                session.keys.refuse_in(form.text(field), form.text("key"))
            is_unasked = form.text("do") in QUOTED and not form.text("agreed")
            result = None if is_unasked else _result(form)
            if result is None or (isinstance(result, Quote) and not result.is_agreed(form)):
                return redirect(f"{url_for('.page', page=page)}?{urlencode(asked)}", 303)
            if isinstance(result, Outcome):
                if result.error:
                    return _page(session, page, result), 400
                session.page, session.last = page, result
            else:
                task = result.task if isinstance(result, Quote) else result
                keys = session.keys.environment(form.study.config) if task.pays else {}
                session.page, session.last = page, Job(task, session.root, keys)
    except _KNOWN as error:
        return _refusal(form, page, error)
    return redirect(url_for(".page", page=page, **form.query), 303)


@pages.get("/s/<study>/job/state")
def job_state() -> Answer:
    if (job := _session().job) is None:
        return jsonify(running=False)
    counts = asdict(job.progress) if job.progress else {}
    line = say("app-stopping" if job.stopping else "app-working")
    if (now := job.progress) and not job.stopping:
        line = say("app-progress", finished=now.finished, total=now.total, failed=now.failed)
    return jsonify(running=True, line=line, notes=[*map(shown, job.notices)], **counts)


@pages.post("/s/<study>/job/stop")
def job_stop() -> Answer:
    if job := _session().job:
        job.stop()
    return redirect(url_for(".page", page=_session().page), 303)


@pages.get("/s/<study>/review/page")
def review_page() -> Answer:
    """The offline page itself, with every variant, told where to post its answers."""
    served = {"post": url_for(".review_post"), "back": url_for(".page", page="review")}
    study = StudyFolder(_session().root)
    out = _session().scratch / f"review-{secrets.token_hex(4)}.html"
    options: dict[str, Any] = {"decided_too": True, "language": SPOKEN.get(), "served": served}
    if not (study.freeze() and export_review(study, out=out, **options).path):
        return redirect(served["back"])
    html = out.read_bytes()
    out.unlink()
    return html, {"Content-Security-Policy": _FORM_PAGE}


@pages.post("/s/<study>/review/results")
def review_post() -> Answer:
    path = (session := _session()).scratch / secrets.token_hex(8) / "review.csv"
    try:
        write_file(path, request.get_data())
        return jsonify(save_answers(StudyFolder(session.root), path))
    except _KNOWN as error:
        return jsonify(message=shown(Outcome.of_error(error).error)), 400
    finally:
        path.unlink(missing_ok=True)


@pages.get(f"/s/<study>/file/<any{_GIVEN_OUT}:folder>/<path:name>")
def file(folder: str, name: str) -> Response:
    root = _session().root.resolve()
    if "\0" in name or not (root / folder / name).resolve().is_relative_to(root / folder):
        abort(404)
    saved_as = re.sub(r"\.md$", ".txt", Path(name).name)  # Windows has no program for .md
    answer = send_from_directory(
        root / folder, name, as_attachment="open" not in request.args, download_name=saved_as
    )
    answer.headers["Content-Security-Policy"] = _INERT
    return answer


@pages.app_errorhandler(ProbeStatsError)
@pages.app_errorhandler(OSError)
def _refused(error: ProbeStatsError | OSError) -> Answer:
    return render_template("error.html", outcome=Outcome.of_error(error)), 400


@pages.app_errorhandler(HTTPException)
def _failed(error: HTTPException) -> Answer:
    known = {413: _TOO_LARGE, 500: Message("app-failed")}
    why = known.get(status := error.code or 500, Message("app-no-page"))
    return render_template("error.html", outcome=Outcome(error=why)), status
