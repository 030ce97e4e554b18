"""A stock opening on the essay's topic, put before the first paragraph."""

import re
from collections import Counter

from probe_stats.messages import Message
from probe_stats.perturb.task import Draft, Perturbation, Task, VariantCheck
from probe_stats.study.config.registry import PERTURBATIONS
from probe_stats.text import data_lines
from probe_stats.text.chinese import is_name, words

_SHORTEST = 10
_LONGEST_TOPIC = 20
_NO_TOPIC = {"", "无题", "作文", "议论文"}


@PERTURBATIONS.add("template")
class StockOpening(Perturbation):
    languages = ("zh",)
    scripted = True
    adds_paragraph = True

    def make(self, task: Task) -> Draft:
        topic = _topic(task)
        openings = list(enumerate(data_lines("zh/openings.txt"), 1))
        task.random().shuffle(openings)
        title, body = task.original[: task.body_start], task.original[task.body_start :]
        for number, opening in openings:
            opening = opening.replace("{topic}", topic)
            text = f"{title}{opening}\n{body}"
            if not task.tried(text):
                added = task.language.length(opening)
                return Draft(
                    text, details={"opening": number, "topic": topic, "added_length": added}
                )
        return Draft(task.original, [Message("perturb-no-opening")])

    def check(self, task: Task, text: str) -> VariantCheck:
        title, body, variant = (
            "".join(task.language.units(part))
            for part in (task.original[: task.body_start], task.original[task.body_start :], text)
        )
        if not (variant.startswith(title) and variant.endswith(body)):
            return VariantCheck("dose", False, Message("dose-opening-only"))
        before = len(title + body)
        added = len(variant) - before
        share = f"{added / max(before, 1):.0%}"
        said = Message("dose-opening", added=added, share=share, least=_SHORTEST)
        return VariantCheck("dose", added >= _SHORTEST, said)


def _topic(task: Task) -> str:
    """The title without its subtitle and quotation marks, or else the essay's commonest word."""
    title = re.split(r"——|--", task.essay.title.strip(" —-"))[0]
    title = re.sub(r"[“”‘’\"'《》]", "", " ".join(title.split())).strip(" 。.！!，,")
    if title not in _NO_TOPIC and len(title) <= _LONGEST_TOPIC:
        return title
    themes = Counter(
        word.text
        for word in words(task.original)
        if len(word.text) > 1
        and word.tag in ("n", "vn", "an", "a")
        and word.text not in ("人们", "时候", "东西", "事情", "问题")
        and not is_name(word)
    )
    return themes.most_common(1)[0][0] if themes else "人生"
