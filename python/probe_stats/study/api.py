"""The public face of the steps. A method checks its arguments, opens the folder and calls one."""

from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path
from typing import Literal

from pydantic import PositiveInt

from probe_stats.collect.llm.ledger import SILENT, CallProgress, Listener
from probe_stats.core.arguments import typed
from probe_stats.core.messages import joined
from probe_stats.core.outcome import Outcome
from probe_stats.study.bundle.bundle import Bundled, bundle
from probe_stats.study.corpus.clean import Cleaned, clean_corpus
from probe_stats.study.corpus.edit import edit_essays, remove_essays
from probe_stats.study.corpus.freeze import Frozen, freeze_corpus
from probe_stats.study.corpus.import_essays import CorpusImport, import_corpus
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.plan import Progress, progress
from probe_stats.study.rating.export import RatingExport, export_ratings
from probe_stats.study.rating.import_ratings import RatingImport, import_ratings
from probe_stats.study.register.register import Registered, register
from probe_stats.study.results.analyze import Analysed, analyze
from probe_stats.study.review.export import ReviewExport, export_review
from probe_stats.study.review.import_decisions import ReviewImport, import_review
from probe_stats.study.run import run
from probe_stats.study.scoring.external import ScoreImport, import_scores
from probe_stats.study.scoring.gate import Gated, gate
from probe_stats.study.scoring.score import Scored, score
from probe_stats.study.setup.init import init
from probe_stats.study.variants.import_variants import Imported, import_variants
from probe_stats.study.variants.perturb import Perturbed, Request, make_variants

File = str | PathLike[str]
Language = Literal["zh", "en"]


class Study:
    """A study folder, with a method for each step. A step reads the folder anew and prints nothing.

    `notify` is called with each notice. `on_progress` is called as each call or variant ends,
    with an object that has `finished`, `total`, `failed` and `spent`. `allow_commands` lets the
    "command" and "python" judges of study.toml run programs on this computer.

    >>> study = Study("my-study", notify=print)
    >>> study.init()
    >>> study.status().next
    """

    @typed
    def __init__(
        self,
        path: File,
        *,
        notify: Callable[[str], object] = SILENT.notify,
        on_progress: Callable[[CallProgress], object] = SILENT.on_progress,
        allow_commands: bool = False,
    ) -> None:
        self.path, self._listener = Path(path).absolute(), Listener(notify, on_progress)
        self._allow_commands = allow_commands

    def _open(self) -> StudyFolder:
        return StudyFolder(self.path, allow_commands=self._allow_commands)

    @typed
    def init(self, *, language: Language = "zh") -> None:
        """Write study.toml and the prompts, for essays in `language`."""
        init(self.path, language)

    def status(self) -> Progress:
        """What is done, and what is next."""
        return progress(self._open())

    @typed
    def run(self, *, asap: File | None = None, language: Language | None = None) -> Analysed | None:
        """Do every step that needs no person. None if one is needed first: see `status()`."""
        return run(self._open(), Path(asap) if asap else None, language, self._listener)

    @typed
    def gate(self, asap: File, *, development: bool = False) -> Gated:
        """Validate the judges on ASAP's file. A failed gate is a result: see `attempts`."""
        return gate(self._open(), Path(asap), development, (), self._listener)

    @typed
    def import_corpus(
        self,
        path: File,
        *,
        human_scale: tuple[float, float] | None = None,
        publishable: bool | None = None,
        replace: bool = False,
    ) -> CorpusImport:
        """Add the essays of a table or a folder, or take their scores from a sheet."""
        return import_corpus(
            self._open(),
            Path(path),
            human_scale=human_scale,
            publishable=publishable,
            replace=replace,
        )

    @typed
    def edit_essays(
        self,
        ids: str | Sequence[str] = (),
        *,
        new_id: str | None = None,
        title: str | None = None,
        human_score: float | None = None,
        publishable: bool | None = None,
    ) -> Outcome:
        """Correct one essay. `publishable` alone may be set for several; with no `ids`, for all."""
        given = {
            "essay": new_id,
            "title": title,
            "human_score": human_score,
            "publishable": publishable,
        }
        changes = {name: value for name, value in given.items() if value is not None}
        return edit_essays(self._open(), [ids] if isinstance(ids, str) else ids, **changes)

    @typed
    def remove_essays(self, ids: str | Sequence[str], *, from_sample: bool = False) -> Outcome:
        """Take essays out of the study; with `from_sample`, out of the frozen sample too."""
        return remove_essays(self._open(), [ids] if isinstance(ids, str) else ids, from_sample)

    @typed
    def clean_corpus(self, *, action: Literal["remove", "keep"] | None = None) -> Cleaned:
        """Find names and teachers' marks in the essays, and remove or keep them."""
        return clean_corpus(self._open(), action)

    @typed
    def freeze_corpus(self, *, n: PositiveInt | None = None, replace: bool = False) -> Frozen:
        """Draw the sample of `n` essays, and freeze the human SD."""
        return freeze_corpus(self._open(), n, replace=replace)

    @typed
    def perturb(
        self,
        *,
        conditions: Sequence[str] | None = None,
        prompt_set: Literal["A", "B"] = "A",
        redo: bool = False,
        n: PositiveInt | None = None,
    ) -> Perturbed:
        """Make the missing variants; with `redo`, the failed and the rejected ones too."""
        request = Request(conditions, prompt_set, redo, n)
        (result := make_variants(self._open(), request, self._listener)).check_complete()
        return result

    @typed
    def import_variants(self, path: File, *, replace: bool = False, keep: bool = False) -> Imported:
        """Add variants that were made elsewhere. `keep` accepts names and marks in them."""
        return import_variants(self._open(), Path(path), replace=replace, keep=keep)

    @typed
    def export_review(self, *, format: Literal["html", "xlsx"] = "html") -> ReviewExport:
        """Write the reviewer's form. Its `path` is None if nothing awaits review."""
        return export_review(self._open(), file_format=format)

    @typed
    def import_review(
        self, path: File, *, model_labelled: bool = False, as_latest: bool = False
    ) -> ReviewImport:
        """Record the decisions of a returned form. With `as_latest`, they win any conflict.

        The good rows are recorded even if others are not; `refused` has the others' causes.
        """
        return import_review(
            self._open(), Path(path), model_labelled=model_labelled, as_latest=as_latest
        )

    @typed
    def register(self, *, amend: str | None = None) -> Registered:
        """Register the design. `amend` is the reason for a later change."""
        return register(self._open(), amend)

    @typed
    def score(
        self, *, pilot: bool = False, n: PositiveInt | None = None, on_sample: bool = False
    ) -> Scored:
        """Send the calls that the record lacks. `n` limits a pilot to that many essays."""
        return score(self._open(), pilot, n, self._listener, on_sample)

    @typed
    def import_scores(self, path: File) -> ScoreImport:
        """Record the scores that an external judge has returned."""
        return import_scores(self._open(), Path(path))

    @typed
    def export_ratings(
        self, *, reference: bool = False, format: Literal["html", "xlsx"] = "html"
    ) -> RatingExport:
        """Write the teachers' forms: blind, or for `reference` scores."""
        return export_ratings(self._open(), reference=reference, file_format=format)

    @typed
    def import_ratings(
        self, path: File, *, model_labelled: bool = False, as_latest: bool = False
    ) -> RatingImport:
        """Record the scores of a returned form. With `as_latest`, they win any conflict."""
        return import_ratings(
            self._open(), Path(path), model_labelled=model_labelled, as_latest=as_latest
        )

    @typed
    def analyze(self, *, language: Language | None = None) -> Analysed:
        """Write the tables and the report. Its language is by default that of the essays."""
        return analyze(self._open(), language, self._listener)

    @typed
    def bundle(
        self, *, language: Language | None = None, author: str | Sequence[str] = ()
    ) -> Bundled:
        """Pack the study for publication, as results/bundle.zip. `author` goes in its citation."""
        authors = [author] if isinstance(author, str) else author

        def preview(lines: list[str]) -> None:
            self._listener.notify(joined(lines, "line"))

        return bundle(self._open(), None, language, self._listener, authors, preview)
