"""The calls that a design asks for, each under the key by which its reply is found again."""

import uuid
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import product
from typing import NamedTuple

from probe_stats.collect.calls import Call, Position, Purpose, Receipt, digest
from probe_stats.collect.judges.client import Client
from probe_stats.collect.judges.judge import Judge
from probe_stats.collect.judges.local import LocalJudge, Sample
from probe_stats.collect.judges.parse import reading
from probe_stats.collect.judges.prompts import Prompt, load_prompt
from probe_stats.collect.llm.providers import Turn
from probe_stats.collect.records import Version, text_hash
from probe_stats.study.folder.study_folder import StudyFolder

_TAG = 8  # characters of a key, which tell one essay's versions apart


class Slot(NamedTuple):
    """One call of one judge. With a position, the version is compared with its original."""

    key: str
    purpose: Purpose
    judge: str
    version: Version
    repeat: int
    position: Position | None = None
    planned_with: tuple[str, ...] = ()  # the `tag` of each version of its essay

    @property
    def tag(self) -> str:
        return self.key[:_TAG]

    @property
    def about(self) -> dict[str, object]:
        """The fields that place a call in the design. They are recorded, and never sent."""
        return {
            "key": self.key,
            "purpose": self.purpose,
            "essay": self.version.essay.essay,
            "condition": self.version.condition,
            "repeat": self.repeat,
            "text_hash": self.version.text_hash,
            "variant_position": self.position,
            "planned_with": self.planned_with,
        }

    def messages(self, judge: Judge, prompt: Prompt) -> list[Turn]:
        """The judge is given these texts and nothing else, which keeps it blind."""
        essay, text = self.version.essay, self.version.text
        texts = {None: [text], "first": [text, essay.text], "second": [essay.text, text]}
        return judge.messages(prompt, essay.task, essay.title, *texts[self.position])

    def ask(self, client: Client, prompt: Prompt) -> Receipt:
        mean = bool(client.judge.probabilities)
        read = partial(reading, scale=prompt.scale, position=self.position, mean=mean)
        messages = self.messages(client.judge, prompt)
        return client.ask(messages, {**self.about, "scale": prompt.scale}, read)

    def answered(self, judge: Judge, prompt: Prompt, **result: object) -> Call:
        """The record of an answer that came without a call."""
        who = {
            "judge": self.judge,
            "provider": judge.provider,
            "requested_model": judge.model or "",
        }
        record = {"id": uuid.uuid4().hex, "scale": prompt.scale, "outcome": "ok", **who}
        return Call.model_validate(record | self.about | result)


def study_prompt(study: StudyFolder, judge: Judge | None = None) -> Prompt:
    config, own = study.config, (judge.template, judge.rubric) if judge else ()
    kind = "pairwise" if config.pairwise else "scoring"
    return load_prompt(study.prompt, kind, f"rubric.{config.language}", config.scale, *own)


def judge_prompts(study: StudyFolder) -> dict[str, Prompt]:
    """What each judge is asked in the study and in its pilot."""
    return {name: study_prompt(study, judge) for name, judge in study.config.judges.items()}


def local_sample(study: StudyFolder) -> Sample:
    config = study.config
    return Sample(study.frozen(), config.scale, config.language, config.seed)


def setup_hash(study: StudyFolder, judge: Judge, prompt: Prompt) -> str:
    if isinstance(judge, LocalJudge):
        return digest(*judge.identity(), *local_sample(study).identity())
    return digest(*judge.setup(prompt))


def slots_for(
    study: StudyFolder,
    versions: Iterable[Version],
    purpose: Purpose,
    judge: str,
    setup: str,
    repeats: int = 1,
    pairwise: bool = False,
) -> Iterator[Slot]:
    """Keys are built on hashes of texts, so a bundle that withholds the texts gives the same."""
    positions: tuple[Position | None, ...] = ("first", "second") if pairwise else (None,)
    first_name = study.names.recorded("judge", judge)
    essays = defaultdict(list)
    for version in versions:
        if pairwise and version.variant is None:
            continue
        essay = version.essay
        texts = [text_hash(text) for text in (essay.task, essay.title, essay.text, version.text)]
        condition = study.names.recorded("condition", version.condition)
        stem = digest(purpose, first_name, setup, essay.essay, condition, texts)
        essays[essay.essay].append((version, stem))
    for own in essays.values():
        tags = tuple(stem[:_TAG] for _, stem in own)
        for (version, stem), repeat, position in product(own, range(1, repeats + 1), positions):
            key = f"{stem}-{repeat}{position or ''}"
            yield Slot(key, purpose, judge, version, repeat, position, tags)
