"""What each form does: it gives its fields to one step. A long step is returned as a Task."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, get_type_hints

from probe_stats.app.form import Form
from probe_stats.app.jobs import Task
from probe_stats.app.keys import checked
from probe_stats.app.workspace import HERE
from probe_stats.collect.calls import REWRITER
from probe_stats.core.errors import InputError, Stopped
from probe_stats.core.messages import Message, current_language
from probe_stats.core.outcome import Outcome
from probe_stats.study import fallback
from probe_stats.study.corpus.clean import check_clean, clean_corpus
from probe_stats.study.corpus.edit import edit_essays, remove_essays
from probe_stats.study.corpus.freeze import freeze_corpus, size_to_freeze
from probe_stats.study.corpus.import_essays import CorpusImport, import_corpus
from probe_stats.study.probe import steps as probing
from probe_stats.study.rating.export import export_ratings
from probe_stats.study.rating.import_ratings import import_all_ratings
from probe_stats.study.register import register as registering
from probe_stats.study.results.stamp import report_language
from probe_stats.study.review.export import export_review
from probe_stats.study.review.import_decisions import import_reviews
from probe_stats.study.scoring import gate as gating
from probe_stats.study.scoring import score as scoring
from probe_stats.study.setup import guided, settings
from probe_stats.study.variants.import_variants import import_variants

COLUMNS = ("essay", "text", "title", "task", "human")
OWN_PROMPT = "own"


@dataclass(frozen=True)
class Quote:
    """A task that pays, which starts only once its price is agreed."""

    task: Task
    likely_cost: float
    outcome: Outcome
    models: Collection[str] = ()  # that it will call

    def is_agreed(self, form: Form) -> bool:
        """A price that has risen asks again."""
        agreed = form.optional("agreed")
        return agreed is not None and agreed >= round(self.likely_cost, 2)


Handler = Callable[[Form], Outcome | Task | Quote]
HANDLERS: dict[str, Handler] = {}
QUOTED: set[str] = set()  # these only read, so the page of a price can be opened again


def handler(function: Handler) -> Handler:
    HANDLERS[function.__name__] = function
    if get_type_hints(function)["return"] is Quote:
        QUOTED.add(function.__name__)
    return function


def _saved() -> Outcome:
    return Outcome([Message("app-saved")])


@handler
def save_study(form: Form) -> Outcome:
    values: dict[tuple[str, ...], object] = {
        ("title",): form.text("title") or None,
        ("budget", "cap"): form.number("cap"),
        ("scale", "max"): form.number("top"),
    }
    settings.set_values(form.study, values)
    return _saved()


@handler
def save_teachers(form: Form) -> Outcome:
    chosen = [name for name in form.study.config.probes if form.ticked(f"rates_{name}")]
    if (frozen := form.study.freeze()) and form.count("n") > len(frozen.essays):
        raise InputError("app-over-sample", n=len(frozen.essays))
    settings.set_workload(form.study, form.count("teachers"), form.count("n"), chosen)
    return _saved()


@handler
def mend(form: Form) -> Outcome:
    """Save the value that a message suggests. A judge's name may hold dots."""
    first, *middle = form.text("setting").split(".")
    path = [first, ".".join(middle[:-1]), *middle[-1:]]
    study = settings.set_values(form.study, {tuple(filter(None, path)): form.number("value")})
    try:
        registering.check_unchanged(study)
    except Stopped as changed:
        return _saved() + Outcome(notes=[changed.message])
    return Outcome([Message("app-mended")])


@handler
def save_model(form: Form) -> Outcome:
    key, remember = checked(form.text("key")), form.ticked("remember")
    price = {part: form.number(part) for part in ("input", "output")}
    keys, name = form.texts("model", "base_url") | {"price": price}, form.text("name")
    if not key and (old := form.study.config.models.get(name)):
        key, was_remembered = form.session.keys.carried(old, form.text("base_url"))
        remember |= was_remembered
    is_other = partial(form.session.keys.is_other, key) if key else None
    name, judge = settings.save_model(form.study, name, form.text("preset"), keys, is_other)
    outcome = Outcome([Message("app-model-saved", name=name)])
    if key and form.session.keys.keep(judge, key, remember) != "keyring" and remember:
        outcome.notes.append(Message("app-no-keyring"))
    return outcome


@handler
def remove_model(form: Form) -> Outcome:
    """Its key goes too, unless another model uses it. No page could clear it later."""
    old = form.study.config.models.get(form.text("name"))
    left = settings.set_model(form.study, form.text("name"), None).config.models
    if old and not any(form.session.keys.is_shared(old, other) for other in left.values()):
        form.session.keys.forget(old)
    return _saved()


@handler
def forget_key(form: Form) -> Outcome:
    if judge := form.study.config.models.get(form.text("name")):
        form.session.keys.forget(judge)
    return Outcome([Message("app-key-forgotten")])


@handler
def test(form: Form) -> Task:
    """Not quoted: its button says that it costs a fraction of a cent."""
    return Task("app-task-test", partial(guided.try_connection, name=form.text("name")))


@handler
def save_text(form: Form) -> Outcome:
    name = form.query["file"] = form.text("file")
    settings.replace_text(form.session.root, name, form.text("content") + "\n", form.text("was"))
    return _saved()


@handler
def upload_essays(form: Form) -> Outcome:
    form.query["batch"] = form.files()[0].parent.name
    return Outcome()


def read_batch(form: Form, record: bool) -> CorpusImport:
    """Import the files that `upload_essays` saved, or only read them."""
    first, *others = form.batch()
    low, top = form.optional("human_low"), form.optional("human_scale")
    return import_corpus(
        form.study,
        first.parent if others else first,
        essay_set=form.count("set") if form.text("set") else None,
        human_scale=None if top is None else (low or 0, top),
        source=form.text("source"),
        publishable=form.ticked("publishable") or None,
        replace=form.ticked("replace"),
        record=record,
        **form.texts(*COLUMNS, "by", "sheet", "task_text"),
    )


@handler
def import_essays(form: Form) -> Outcome:
    imported = read_batch(form, record=True)
    if form.text("by"):
        settings.set_values(form.study, {("by",): form.text("by")})
    return imported.outcome(form.study)


@handler
def edit_essay(form: Form) -> Outcome:
    changes = {"essay": form.text("id"), "title": form.text("essay_title")}
    marks = {"human_score": form.optional("human_score"), **form.ticks("publishable")}
    return edit_essays(form.study, [form.text("essay")], **changes, **marks)


@handler
def set_publishable(form: Form) -> Outcome:
    return edit_essays(form.study, (), **form.ticks("publishable"))


@handler
def remove(form: Form) -> Outcome:
    if not (ids := form.fields.getlist("chosen")):
        raise InputError("app-none-chosen")
    return remove_essays(form.study, ids, **form.ticks("from_sample"))


@handler
def clean_essays(form: Form) -> Outcome:
    ids = form.fields.getlist("essay")
    cleaned = clean_corpus(form.study, "keep" if form.ticked("keep") else "remove", ids)
    return cleaned.outcome(form.study)


@handler
def upload_asap(form: Form) -> Outcome:
    study, path = form.study, form.files()[0]
    try:
        gating.keep_asap(study, path)
    except InputError:
        if "training_set" in path.name:  # the right file, so its own fault is worth naming
            raise
        raise InputError("app-not-asap", name=path.name) from None
    return Outcome([Message("app-asap-kept")])


def _asap(form: Form) -> Path:
    if (path := gating.kept_asap(form.study)) is None:
        raise InputError("app-no-asap")
    return path


@handler
def gate(form: Form) -> Quote:
    options = {"asap": _asap(form), **form.ticks("development")}
    dry = gating.gate_dry_run(form.study, **options)
    task = Task("app-task-gate", partial(gating.gate, **options))
    return Quote(task, dry.likely_cost, dry.outcome(form.study), dry.estimates)


@handler
def pilot(form: Form) -> Quote:
    task = Task("app-task-pilot", partial(guided.pilot, essays=form.count("n")))
    return Quote(task, *guided.pilot_cost(form.study, form.count("n")), form.study.config.models)


@handler
def power(form: Form) -> Task:
    return Task("app-task-power", guided.size_from_pilot, pays=False)


@handler
def freeze(form: Form) -> Outcome:
    study, n = form.study, form.count("n") if form.text("n") else None
    if not (n or form.ticked("keep_pilot") or (study.freeze() and not form.ticked("replace"))):
        n = size_to_freeze(study)
    options = form.ticks("replace", "keep_pilot", "keep_human_sd")
    return freeze_corpus(study, n, **options).outcome(study)


@handler
def variants(form: Form) -> Quote:
    task = Task("app-task-variants", partial(guided.make_both_sets, **form.ticks("redo")))
    cost, outcome = guided.both_sets_cost(form.study, form.ticked("redo"))
    return Quote(task, cost, outcome, [REWRITER] if cost else [])


@handler
def upload_variants(form: Form) -> Outcome:
    added = import_variants(form.study, form.files()[0], **form.ticks("replace", "keep"))
    return added.outcome(form.study)


@handler
def review_form(form: Form) -> Outcome:
    size = form.count("n") if form.ticked("spot_check") else None
    return export_review(form.study, spot_check=size, **_format(form)).outcome(form.study)


@handler
def reviews_back(form: Form) -> Outcome:
    return import_reviews(form.study, form.files(), **form.ticks("as_latest"))


@handler
def register(form: Form) -> Outcome:
    reason = form.text("amend") if "amend" in form.fields else None
    return registering.register(form.study, reason).outcome(form.study)


@handler
def score(form: Form) -> Quote:
    task, dry = Task("app-task-score", scoring.score), scoring.quote(form.study)
    return Quote(task, dry.likely_cost, dry.outcome(form.study), dry.estimates)


@handler
def prepare_card(form: Form) -> Outcome:
    check_clean(form.study.essays().values())  # here she can see the words, and decide
    own = [(OWN_PROMPT, form.text("prompt"))] if form.text("prompt") else []
    form.query["do"] = "card"
    return probing.arrange(form.study, form.count("n"), own, form.ticked("remedies"))


@handler
def card(form: Form) -> Quote:
    task = Task("probe-task", partial(probing.finish, language=current_language()))
    plan = probing.quote(form.study, Outcome())
    return Quote(task, plan.likely_cost, plan.outcome, plan.models)


@handler
def rating_forms(form: Form) -> Outcome:
    study, options = form.study, form.ticks("reference", "replace") | _format(form)
    usual = size_to_freeze(study) if options["reference"] and not study.freeze() else None
    n = form.count("n") if form.text("n") else usual
    return export_ratings(study, n=n, language=study.config.language, **options).outcome(study)


@handler
def ratings_back(form: Form) -> Outcome:
    return import_all_ratings(form.study, form.files(), **form.ticks("as_latest"))


@handler
def analyze(form: Form) -> Task:
    from probe_stats.study.results.analyze import analyze as step  # loads the statistics

    return Task("app-task-analyze", partial(step, **_language(form)), pays=False)


@handler
def bundle(form: Form) -> Task:
    from probe_stats.study.bundle.bundle import bundle as step

    authors = [line.strip() for line in form.text("author").split("\n") if line.strip()]
    return Task("app-task-bundle", partial(step, authors=authors, **_language(form)), pays=False)


@handler
def fall_back(form: Form) -> Outcome:
    study, reason = form.study, form.text("reason") or None
    if form.text("to") == "pairwise":
        return fallback.to_pairwise(study, reason)
    if form.text("to") == "budget":
        return fallback.to_budget(study, form.text("keep") or None, reason)
    inside = study.root / "english" if form.session.name == HERE else None  # so that home lists it
    outcome = fallback.to_english(study, _asap(form), None, inside, reason)
    return outcome + Outcome(next=[Message("app-open-english")])


def _format(form: Form) -> dict[str, Any]:
    return {"file_format": "xlsx" if form.ticked("workbook") else "html"}


def _language(form: Form) -> dict[str, Any]:
    """The app's own language never decides that of a file which is handed on."""
    chosen = form.text("language")
    return {"language": chosen if chosen in ("zh", "en") else report_language(form.study)}
