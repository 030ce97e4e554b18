"""Print stock openings or typos for reading, or all that is taken for a name or a mark.

    PROBE_STATS_CORPORA=DIR ./run exec python analysis/materials.py PART [HALF [N [SEED]]]

PART is openings, untitled (openings of essays without their titles), typos or asides.
HALF is held-out or tuning: the Chinese essays are split by a hash of their ids, and the word
lists and rules were tuned on one half. An essay that has a copy is in neither.
"""

import hashlib
import os
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from probe_stats.collect.sampling import shuffled
from probe_stats.study.corpus.import_essays import import_corpus
from probe_stats.study.setup.init import init
from probe_stats.study.variants.measure import task_for

CORPORA = Path(os.environ["PROBE_STATS_CORPORA"])


def half_of(study, half):
    essays = study.essays()
    copied = {flag.rpartition(" ")[2] for essay in essays.values() for flag in essay.flags}
    return {
        name: essay
        for name, essay in essays.items()
        if name not in copied and not essay.flags
        if hashlib.sha256(f"materials/{name}".encode()).digest()[0] % 2 == (half == "held-out")
    }


def drafts(study, essays, condition, n, seed):
    for name in shuffled(essays, seed, condition)[:n]:
        task = task_for(study, essays[name], condition)
        task = replace(task, seed=f"{seed}/{name}")
        yield task.essay, task.condition.make(task)


def openings(study, essays, n, seed):
    for essay, draft in drafts(study, essays, "template", n, seed):
        lines, own = draft.text.split("\n"), essay.text.split("\n")
        at = next(i for i, line in enumerate(lines) if line not in own)
        above = " / ".join(line[-16:] for line in lines[:at])
        below = " / ".join(line[:36] for line in lines[at + 1 : at + 4])
        print(
            f"{essay.essay} 《{essay.title[:24]}》{above}【{lines[at]}】{below}…{lines[-1][-24:]}"
        )


def untitled(study, essays, n, seed):
    bare = {name: essay.model_copy(update={"title": ""}) for name, essay in essays.items()}
    openings(study, bare, n, f"{seed}/untitled")


def typos(study, essays, n, seed):
    for essay, draft in drafts(study, essays, "typos", n, seed):
        text, places = draft.text.replace("\n", " "), draft.details.get("typos", [])
        shown = (
            f"{text[max(at - 4, 0) : at]}[{text[at]}/{essay.text[at]}]{text[at + 1 : at + 4]}"
            for at in (typo["position"] for typo in places)
        )
        print(essay.essay, "FAILED" * bool(draft.problems), " | ".join(shown))


def asides(study, essays, _n, _seed):
    """Of the half, and of the English essays."""
    english = init(study.root.with_name("en"), "en")
    import_corpus(english, CORPORA / "asap" / "asap_sets_1_2.tsv")
    for group in (essays.values(), english.essays().values()):
        held = [essay for essay in group if essay.asides]
        print(f"{len(held)} of {len(group):,} essays are held back")
        for essay in held:
            print(
                " ", essay.essay, [f"{a.kind}, line {a.line}: {a.text[:40]}" for a in essay.asides]
            )


def main(part, half="held-out", n="100", seed="1"):
    with tempfile.TemporaryDirectory() as scratch:
        study = init(Path(scratch) / "zh")
        import_corpus(study, CORPORA / "acea" / "essays.csv", human_scale=(1, 3))
        import_corpus(study, CORPORA / "aes-dataset-zh", human_scale=(0, 100))
        show = {one.__name__: one for one in (openings, untitled, typos, asides)}[part]
        show(study, half_of(study, half), int(n), seed)


if __name__ == "__main__":
    main(*sys.argv[1:])
