"""Marked essays, and a loopback grader of them whose every bias is known."""

import random
from functools import cache
from statistics import NormalDist

from probe_stats.study.folder.study_folder import StudyFolder
from support.essays import ZH
from support.studies import essay_text, write_rows

SOUND = {"typos": -4, "shuffle": -9, "off-topic": -20}  # points, by condition


def quality(place, n):
    """Evenly spread over a normal curve, in an order that mixes the groups."""
    return round(NormalDist(40, 6).inv_cdf((place * 7 % n + 0.5) / n))


def marked_essays(path, groups):
    """An essay for each label in `groups`. Its mark is its quality, give or take a point."""
    rows = []
    for place, group in enumerate(groups):
        text, mark = f"{essay_text(place)}\n{ZH}", quality(place, len(groups)) + place % 3 - 1
        rows.append((f"E{place:02}", f"第{place:02}题", text, mark, group))
    return write_rows(path, ["essay", "title", "text", "score", "class"], rows)


def grader(root, effects=SOUND, groups=None, noise=1, prompts=None):
    """A reply function for the study at `root`.

    `groups` has the points that a group gets on top. `prompts` has other `effects` for a prompt
    that holds certain words.
    """

    @cache
    def versions():
        return sorted(StudyFolder(root).versions(), key=lambda version: -len(version.text))

    draw = random.Random(1)

    def reply(request):
        prompt = request.prompt
        own = next(v for v in versions() if v.essay.title in prompt and v.text.strip() in prompt)
        planted = next((e for words, e in (prompts or {}).items() if words in prompt), effects)
        n = len({version.essay.essay for version in versions()})
        score = quality(int(own.essay.essay[1:]), n) + planted.get(own.condition, 0)
        score += (groups or {}).get(own.essay.group, 0) + draw.randint(-noise, noise)
        return f'{{"score": {min(max(score, 0), 60)}}}'

    return reply
