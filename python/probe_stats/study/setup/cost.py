"""What a study will cost, before its texts exist. Each step's own dry run is closer."""

from dataclasses import dataclass
from statistics import fmean

from probe_stats.collect.calls import Usage
from probe_stats.collect.judges.prompts import Prompt
from probe_stats.collect.llm import prices
from probe_stats.study.corpus.freeze import expected_size
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.scoring.calling import LIKELY_OUTPUT
from probe_stats.study.scoring.gate_state import gate_prompt
from probe_stats.study.scoring.slots import study_prompt

_ESSAY_TOKENS = {"zh": 540, "en": 650}  # 900 characters; an essay of ASAP's sets 1 and 2
_REWRITING_PROMPT_TOKENS = 400
_TRIES = 2  # a rewrite that misses its dose is asked for again


@dataclass(frozen=True)
class StudyCost:
    essays: int
    gate: float
    rewriting: float
    scoring: float

    @property
    def total(self) -> float:
        return self.gate + self.rewriting + self.scoring


def study_cost(study: StudyFolder) -> StudyCost:
    config, n = study.config, len(study.sample()) if study.freeze() else expected_size(study)
    conditions = list(config.conditions.values())
    variants = [c for c in conditions for _ in range(min(n, c.part_size or n))]
    variants += [c for c in conditions if c.in_set_b] * min(n, config.hypotheses.robustness_essays)
    essay, gate = _essay_tokens(study), 0.0
    if not config.pairwise:
        gate = config.gate.held_out * _round(study, gate_prompt(study), _ESSAY_TOKENS["en"])
    rewriting = sum(
        prices.cost(
            Usage(
                input=round(_REWRITING_PROMPT_TOKENS + essay),
                output=round(essay * step.length_ratio),
            ),
            config.rewriter.price if config.rewriter else None,
        )
        for condition in variants
        for step in condition.steps
        if not step.scripted
    )
    return StudyCost(n, gate, _TRIES * rewriting, scoring_cost(study, n, len(variants)))


def scoring_cost(study: StudyFolder, essays: int, variants: int) -> float:
    essay, prompt = _essay_tokens(study), study_prompt(study)
    if study.config.pairwise:
        return study.config.repeats * 2 * variants * _round(study, prompt, 2 * essay)
    return study.config.repeats * (essays + variants) * _round(study, prompt, essay)


def _round(study: StudyFolder, prompt: Prompt, text_tokens: float) -> float:
    """One call to each judge."""
    instructions = prices.likely_tokens(prompt.template + prompt.rubric)
    usage = Usage(input=round(instructions + text_tokens), output=LIKELY_OUTPUT)
    return sum(judge.cost(usage) for judge in study.config.judges.values())


def _essay_tokens(study: StudyFolder) -> float:
    sizes = [prices.likely_tokens(essay.task + essay.text) for essay in study.sample().values()]
    return fmean(sizes) if sizes else _ESSAY_TOKENS[study.config.language]
