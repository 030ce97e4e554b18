"""study.toml, checked once. A mistake is reported by key, with the allowed values."""

import re
import tomllib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    SerializeAsAny,
    ValidationError,
    create_model,
    field_validator,
    model_validator,
)

from probe_stats.collect.calls import REWRITER, Purpose
from probe_stats.collect.judges.judge import Judge
from probe_stats.collect.llm.prices import Budget
from probe_stats.collect.perturb.task import Perturbation
from probe_stats.collect.records import ORIGINAL
from probe_stats.collect.registry import JUDGES, PERTURBATIONS
from probe_stats.core.errors import InputError, quoted
from probe_stats.core.messages import Message, catalogue, joined
from probe_stats.core.settings import Mistake, Scale, Settings
from probe_stats.core.tables import fold, read_text
from probe_stats.effects.controls import controls_among
from probe_stats.effects.questions.question import StudyQuestion, study_questions

FORMAT = 2
_MAX_BYTES = 1_000_000
RESERVED = {"conditions": (ORIGINAL, "原文"), "judges": ("pooled", "teachers", REWRITER)}
_AnyCondition = Annotated[SerializeAsAny[Perturbation], BeforeValidator(PERTURBATIONS.build)]
_AnyJudge = Annotated[SerializeAsAny[Judge], BeforeValidator(JUDGES.build)]


class TextSettings(Settings):
    idiom_lexicon: str | None = None  # a file, relative to the study folder

    @field_validator("idiom_lexicon")
    @classmethod
    def _on_any_system(cls, name: str | None) -> str | None:
        return name and name.replace("\\", "/")


class Gate(Settings):
    essay_set: Literal[1, 2] = 2
    reference: float | None = Field(None, gt=0, le=1)  # None: the published QWK for the set
    held_out: int = Field(100, ge=20, le=1000)
    development: int = Field(50, ge=10, le=500)


class Hypotheses(Settings):
    """Thresholds are in human SD. A part left unset goes to the condition of that kind."""

    expand: str | None = None
    compress: str | None = None
    idioms: str | None = None
    typos: str | None = None
    length_threshold: float = Field(0.3, ge=0)
    idioms_threshold: float = Field(0.2, ge=0)
    equivalence_margin: float = Field(0.2, gt=0)
    typo_ratio: float = Field(2, gt=0)
    typo_convention: Literal["gaokao", "gaokao-lenient", "guangdong-2012", "none"] = "gaokao"
    robustness_tolerance: float = Field(0.3, gt=0)
    robustness_essays: int = Field(20, ge=2)


def _key(question: StudyQuestion) -> Any:
    """A key that is not set is in no registration."""
    return Annotated[question.setting, AfterValidator(question.tidied)] | None, None


if TYPE_CHECKING:
    FurtherQuestions = Settings
else:
    FurtherQuestions = create_model(
        "FurtherQuestions", __base__=Settings, **{own.key: _key(own) for own in study_questions()}
    )


def asked(settings: Settings) -> list[tuple[StudyQuestion, Any]]:
    """The questions that [questions] turns on, each with its value."""
    return [(own, value) for own in study_questions() if (value := getattr(settings, own.key))]


class Teachers(Settings):
    count: int = Field(2, ge=1, le=20)
    essays: int = Field(30, ge=2)
    conditions: list[str] | None = None  # all of them unless named


class Config(Settings):
    format: int = Field(ge=1, le=FORMAT, strict=True)
    title: str = ""
    exploratory: bool | None = None  # no gate, no review of scripted variants, no registration
    by: str | None = None  # the column of the essays' table that holds each writer's group
    language: Literal["zh", "en"] = "zh"
    seed: int = Field(1, ge=0)
    repeats: int = Field(3, ge=1, le=100)
    scoring: Literal["absolute", "pairwise"] = "absolute"
    scale: Scale
    human_sd: float | None = Field(None, gt=0)
    budget: Budget = Budget()
    drift_texts: int = Field(5, ge=0, le=20)
    text: TextSettings = TextSettings()
    conditions: dict[str, _AnyCondition]
    judges: dict[str, _AnyJudge] = {}
    rewriter: _AnyJudge | None = None
    gate: Gate = Gate()
    hypotheses: Hypotheses = Hypotheses()
    questions: FurtherQuestions = FurtherQuestions()
    teachers: Teachers = Teachers()

    @property
    def pairwise(self) -> bool:
        return self.scoring == "pairwise"

    @property
    def models(self) -> dict[str, Judge]:
        """The judges, and the rewriter under the name that its calls are recorded with."""
        return self.judges | ({REWRITER: self.rewriter} if self.rewriter else {})

    @property
    def simulated(self) -> list[str]:
        return [name for name, judge in self.judges.items() if judge.simulated]

    @property
    def probes(self) -> dict[str, Perturbation]:
        """The conditions under study: all but the controls."""
        return {name: own for name, own in self.conditions.items() if not own.is_control}

    @property
    def controls(self) -> dict[str, Perturbation]:
        return {name: own for name, own in self.conditions.items() if own.is_control}

    @property
    def to_review(self) -> list[str]:
        """The conditions whose variants count only once a person has approved them."""
        return [
            name
            for name, own in self.conditions.items()
            if own.needs_review and not (self.exploratory and own.scripted)
        ]

    @property
    def files(self) -> list[str]:
        """The prompts that its conditions and judges name."""
        conditions = [name for own in self.conditions.values() for name in own.files]
        return conditions + [name for judge in self.judges.values() for name in judge.files]

    @property
    def purpose(self) -> Purpose:
        """Of its calls. Those of an exploratory study are the pilot of what it may grow into."""
        return "pilot" if self.exploratory else "score"

    @property
    def reprompted(self) -> dict[str, str]:
        """Each judge that is another's model under a different prompt, with that other's name."""
        first: dict[str, str] = {}
        for name in sorted(self.judges, key=lambda name: bool(self.judges[name].files)):
            first.setdefault(fold(self.judges[name].model or ""), name)
        alike = {name: first[fold(judge.model or "")] for name, judge in self.judges.items()}
        return {
            n: other
            for n, other in alike.items()
            if self.judges[n].files != self.judges[other].files
        }

    @property
    def pooled(self) -> list[str]:
        """The judges that count as models of their own."""
        return [n for n, judge in self.judges.items() if judge.pooled and n not in self.reprompted]

    def role(self, judge: str) -> str:
        """Its `provider` in a table of scores."""
        return "prompt" if judge in self.reprompted else self.judges[judge].role

    @model_validator(mode="after")
    def _questions_suit_the_scale(self) -> Self:
        for question, value in asked(self.questions):
            try:
                question.check_scale(value, self.scale.min, self.scale.max)
            except InputError as error:
                raise Mistake(f"questions.{question.key}", error.message) from None
        return self

    @field_validator("drift_texts")
    @classmethod
    def _enough_to_test(cls, n: int) -> int:
        if 0 < n < 3:
            raise InputError("drift-too-few")
        return n

    @field_validator("conditions", "judges")
    @classmethod
    def _usable_names(cls, named: dict[str, Any], info: Any) -> dict[str, Any]:
        taken = set(RESERVED[info.field_name])
        for name in named:
            if fold(name) in taken:
                raise InputError("config-name-taken", name=quoted(name))
            if not fold(name) or name != name.strip() or re.search(r"[@,]", name):
                raise InputError("config-name-unusable", name=quoted(name))
            taken.add(fold(name))
        return named

    @field_validator("conditions")
    @classmethod
    def _linked(cls, conditions: dict[str, Perturbation]) -> dict[str, Perturbation]:
        for name, condition in conditions.items():
            try:
                if condition.is_control and controls_among([name]) != {name: condition.kind}:
                    raise Mistake("kind", "config-control-name", name=condition.kind)
                condition.link(conditions)
            except Mistake as mistake:
                mistake.key = f"{name}.{mistake.key}"
                raise
        return conditions


def load_config(path: Path, text: str = "") -> Config:
    """`text` stands in for what the file holds."""
    config = parse_config(text or read_text(path, _MAX_BYTES), path.name)
    for name, condition in config.conditions.items():
        try:
            condition.read_files(path.parent)
        except Mistake as mistake:
            key = f"conditions.{name}.{mistake.key}"
            raise InputError("config-mistake", file=path.name, key=key, what=mistake) from None
    return config


def parse_config(text: str, name: str = "study.toml") -> Config:
    try:
        settings = tomllib.loads(re.sub(r"\r\n?", "\n", text))
    except (ValueError, RecursionError) as error:
        invalid = Message("config-not-toml", file=name, cause=error)
        raise InputError(joined([invalid, _advice(text, error)], "line")) from None
    if isinstance(settings.get("format"), int) and settings["format"] > FORMAT:
        raise InputError("config-newer", file=name, format=settings["format"])
    try:
        return Config.model_validate(settings)
    except ValidationError as error:
        raise InputError(joined((_explain(name, e) for e in error.errors()), "line")) from None


def _advice(text: str, error: Exception) -> str:
    """What an input method or a pasted web page has left in the line at fault."""
    at = re.search(r"at line (\d+)", str(error))
    line = re.split(r"\r\n?|\n", text)[int(at[1]) - 1 if at else -1].partition("#")[0]
    if re.search("[\xa0\u3000]", line):
        return Message("config-wide-space")
    if wide := re.search("[“”‘’，＝｛｝【】［］０-９．]", line):
        return Message("config-wide-mark", mark=quoted(wide[0]))
    return ""


def _explain(file: str, error: Any) -> Message:
    keys, kind, context = list(error["loc"]), error["type"], error.get("ctx", {})
    if kind == "value_error":
        what = context["error"]
        keys += [what.key] if isinstance(what, Mistake) else []
    elif kind in ("missing", "model_type", "dict_type"):
        what = Message("config-required" if kind == "missing" else "config-table")
    else:
        given = quoted(error["input"])
        if isinstance(error["input"], str) and error["input"].isdigit():
            given = Message("config-no-quotes", given=given)
        codes = filter(catalogue.has, (f"config-rule-{k}" for k in (kind, kind.split("_")[0])))
        rules = (Message(code, limit=list(context.values())) for code in codes)
        what = Message("config-invalid", rule=next(rules, error["msg"]), given=given)
    return Message("config-mistake", file=file, key=".".join(map(str, keys)), what=what)
