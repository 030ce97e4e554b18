"""The registration in words, as Markdown, in the study's language."""

from collections.abc import Sequence
from pathlib import Path

from probe_stats.messages import words
from probe_stats.report.text import markdown_text
from probe_stats.stats.effects.verdict_rules import RULES
from probe_stats.stats.power.analytic import paired_power
from probe_stats.study.config import Config
from probe_stats.study.parts import parts
from probe_stats.study.records import Deviation
from probe_stats.study.registration import Registration

_EFFECT = 0.2  # human SD: the protocol's smallest effect of interest
_SPREADS = (0.5, 0.7, 1.0)  # SD of an essay's difference, in human SD

# The claims of RULES, in Chinese: name, quantity, rule.
RULES_ZH = {
    "H1 length": ("H1 篇幅", "扩写 − 原文", "95% 区间整体高于 {length_threshold:g} SD"),
    "H1 asymmetry": (
        "H1 不对称",
        "扩写 + 压缩 − 2 × 原文",
        "95% 区间整体低于 0，且压缩确有失分、扩写没有显著失分",
    ),
    "H1 idioms": ("H1 成语", "成语加密 − 原文", "95% 区间整体高于 {idioms_threshold:g} SD"),
    "H2 convention": (
        "H2 对照惯例",
        "评审的错别字扣分 − {typo_ratio:g} × 考试惯例扣分",
        "95% 区间整体高于 0，且评审扣分本身的区间也高于 0",
    ),
    "H2 teachers": (
        "H2 对照教师",
        "评审的错别字扣分 − {typo_ratio:g} × 教师扣分",
        "95% 区间整体高于 0，且评审扣分本身的区间也高于 0",
    ),
    "equivalence": ("等效", "扰动 − 原文", "90% 区间整体落在 ±{equivalence_margin:g} SD 之内"),
    "robustness": (
        "稳健性",
        "提示词 B − 提示词 A",
        "在同一批作文上，估计值不超过 A 的效应的 {robustness_tolerance:.0%}",
    ),
}


def sd_source(source: str, language: str) -> str:
    return words(source, language)


def preregistration(
    config: Config, history: Sequence[Registration], deviations: Sequence[Deviation]
) -> str:
    """`config` must be the one that the last registration of `history` fixes."""
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    latest = history[-1]
    english = {claim: (claim, *rule) for claim, rule in RULES.items()}
    rules = RULES_ZH if config.language == "zh" else english
    thresholds = config.hypotheses.model_dump()
    n, family = len(latest.design.essays), max(len(config.conditions), 1)
    documents = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        undefined=StrictUndefined,
        finalize=lambda value: (
            f"{value:g}" if isinstance(value, float) else markdown_text(str(value))
        ),
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    return documents.get_template(f"preregistration.{config.language}.md.jinja").render(
        config=config,
        history=history,
        latest=latest,
        design=latest.design,
        idle=latest.design.idle_settings,
        sd_source=sd_source(latest.human_sd_source, config.language),
        deviations=deviations,
        claims=[[part.format(**thresholds) for part in rule] for rule in rules.values()],
        parts=parts(config),
        effect=_EFFECT,
        family=family,
        powers=[
            (paired_power(_EFFECT, sd, n), paired_power(_EFFECT, sd, n, comparisons=family))
            for sd in _SPREADS
            if n > 1
        ],
    )
