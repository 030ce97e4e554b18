"""Audit real models, and count the verdicts.

    ./run exec python analysis/audit_models.py [--cache FOLDER] [--most N] [SET ...]

The sets lme4, lmerTest and mlmRev are the saved fits of every distinct model in that package's
examples, and in mlmRev's vignettes. The set "textbook" is the list below, each from a CSV file by
REML and from a saved ML fit. The fits are made once, and kept in the cache folder.
--most takes only the first N models of each set.
"""

import argparse
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "python"))

import pandas as pd

from probe_stats.auditing.api import AuditResult, audit
from probe_stats.core.errors import InputError
from support.plain_r import run_r

SETS = ("lme4", "lmerTest", "mlmRev", "textbook")
MODELS = """
lme4::sleepstudy    Reaction ~ Days + (Days | Subject)
lme4::sleepstudy    Reaction ~ Days + (Days || Subject)
lme4::sleepstudy    log(Reaction) ~ poly(Days, 3) + (poly(Days, 2) | Subject)
lme4::Dyestuff      Yield ~ 1 + (1 | Batch)
lme4::Dyestuff2     Yield ~ 1 + (1 | Batch)
lme4::Pastes        strength ~ 1 + (1 | batch/cask)
lme4::Penicillin    diameter ~ 1 + (1 | plate) + (1 | sample)
lme4::cake          angle ~ recipe * ordered(temperature) + (1 | recipe:replicate)
lme4::cake          angle ~ recipe * temp + (1 | replicate) + (temp | recipe:replicate)
lme4::Arabidopsis   log1p(total.fruits) ~ factor(nutrient) * amd + status + (1 | reg/popu/gen)
lme4::grouseticks   sqrt(TICKS) ~ factor(YEAR) + HEIGHT + (1 | LOCATION/BROOD)
lme4::VerbAgg       Anger ~ btype + situ + (1 | item)
lme4::cbpp          I(incidence/size) ~ factor(period) + (1 | herd)
nlme::Alfalfa       Yield ~ Date * Variety + (1 | Block/Variety)
nlme::Assay         logDens ~ sample * factor(dilut) + (1 | Block/sample) + (1 | Block:dilut)
nlme::bdf           langPOST ~ IQ.ver.cen * sex + ses + (IQ.ver.cen | schoolNR)
nlme::BodyWeight    weight ~ Time * factor(Diet) + (Time | Rat)
nlme::Cefamandole   log(conc) ~ Time + I(Time^2) + (Time | Subject)
nlme::Dialyzer      rate ~ poly(pressure, 4) * factor(QB) + (pressure + I(pressure^2) | Subject)
nlme::Earthquake    log(accel) ~ Richter + log(distance) + factor(soil) + (log(distance) | Quake)
nlme::ergoStool     effort ~ Type - 1 + (1 | Subject)
nlme::Fatigue       relLength ~ cycles + I(cycles^2) + (0 + cycles + I(cycles^2) | Path)
nlme::Gasoline      yield ~ endpoint + vapor + ASTM + API + (endpoint | Sample)
nlme::Glucose       conc ~ poly(Time, 3) + Meal + (1 | Subject/Meal)
nlme::Glucose2      glucose ~ poly(Time, 4) + (1 | Subject/Date)
nlme::Gun           rounds ~ Method * Physique + (1 | Team)
nlme::IGF           conc ~ age + (age | Lot)
nlme::Machines      score ~ Machine + (1 | Worker/Machine)
nlme::Machines      score ~ Machine + (0 + Machine | Worker)
nlme::Machines      score ~ Machine + (Machine || Worker)
nlme::MathAchieve   MathAch ~ SES * MEANSES + Minority + Sex + (SES | School)
nlme::Meat          score ~ factor(Storage) + (1 | Block/Pair)
nlme::Milk          protein ~ Diet * poly(Time, 2) + (Time | Cow)
nlme::Muscle        length ~ log(conc) + (1 | Strip)
nlme::Nitrendipene  activity ~ log.NIF * factor(Tissue) + (1 | NIF)
nlme::Oats          yield ~ Variety * ordered(nitro) + (1 | Block/Variety)
nlme::Oats          yield ~ Variety/nitro + (nitro | Block) + (1 | Block:Variety)
nlme::Oats          yield ~ nitro + (nitro | Block/Variety)
nlme::Orthodont     distance ~ I(age - 11) * Sex + (I(age - 11) | Subject)
nlme::Orthodont     distance ~ 0 + Sex + Sex:age + (age || Subject)
nlme::Ovary         follicles ~ sin(2*pi*Time) + cos(2*pi*Time) + (sin(2*pi*Time) | Mare)
nlme::Oxboys        height ~ age + I(age^2) + I(age^3) + (age + I(age^2) | Subject)
nlme::Oxide         Thickness ~ factor(Source) + (1 | Lot/Wafer)
nlme::PBG           deltaBP ~ Treatment * poly(log(dose), 2) + (Treatment | Rabbit)
nlme::Phenobarb     conc ~ scale(time) + Wt + ApgarInd + (1 | Subject)
nlme::Pixel         pixel ~ day + I(day^2) + (day | Dog) + (1 | Dog:Side)
nlme::Quinidine     log(conc) ~ Age + Weight + Race + Smoke + glyco + (1 | Subject)
nlme::Rail          travel ~ 1 + (1 | Rail)
nlme::RatPupWeight  weight ~ Treatment * sex + Lsize + (sex | Litter)
nlme::Relaxin       cAMP ~ poly(log(conc), 2) + (log(conc) | Run)
nlme::Remifentanil  log(conc) ~ log(Time + 1) + Rate + Age + Sex + (Rate | Subject)
nlme::Soybean       log(weight) ~ (Time + Variety + factor(Year))^2 + I(Time^2) + (Time | Plot)
nlme::Spruce        logSize ~ days + I(days^2) + (1 | plot) + (days || Tree)
nlme::Spruce        logSize ~ days + I(days^2) + I(days^3) + (days | Tree)
nlme::Tetracycline1 conc ~ Time * Formulation + (1 | Subject/Formulation)
nlme::Wafer         current ~ voltage + I(voltage^2) + (voltage + I(voltage^2) || Wafer/Site)
nlme::Wheat         DryMatter ~ fertilizer * Moisture + (fertilizer | Tray)
nlme::Wheat2        yield ~ variety + latitude + longitude + (1 | Block)
ChickWeight         weight ~ Time * relevel(factor(Diet), ref = "3") + (Time | Chick)
CO2                 uptake ~ Type * Treatment * log(conc) + (log(conc) | Plant)
Indometh            log(conc) ~ time + I(time > 1) + (1 | Subject)
Loblolly            height ~ poly(age, 3, raw = TRUE) + (age | Seed)
npk                 yield ~ factor(N) * factor(P) * factor(K) + (1 | block)
Orange              circumference ~ age + (age | Tree)
OrchardSprays       log(decrease) ~ treatment + (1 | rowpos) + (1 | colpos)
Theoph              conc ~ log1p(Time) + Time + offset(Dose) + (Time | Subject)
airquality          Ozone ~ scale(Solar.R) + Wind * Temp + (1 | Month) + (1 | Day)
"""


def verdict(result: AuditResult) -> str:
    """A saved fit that fails its own checks, where the engines agree, is counted apart."""
    failed = result.stored_checks.query("not ok")["quantity"].tolist()
    if not failed or not result.checks["ok"].all():
        return result.check
    if failed[0] == "best log-likelihood":
        return "saved fit short"
    return "saved SEs wrong" if failed[0].startswith("se ") else result.check


def inputs(name: str, folder: Path, most: int) -> list[tuple[str, Path, str | None]]:
    """Each model's kind, file and formula."""
    models = [line.split(maxsplit=1) for line in MODELS.strip().splitlines()[:most]]
    if not (folder / "done").exists():
        folder.mkdir(parents=True, exist_ok=True)
        lines = [
            f'd <- as.data.frame({data}); write.csv(d, "{number:02}.csv")\n'
            f'saveRDS(lme4::lmer({formula}, d, REML = FALSE), "{number:02}.rds")'
            for number, (data, formula) in enumerate(models)
        ]
        examples = Path(__file__).with_name("audit_examples.R").read_text("utf-8")
        settings = f'package <- "{name}"; most <- {most}'
        run_r("\n".join(lines if name == "textbook" else [settings, examples]), folder)
        (folder / "done").touch()
    tables = zip(sorted(folder.glob("*.csv")), models, strict=False)
    saved = [(name, path, None) for path in sorted(folder.glob("*.rds"))]
    return [*saved, *((f"{name}, CSV", path, formula) for path, (_, formula) in tables)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", metavar="SET", help=f"any of {', '.join(SETS)}")
    parser.add_argument("--cache", type=Path, default=Path(tempfile.gettempdir()) / "audit-models")
    parser.add_argument("--most", type=int, default=1000)
    options, counts = parser.parse_args(), Counter[tuple[str, str]]()
    most = options.most
    for name in options.sets or SETS:
        for kind, path, formula in inputs(name, options.cache / f"{name}-{most}", most):
            started = time.perf_counter()
            try:
                result = audit(path, formula)
                check, said = verdict(result), f"{result.formula} {result.reason}"
            except InputError as error:
                check, said = "refused", str(error).splitlines()[0]
            counts[kind, check] += 1
            print(
                f"{check:9} {time.perf_counter() - started:5.1f} s {path.name}: {said}", flush=True
            )
    print(f"\n{pd.Series(counts).unstack(fill_value=0)}")


if __name__ == "__main__":
    main()
