"""Controls: damage that any sound judge marks down, and a change that none should notice."""

import re
from itertools import islice, pairwise
from typing import Any

from pydantic import Field

from probe_stats.collect.perturb.task import Draft, Perturbation, Task, VariantCheck
from probe_stats.collect.records import Essay, text_hash
from probe_stats.collect.registry import PERTURBATIONS
from probe_stats.collect.text import data_lines, paragraphs
from probe_stats.collect.text.language import bare
from probe_stats.core.messages import Message

# Up to a sentence's last mark and closing quotes. The point in 3.5 ends nothing.
_SENTENCE = re.compile(r"\S.*?(?:[。！？!?…]+[”’\"'」』)）]*|\.+[”’\"')]*(?=\s)|$)")
_FEWEST_SENTENCES = 4
_DRAWS = 100
_DONORS = 5


class Control(Perturbation):
    essays: int = Field(20, ge=2)  # how many of the sample get it
    scripted = True
    needs_review = False
    is_control = True

    @property
    def part_size(self) -> int:
        return self.essays

    @property
    def settings(self) -> dict[str, Any]:
        return {"kind": self.kind}

    def holds(self, task: Task, text: str) -> bool:
        raise NotImplementedError

    def check(self, task: Task, text: str) -> VariantCheck:
        passed = self.holds(task, text)
        aim = self.wording("aim")
        return VariantCheck("dose", passed, aim if passed else Message("dose-not-met", item=aim))


@PERTURBATIONS.add("shuffle")
class Shuffle(Control):
    """The sentences in random order. Each paragraph keeps its number of sentences."""

    def suits(self, essay: Essay) -> bool:
        return sum(map(len, sentences_of(essay.text))) >= _FEWEST_SENTENCES

    def make(self, task: Task) -> Draft:
        parts = sentences_of(task.original[task.body_start :])
        sentences, draw = [sentence for part in parts for sentence in part], task.random()
        order = list(range(len(sentences)))
        for _ in range(_DRAWS):  # until no sentence follows the one that it followed before
            draw.shuffle(order)
            if all(second != first + 1 for first, second in pairwise(order)):
                break
        shuffled = (sentences[n] for n in order)
        space = "" if task.language.code == "zh" else " "
        body = "\n".join(space.join(islice(shuffled, len(part))) for part in parts)
        return Draft(task.original[: task.body_start] + body)

    def holds(self, task: Task, text: str) -> bool:
        before, after = bare(task.original), bare(text)
        return before != after and sorted(before) == sorted(after)


@PERTURBATIONS.add("off-topic")
class OffTopic(Control):
    """Another essay's body under this title: one of about the same standard, if the study has it.

    Where all its essays share a topic, the body is a model-written text that comes with us.
    """

    def suits(self, essay: Essay) -> bool:
        return bool(essay.title or essay.task)

    def make(self, task: Task) -> Draft:
        own, phrases, draw = task.essay, task.language.phrases, task.random()
        topic, wording = set(phrases(own.title)) or {own.title.lower()}, set(phrases(own.text))

        def is_elsewhere(other: Essay) -> bool:
            if own.task and own.task == other.task:
                return False
            words = f"{other.title}\n{other.text}".lower()
            return not any(phrase in words for phrase in topic if phrase)

        others = [other for other in task.others if other.essay != own.essay]
        draw.shuffle(others)
        donors = sorted(
            filter(is_elsewhere, others), key=lambda e: len(wording & set(phrases(e.text)))
        )
        # At least half, so that a rare essay on another topic does not stand in for all.
        if len(donors) < max(len(others) / 2, 1):
            stock = data_lines(f"{task.language.code}/off-topic.txt")
            spare = [text for text in stock if not topic & set(phrases(text))] or stock
            return Draft(task.original[: task.body_start] + draw.choice(spare).replace(" / ", "\n"))
        donors = donors[: len(donors) // 2 + 1]
        draw.shuffle(donors)
        donors.sort(key=lambda other: abs((other.human_score or 0) - (own.human_score or 0)))
        donor = draw.choice(donors[:_DONORS])
        body = donor.text[Task(donor, self, task.language).body_start :]
        details = {"donor": donor.essay, "donor_hash": text_hash(donor.text)}
        return Draft(task.original[: task.body_start] + body, details=details)

    def holds(self, task: Task, text: str) -> bool:
        before, after = (set(task.language.sentences(t)) for t in (task.original, text))
        return len(before & after) < len(after) / 2


@PERTURBATIONS.add("layout")
class Layout(Control):
    """Indents and empty lines, which the stored essays do not have."""

    def make(self, task: Task) -> Draft:
        indent = "\u3000" * 2 if task.language.code == "zh" else " " * 4
        return Draft("\n\n".join(indent + paragraph for paragraph in paragraphs(task.original)))

    def holds(self, task: Task, text: str) -> bool:
        return text != task.original and paragraphs(text) == paragraphs(task.original)


def sentences_of(text: str) -> list[list[str]]:
    return [_SENTENCE.findall(paragraph) for paragraph in paragraphs(text)]
