"""Which judge and condition of one study is which in the other, and what else differs."""

import json
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

from probe_stats.collect.records import base_condition
from probe_stats.core.errors import InputError, listed, quoted
from probe_stats.effects.fit.design import POOLED, TEACHERS
from probe_stats.study.compare.reading import ScoredStudy

Match = tuple[str, str]
_NOT_IN_THE_TEXT = ("label", "aim", "prompt")
_TEMPLATES = {
    "absolute": "prompts/scoring/template.txt",
    "pairwise": "prompts/pairwise/template.txt",
}


def _asked(given: Sequence[str], a: Sequence[str], b: Sequence[str], option: str) -> list[Match]:
    """Pairs that the user wrote as NAME_IN_A=NAME_IN_B. A name may hold an = itself."""
    known = {f"{first}={second}": (first, second) for first in a for second in b}
    given = [given] if isinstance(given, str) else given
    for text in given:
        if text not in known:
            names = {"a": listed(a, 30), "b": listed(b, 30)}
            raise InputError("compare-no-match", option=option, given=quoted(text), **names)
    return [known[text] for text in dict.fromkeys(given)]


def match_judges(a: ScoredStudy, b: ScoredStudy, given: Sequence[str]) -> list[Match]:
    """The user's pairs, and pairs of one role among the rest: by model, by name, then the last two.

    Teachers are other people in another study, so only their mean is matched.
    """
    found = _asked(given, list(a.members), list(b.members), "--judge")

    def model(study: ScoredStudy, name: str) -> Hashable:
        judge = study.config.judges[name]
        return (judge.provider, judge.model) if judge.model else name

    keys: list[Callable[[ScoredStudy, str], Hashable]] = [
        lambda study, name: (name, model(study, name)),
        model,
        lambda study, name: name,
        lambda study, name: None,
    ]
    for key in keys:
        own = (
            {n: (s.role(n), key(s, n)) for n in s.members if n in s.config.judges} for s in (a, b)
        )
        found += _unique(*own, found=found)
    first, second = _all_judges(a), _all_judges(b)
    if first and second and a.role(first) == b.role(second):
        has_match = any(name in a.members[first] for name, _ in found)
        if first == second == POOLED or not has_match:
            found.append((first, second))
    if TEACHERS in a.members and TEACHERS in b.members:
        found.append((TEACHERS, TEACHERS))
    order = list(a.members)
    return sorted(dict.fromkeys(found), key=lambda match: order.index(match[0]))


def _all_judges(study: ScoredStudy) -> str | None:
    """The pool, or the only judge that would be in one."""
    judges = (name for name in study.members if study.role(name) in ("grader", "simulated"))
    return POOLED if POOLED in study.members else next(judges, None)


def recipe(study: ScoredStudy, condition: str) -> Hashable:
    """What was done to the essays, whatever it is called."""
    steps = [
        {key: value for key, value in step.settings.items() if key not in _NOT_IN_THE_TEXT}
        | {"prompt": [study.design.files.get(name) for name in step.files]}
        for step in study.config.conditions[base_condition(condition)].steps
    ]
    return json.dumps(steps, sort_keys=True)


def match_conditions(a: ScoredStudy, b: ScoredStudy, given: Sequence[str]) -> list[Match]:
    """The user's pairs, and those of the same kind and dose. Prompt set B follows its condition."""
    found = _asked(given, list(a.config.conditions), list(b.config.conditions), "--condition")
    for by_name in (True, False):
        own = ({c: (by_name and c, recipe(s, c)) for c in s.config.conditions} for s in (a, b))
        found += _unique(*own, found=found)
    order = list(a.config.conditions)
    found.sort(key=lambda match: order.index(match[0]))
    in_a, in_b = (set(study.calls["condition"]) for study in (a, b))
    arms = [(f"{first}@B", f"{second}@B") for first, second in found]
    return found + [(first, second) for first, second in arms if first in in_a and second in in_b]


def _unique(*keys: Mapping[str, Hashable], found: Sequence[Match]) -> list[Match]:
    """Among the names not yet matched, the pairs whose key nobody else has."""
    a, b = (
        {name: key for name, key in own.items() if all(name != match[side] for match in found)}
        for side, own in enumerate(keys)
    )
    return [
        (first, second)
        for first, key in a.items()
        for second, other in b.items()
        if key == other and [*a.values(), *b.values()].count(key) == 2
    ]


def design_differences(
    a: ScoredStudy, b: ScoredStudy, judges: Sequence[Match], conditions: Sequence[Match]
) -> list[dict[str, str]]:
    """Rows of `setting`, `a` and `b`, for what could move an effect. Empty means not there."""
    own = [_general(a), _general(b)]
    pairs = [(key, (own[0].get(key), own[1].get(key))) for key in own[0] | own[1]]
    for table, matches in (("judges", judges), ("conditions", conditions)):
        for match in (m for m in matches if "@" not in m[0]):
            own = [_table(study, table, name) for study, name in zip((a, b), match, strict=True)]
            label = f"{table}.{' → '.join(dict.fromkeys(match))}"
            keys = own[0] | own[1]
            pairs += [(f"{label}.{key}", (own[0].get(key), own[1].get(key))) for key in keys]
        for side, study in enumerate((a, b)):
            for name in getattr(study.config, table):
                if all(name != match[side] for match in matches):
                    what = _summary(_table(study, table, name))
                    pairs.append((f"{table}.{name}", (None, what) if side else (what, None)))
    rows = ({"setting": key, "a": _shown(x), "b": _shown(y)} for key, (x, y) in pairs)
    return [row for row in rows if row["a"] != row["b"]]


def _general(study: ScoredStudy) -> dict[str, Any]:
    config, files = study.config, study.design.files
    prompts = {
        "template": _TEMPLATES[config.scoring],
        "rubric": f"prompts/scoring/rubric.{config.language}.txt",
        "idiom_lexicon": config.text.idiom_lexicon or "",
    }
    return {
        "language": config.language,
        "scale": config.scale.span,
        "repeats": config.repeats,
        **{key: value for key, value in study.facts.items() if not key.startswith("judges.")},
        **{key: files.get(name, "")[:8] for key, name in prompts.items()},
    }


def _table(study: ScoredStudy, table: str, name: str) -> dict[str, Any]:
    """The settings and facts of one judge or condition."""
    if table == "judges" and name not in study.config.judges:
        return {"members": ", ".join(study.members[name])} if name == POOLED else {}
    prefix, idle = f"{table}.{name}.", study.design.idle_settings
    longer = tuple(
        f"{table}.{n}." for n in getattr(study.config, table) if n.startswith(f"{name}.")
    )
    own = {
        key.removeprefix(prefix): value
        for key, value in (study.design.settings | study.facts).items()
        if key.startswith(prefix) and not key.startswith(longer) and key not in idle
    }
    for key in own.keys() & {"template", "rubric"}:  # by what they say, as the study's are
        own[key] = study.design.files.get(own[key], "")[:8]
    if table == "conditions":
        built_in = f"prompts/rewriting/A/{study.config.language}/{{}}.txt"
        steps = study.config.conditions[name].steps
        files = [file for step in steps for file in step.files or [built_in.format(step.name)]]
        own["prompt"] = " ".join(study.design.files.get(file, "")[:8] for file in files).strip()
    return {key: value for key, value in own.items() if key not in ("label", "aim", "restart")}


def _summary(table: Mapping[str, Any]) -> str:
    """A judge by its provider and model; a condition by its kind and dose."""
    shown = ("provider", "model") if "provider" in table else [k for k in table if k != "prompt"]
    return " ".join(_shown(table[key]) for key in shown if key in table)


def _shown(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.6g}"
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False)
