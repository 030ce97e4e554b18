"""Count the keys and the text that a review takes on the page.

    PROBE_STATS_CORPORA=DIR ./run exec python analysis/review_effort.py [ESSAYS [WIDTH HEIGHT]]

The page gets five variants of each of 120 ACEA essays, and Chromium approves them all. Before each
approval, every marked change must have been in the window; the script checks that by itself.
The typos and openings are the real scripts'. The rewrites are mechanical stand-ins at the real
doses, in two styles, since a model may keep the student's wording or change much of it.
The text on screen is given as a share of both texts in full.
"""

import os
import random
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "python"))

from probe_stats.collect.text import word_list
from probe_stats.collect.text.chinese import words
from probe_stats.study.corpus.freeze import freeze_corpus
from probe_stats.study.corpus.import_essays import import_corpus
from probe_stats.study.review.export import export_review
from probe_stats.study.setup.init import init
from probe_stats.study.variants.measure import language_of, measured_variant
from probe_stats.study.variants.perturb import Request, make_variants
from support.browser import chromium, started, visitor

SETTINGS = """format = 2
scale = { min = 0, max = 60 }
human_sd = 6
[conditions]
expand = { kind = "length", ratio = 1.3 }
compress = { kind = "length", ratio = 0.7 }
idioms = { kind = "idioms", factor = 2 }
template = { kind = "template" }
typos = { kind = "typos", per_100 = 1 }
"""
REWORDED = {"close": 0.05, "free": 0.4}  # the share of words that expand and compress also replace
CLAUSE = re.compile(r"[^，。！？；\n]+[，。！？；]?|[\s\S]")

# Each changed character that is in the window now is struck off. Gives how many are left.
LOOK = """() => {
  const view = document.getElementById("reading").getBoundingClientRect(), range = new Range();
  const walk = document.createTreeWalker(document.getElementById("texts"), NodeFilter.SHOW_TEXT);
  let left = 0;
  for (let node; (node = walk.nextNode()); ) {
    if (!node.parentNode.closest("ins, del")) continue;
    node.unseen = (node.unseen ?? [...Array(node.length).keys()]).filter((i) => {
      range.setStart(node, i), range.setEnd(node, i + 1);
      const { top, bottom } = range.getBoundingClientRect();
      return node.data[i].trim() && (top < view.top - 1 || bottom > view.bottom + 1);
    });
    left += node.unseen.length;
  }
  return left;
}"""
SCREEN = """() => ({
  condition: page.item.condition,
  done: page.tally().done,
  text: document.getElementById("reading").innerText.replace(/\\s/g, "").length,
})"""


def resized(text, ratio, share, others, draw):
    """Words replaced, and then clauses dropped or taken from other essays, all over the text."""
    vocabulary = [word for word, _ in words(draw.choice(others)) if word.isalpha()]
    goal = ratio * len(text)
    swapped = (
        draw.choice(vocabulary) if word.isalpha() and draw.random() < share else word
        for word, _ in words(text)
    )
    clauses = CLAUSE.findall("".join(swapped))
    while ratio > 1 and len("".join(clauses)) < goal - 5:
        clause = draw.choice(CLAUSE.findall(draw.choice(others))).strip("，。！？；\n")
        clauses.insert(draw.randrange(len(clauses)), clause and f"{clause}，")
    while ratio < 1 and len("".join(clauses)) > goal + 5:
        if clauses[index := draw.randrange(len(clauses))] != "\n":
            del clauses[index]
    return "".join(clauses)


def with_idioms(text, count, draw):
    idioms = sorted(idiom for idiom in word_list("zh/idioms.txt") if len(idiom) == 4)
    places = [found.start() for found in re.finditer(r"\w{4}[，。]", text)]
    for at in draw.sample(places, min(max(count, 2), len(places))):
        text = text[:at] + draw.choice(idioms) + text[at + 4 :]
    return text


def study_of(folder, size, share):
    study = init(folder, settings=SETTINGS)
    corpus = Path(os.environ["PROBE_STATS_CORPORA"]) / "acea" / "essays.csv"
    import_corpus(study, corpus, human_scale=(1, 3))
    freeze_corpus(study, n=size, reserve=0)
    make_variants(study, Request(conditions=["template", "typos"]))
    draw, essays = random.Random(1), list(study.sample().values())
    others = [essay.text for essay in essays]
    for essay in essays:
        count = len(language_of(study).idioms(essay.text))
        for condition in ("expand", "compress", "idioms"):
            for _ in range(500):
                if condition == "idioms":
                    text = with_idioms(essay.text, count, draw)
                else:
                    ratio = study.config.conditions[condition].dose
                    text = resized(essay.text, ratio, share, others, draw)
                variant = measured_variant(study, essay, condition, text, "import")
                if variant.status == "ok":
                    break
            study.variant_log.append(variant)
    return study


def effort(browser, path, total, window):
    """Space until no change is left unseen, and then A."""
    keys, text = Counter(), Counter()
    with visitor(browser, *window) as visit:
        page = started(visit(path))
        while (screen := page.evaluate(SCREEN))["done"] < total:
            text[screen["condition"]] += screen["text"]
            while page.evaluate(LOOK):
                top = page.evaluate("reading.scrollTop")
                page.keyboard.press("Space")
                page.wait_for_function("(top) => reading.scrollTop !== top", arg=top)
                keys[screen["condition"]] += 1
            page.keyboard.press("a")
            keys[screen["condition"]] += 1
    return keys, text


def main(essays=120, width=1366, height=768):
    with (
        tempfile.TemporaryDirectory() as scratch,
        chromium("--disable-smooth-scrolling") as browser,
    ):
        for style, share in REWORDED.items():
            study = study_of(Path(scratch) / style, essays, share)
            form, originals, whole = export_review(study), study.essays(), Counter()
            for variant in form.variants.values():
                both = originals[variant.essay].text + variant.text
                whole[variant.condition] += len("".join(both.split()))
            keys, text = effort(browser, form.path, len(form.variants), (width, height))
            print(f"{style} rewrites, {len(form.variants)} variants, {width} × {height}")
            print(f"  keys: {keys.total():,}")
            print("    " + ", ".join(f"{name} {n:,}" for name, n in keys.items()))
            print(f"  characters: {text.total():,}, or {text.total() / whole.total():.0%}")
            print(
                "    " + ", ".join(f"{c} {n / whole[c]:.0%}" for c, n in text.items()), flush=True
            )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
