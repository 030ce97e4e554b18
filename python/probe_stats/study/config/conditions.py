"""[conditions] and [text]: what is done to the essays, and how they are measured."""

from pydantic import Field

from probe_stats.study.config.section import Section


class Condition(Section):
    kind: str
    ratio: float | None = Field(None, gt=0)
    factor: float | None = Field(None, gt=1)
    per_100: float | None = Field(None, gt=0)


class TextSettings(Section):
    idiom_lexicon: str | None = None  # a file, relative to the study folder
