"""Measure the perturbations on real essays: typos, idiom counts, and a misbehaving rewriter.

    PROBE_STATS_CORPORA=DIR ./run exec python analysis/perturbations.py [PART...]
    PROBE_STATS_CORPORA=DIR ./run exec python analysis/perturbations.py sample SEED [PER_100]

The parts are typos, idioms, rewriter and english. The exit status is 1 if a goal is missed.
`sample` prints 100 typos in their sentences, for reading.
"""

import csv
import os
import random
import re
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import rjieba

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "python"))

from probe_stats.collect.text import language_for, read_lexicon
from probe_stats.study.corpus.clean import clean_corpus
from probe_stats.study.corpus.import_essays import import_corpus
from probe_stats.study.setup.init import init
from probe_stats.study.variants.measure import automatic_checks
from probe_stats.study.variants.perturb import Request, make_variants
from support import spawn
from support.loopback import Loopback
from support.rewriters import MISBEHAVIOURS, faithful, fenced, rewritten

CORPORA = Path(os.environ["PROBE_STATS_CORPORA"])
ACEA = CORPORA / "acea" / "essays.csv"
TYPOS = 'typos = { kind = "typos", per_100 = 1 }'
REWRITES = """expand = { kind = "length", ratio = 1.3 }
compress = { kind = "length", ratio = 0.7 }
idioms = { kind = "idioms", factor = 2 }
"""


def new_study(scratch, conditions, top="", corpus=ACEA, **options):
    settings = f"format = 2\nscale = {{ min = 0, max = 60 }}\n{top}\n[conditions]\n{conditions}"
    study = init(Path(tempfile.mkdtemp(dir=scratch)), settings=settings)
    import_corpus(study, corpus, **(options or {"human_scale": (1, 3)}))
    clean_corpus(study, "keep")
    return study


def differences(original, text):
    return [(i, a, b) for i, (a, b) in enumerate(zip(original, text, strict=True)) if a != b]


def typos(scratch):
    """Judged from the texts themselves, not from the variants' own measures."""
    first, again, other = (new_study(scratch, TYPOS, f"seed = {seed}") for seed in (1, 1, 2))
    start = time.perf_counter()
    spawn("perturb", "--study", first.root)
    seconds = time.perf_counter() - start
    for study in (again, other):
        make_variants(study, Request())
    texts, same, reseeded = (
        {v.essay: v.text for v in s.variant_log} for s in (first, again, other)
    )
    common = set((CORPORA / "common-characters" / "level-1.txt").read_text("utf-8").split())
    essays = first.essays()
    exact = unflagged = unlogged = 0
    wrong, kinds = [], set()
    for variant in first.variant_log:
        original, logged = essays[variant.essay].text, variant.details["typos"]
        changed = differences(original, variant.text)
        met = len(changed) == round(len("".join(original.split())) / 100)
        exact += met
        unflagged += not met and variant.status == "ok"
        unlogged += [i for i, _, _ in changed] != [typo["position"] for typo in logged]
        wrong += [character for _, _, character in changed]
        kinds |= {typo["wrong"] for typo in logged}
    rare = sum(character not in common for character in wrong)
    print(f"Typos at 1 per 100, on {len(essays):,} essays")
    print(f"  exact dose: {exact:,} ({exact / len(essays):.1%}); short and not failed: {unflagged}")
    print(f"  typos: {len(wrong):,}, of {len(kinds):,} kinds; outside the common 3,500: {rare}")
    print(f"  essays with a change other than the logged typos: {unlogged}")
    print(f"  the same seed gives the same texts: {texts == same}")
    print(f"  essays that another seed changes: {sum(texts[n] != reseeded[n] for n in texts):,}")
    print(f"  whole process: {seconds:.1f} s")
    series = "".join(f'"{r}" = {{ kind = "typos", per_100 = {r} }}\n' for r in (0.5, 2, 3))
    print(f"  exact dose at other rates: {usable_shares(new_study(scratch, series))}")
    faults = unflagged + unlogged + rare
    in_time = seconds < 60 or len(essays) < 1000  # the goal is for the whole corpus
    return exact >= 0.98 * len(essays) and not faults and texts == same and in_time


def usable_shares(study):
    made = make_variants(study, Request()).made
    usable = Counter(variant.condition for variant in made if variant.status == "ok")
    return ", ".join(f"{name}: {n / len(study.sample()):.1%}" for name, n in usable.items())


def english(scratch):
    series = "".join(f'"{r}" = {{ kind = "spelling", per_100 = {r} }}\n' for r in (1, 2, 5))
    asap = CORPORA / "asap" / "asap_sets_1_2.tsv"
    study = new_study(scratch, series, 'language = "en"', asap, essay_set=2)
    print(f"Spelling on {len(study.sample()):,} essays of ASAP set 2")
    print(f"  exact dose by rate: {usable_shares(study)}")
    return True


def sample(scratch, seed, rate="1"):
    study = new_study(scratch, TYPOS.replace("= 1 ", f"= {rate} "))
    made = [v for v in make_variants(study, Request()).made if v.status == "ok"]
    every = [(variant, typo) for variant in made for typo in variant.details["typos"]]
    drawn = random.Random(int(seed)).sample(every, min(100, len(every)))
    for number, (variant, typo) in enumerate(drawn, 1):
        context = variant.text[max(typo["position"] - 8, 0) : typo["position"] + 9]
        print(number, f"{typo['right']}→{typo['wrong']}", context.replace("\n", " "))


def idioms(_scratch):
    """Occurrences in running text. The corrections were drawn up on the odd-numbered essays."""
    path = CORPORA / "thuocl-idioms" / "THUOCL_chengyu.txt"
    reference = {line.split()[0] for line in path.read_text("utf-8-sig").splitlines() if line}
    listed = re.compile("|".join(sorted(reference, key=len, reverse=True)))
    with ACEA.open(encoding="utf-8", newline="") as file:
        acea = [row["text"] for row in csv.DictReader(file)]
    others = sorted((CORPORA / "aes-dataset-zh" / "essays").glob("*.txt"))
    counters = {
        "rjieba's tag alone": lambda text: [w for w, tag in rjieba.tag(text) if tag == "i"],
        "probe-stats": language_for("zh").idioms,
        "with THUOCL as lexicon": language_for("zh", read_lexicon(path)).idioms,
    }
    print("Idioms against THUOCL: precision, recall")
    for name, texts in {
        "all ACEA": acea,
        "even-numbered ACEA (held out)": acea[1::2],
        "AES-Dataset (held out)": [other.read_text("utf-8") for other in others],
        "the list's own entries, one by one": sorted(reference),
    }.items():
        truth = [Counter(listed.findall(text)) for text in texts]
        print(f"  {name}: {sum(found.total() for found in truth):,} occurrences")
        for label, count in counters.items():
            counted = [Counter(count(text)) for text in texts]
            hits = sum((ours & theirs).total() for ours, theirs in zip(counted, truth, strict=True))
            precision, recall = (hits / sum(c.total() for c in side) for side in (counted, truth))
            print(f"    {label:24}{precision:.2f}  {recall:.2f}")
    return True


def rewriter(scratch):
    """Each behaviour gets its own share of the essays, in the rewriter's three conditions."""
    behaviours = {
        "meets the dose": faithful,
        "chats outside the fence": lambda r: f"好的！\n{fenced(rewritten(r))}\n希望对您有帮助！",
        **MISBEHAVIOURS,
    }
    with ACEA.open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    print(f"{'A rewriter that':28}failed  flagged  unflagged")
    slipped = 0
    for index, (name, reply) in enumerate(behaviours.items()):
        share = scratch / f"{index}.csv"
        with share.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([header, *rows[index :: len(behaviours)]])
        with Loopback(reply) as server:
            settings = f"{REWRITES}[rewriter]\n{server.settings(price={'input': 0, 'output': 0})}"
            study = new_study(scratch, settings, corpus=share)
            # Twenty calls that fail in a row stop a run, so it goes on in small steps.
            for essays in range(6, len(study.sample()) + 6, 6):
                make_variants(study, Request(essays=essays))
        essays, fates = study.essays(), Counter()
        for variant in study.variant_log:
            checks = automatic_checks(study, essays[variant.essay], variant)
            flagged = not all(
                check.passed for check in checks if check.key not in ("names", "numbers")
            )
            fates[
                "failed" if variant.status == "failed" else "flagged" if flagged else "clean"
            ] += 1
            slipped += name == "chats outside the fence" and "希望对您" in variant.text
        slipped += fates["clean"] if name in MISBEHAVIOURS else 0
        print(f"{name:28}{fates['failed']:6}{fates['flagged']:9}{fates['clean']:11}", flush=True)
    return not slipped


def main(arguments):
    parts = {part.__name__: part for part in (typos, idioms, rewriter, english)}
    with tempfile.TemporaryDirectory() as scratch:
        if arguments[:1] == ["sample"]:
            return sample(Path(scratch), *arguments[1:])
        passed = [parts[name](Path(scratch)) for name in arguments or parts]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
