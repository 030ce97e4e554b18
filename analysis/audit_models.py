"""Audit models of the data sets that come with lme4, nlme and R, and count the verdicts.

    ./run exec python analysis/audit_models.py

Each model is audited twice: from the CSV file that write.csv() makes, by REML, and from the .rds
file of lmer's own fit, by ML. "short" counts the saved fits that get "disagree" because lmer's
default optimiser stopped short of a likelihood that the refit reached.
"""

import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "python"))

from probe_stats.analyses.audit import audit
from probe_stats.errors import InputError
from support.plain_r import run_r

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


def main() -> None:
    models = [line.split(maxsplit=1) for line in MODELS.strip().splitlines()]
    counts: Counter[tuple[str, str]] = Counter()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run_r(
            "\n".join(
                f'd <- as.data.frame({data}); write.csv(d, "{number}.csv")\n'
                f'saveRDS(lme4::lmer({formula}, d, REML = FALSE), "{number}.rds")'
                for number, (data, formula) in enumerate(models)
            ),
            folder,
        )
        for number, (data, formula) in enumerate(models):
            for kind, given in (("csv", formula), ("rds", None)):
                started = time.perf_counter()
                try:
                    result = audit(folder / f"{number}.{kind}", given)
                    check, reason = result.check, result.reason
                    if "stopped" in reason and result.checks["ok"].all():
                        check = "short"
                except InputError as error:
                    check, reason = "refused", str(error)
                counts[kind, check] += 1
                print(f"{check:9} {time.perf_counter() - started:4.1f} s {kind} {data}: {formula}")
                if reason:
                    print(f"          {reason}")
    print(f"\n{len(models)} models of {len({data for data, _ in models})} data sets")
    for kind in ("csv", "rds"):
        verdicts = ("agree", "disagree", "short", "unchecked", "degenerate", "refused")
        print(kind, ", ".join(f"{counts[kind, check]} {check}" for check in verdicts))


if __name__ == "__main__":
    main()
