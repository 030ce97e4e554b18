"""A stock opening, put before the first paragraph. It names a topic only if that is certain."""

import re
from collections import Counter

from probe_stats.collect.perturb.task import Draft, Perturbation, Task, VariantCheck
from probe_stats.collect.registry import PERTURBATIONS
from probe_stats.collect.text import data_lines
from probe_stats.collect.text.front import LONGEST_TITLE, is_addressed
from probe_stats.collect.text.language import bare
from probe_stats.collect.text.lists import word_list
from probe_stats.core.messages import Message

_SHORTEST = 10
_SLOT = re.compile(r"\{(topic|title)\}")
_NO_TITLE = re.compile(r"^(?:无题|议论文)?$|作文|[:：]$")
_IN_TITLE, _UNTITLED = 4, 8  # how often an essay must name its topic


@PERTURBATIONS.add("template")
class StockOpening(Perturbation):
    languages = ("zh",)
    scripted = True
    adds_paragraph = True

    def make(self, task: Task) -> Draft:
        slot, topic = _subject(task)
        openings = list(enumerate(data_lines("zh/openings.txt"), 1))
        task.random().shuffle(openings)
        start = task.opening_starts(task.original)[-1]
        for number, opening in openings:
            if "".join(_SLOT.findall(opening)) != slot:
                continue
            opening = opening.replace(f"{{{slot}}}", topic)
            text = f"{task.original[:start]}{opening}\n{task.original[start:]}"
            if not task.tried(text):
                added = task.language.length(opening)
                return Draft(
                    text, details={"opening": number, "topic": topic, "added_length": added}
                )
        return Draft(task.original, [Message("perturb-no-opening")])

    def check(self, task: Task, text: str) -> VariantCheck:
        original, variant = task.original, bare(text)
        if not any(
            variant.startswith(bare(original[:start])) and variant.endswith(bare(original[start:]))
            for start in task.opening_starts(original)
        ):
            return VariantCheck("dose", False, Message("dose-opening-only"))
        before = len(bare(original))
        added = len(variant) - before
        share = f"{added / max(before, 1):.0%}"
        said = Message("dose-opening", added=added, share=share, least=_SHORTEST)
        return VariantCheck("dose", added >= _SHORTEST, said)


def _subject(task: Task) -> tuple[str, str]:
    """The slot of the openings that suit the essay, and what fills it. Both may be empty."""
    if is_addressed(task.original):
        return "", ""
    title = _title(task.essay.title)
    themes = sorted(word_list("zh/themes.txt"))
    counts = Counter({theme: task.basis.count(theme) for theme in themes})
    (first, most), (_, next_most) = counts.most_common(2)
    if title:
        if [theme for theme in themes if theme in title] == [first] and most >= _IN_TITLE:
            return "topic", first
        return "title", title
    concludes = first in task.basis.rpartition("\n")[2]
    return ("topic", first) if concludes and most >= max(_UNTITLED, 3 * next_most) else ("", "")


def _title(title: str) -> str:
    """As it can be quoted. Empty if it is a whole task, or a mere label."""
    title = re.sub(r"——|--", "——", " ".join(title.split())).strip(" —-。.，,")
    if re.fullmatch(r"《[^《]*》|“[^“]*”", title):
        title = title[1:-1]
    if len(title) > LONGEST_TITLE or _NO_TITLE.search(title):
        return ""
    if title.count("“") != title.count("”") or '"' in title:
        return re.sub('[“”"]', "", title)
    return title.translate(str.maketrans("“”", "‘’"))
