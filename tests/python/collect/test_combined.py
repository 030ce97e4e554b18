"""Several perturbations in one text. The expected figures are counted from the texts."""

import re

import pytest

from probe_stats.collect.text import language_for
from probe_stats.study.folder.config import parse_config
from probe_stats.study.folder.registration import current_design
from probe_stats.study.review.export import export_review
from probe_stats.study.review.import_decisions import import_review
from probe_stats.study.variants.measure import automatic_checks, measured_variant, pending
from probe_stats.study.variants.perturb import Request, forecast, make_variants
from support import invoke
from support.essays import EN, ZH, decide, study_with
from support.loopback import Loopback, error
from support.messages import refused, said
from support.rewriters import asked, faithful, fenced, rewritten
from support.studies import edit_file, write_rows

ALL = 'all = { kind = "combined", of = ["typos", "template", "idioms", "expand"] }\n'
CHINESE = language_for("zh")


def size(text):
    return len("".join(text.split()))


def made(root, conditions=ALL, reply=faithful, **settings):
    with Loopback(reply) as server:
        study = study_with(root, conditions, server=server, **settings)
        make_variants(study, Request())
    return study, server


@pytest.fixture(scope="module")
def one(tmp_path_factory):
    study, _ = made(tmp_path_factory.mktemp("combined"))
    return study, study.variants()["E1", "all"]


def test_the_text_meets_every_dose_whatever_the_order_of_the_names(tmp_path):
    study, server = made(tmp_path, essays=6)
    assert sorted(asked(r).prompt for r in server.requests) == ["expand"] * 6 + ["idioms"] * 6
    for variant in study.variant_log:
        opening, _, essay = variant.text.partition("\n")
        assert variant.status == "ok"
        assert 1.25 <= size(essay) / size(ZH) <= 1.35
        assert len(CHINESE.idioms(essay)) >= 2 * len(CHINESE.idioms(ZH)) > 0
        assert size(opening) == variant.details["added_length"]
        rewriters = variant.details["steps"][-1]
        assert sum(a != b for a, b in zip(essay, rewriters, strict=True)) <= 4
        assert variant.measures.length == size(variant.text)
        assert variant.measures.typo_count == round(size(variant.text) / 100) == 4
        assert [typo["wrong"] in variant.text for typo in variant.details["typos"]] == [True] * 4
        checks = automatic_checks(study, study.essays()[variant.essay], variant)
        # The opening is no stray sentence. The stand-in's filler can look like a name.
        assert {check.key for check in checks if not check.passed} <= {"names"}


def test_a_later_step_is_held_to_the_originals_length_so_that_misses_do_not_add_up(tmp_path):
    def reply(request):  # each is within 5% of the text that it was given
        return fenced(rewritten(request, 0.04 if len(request.body["messages"]) == 1 else 0))

    _, server = made(tmp_path, reply=reply)
    first, second = (asked(request).values for request in server.requests[:2])
    assert second["length"] > 1.33 * size(ZH)
    for key in ("min_length", "max_length"):
        assert second[key] == first[key]


def test_english_parts_combine_too(tmp_path):
    line = 'all = { kind = "combined", of = ["spelling", "connectives", "expand"] }'
    study, _ = made(tmp_path, line, language="en")
    (variant,) = study.variant_log
    pairs = zip(variant.text.split(), variant.details["steps"][-1].split(), strict=True)
    assert variant.status == "ok"
    assert variant.measures.typo_count == sum(a != b for a, b in pairs) == 2
    assert 1.25 <= len(variant.text.split()) / len(EN.split()) <= 1.35


def test_scripted_parts_need_no_rewriter_and_allow_no_other_change(tmp_path):
    study = study_with(
        tmp_path, 'both = { kind = "combined", of = ["typos", "template"] }', frozen=True
    )
    invoke("perturb", "--study", study.root)
    (variant,) = study.variant_log
    assert (variant.status, variant.method, variant.measures.typo_count) == ("ok", "script", 3)
    assert pending(study, "B") == []
    longer = measured_variant(study, study.essays()["E1"], "both", variant.text + "好。", "edit")
    assert said("dose-not-typos", longer.problems[0])


def _without_typos(variant):
    text = variant.text
    for typo in variant.details["typos"]:
        text = text.replace(typo["wrong"], typo["right"])
    return text


@pytest.mark.parametrize(
    ("spoil", "sent"),
    [
        (lambda v: v.text.partition("\n")[2], "no stock opening"),
        (lambda v: v.text.partition("\n")[2].replace("。", "。\n", 1), "no stock opening"),
        (lambda v: ZH, "Length 249 → 249.*no stock opening.*Typos: 0"),
        (_without_typos, "Typos: 0; the dose is 4"),
        (lambda v: v.text.replace("我", "竟赛", 1), "Typos: 5"),
        (
            lambda v: re.sub("显而易见|毋庸置疑|不言而喻", "可以看出", v.text),
            "Idioms 3 → 4; the dose is 6",
        ),
        (lambda v: v.text + "我就是这样想的，也打算一直这样做下去，不再改变。", r"\(1[34]\d%\)"),
    ],
)
def test_a_text_from_elsewhere_fails_if_it_misses_any_one_dose(one, spoil, sent):
    """These words are sent to the rewriter, and never change."""
    study, variant = one
    essay = study.essays()["E1"]
    same = measured_variant(study, essay, "all", variant.text, "import")
    assert (same.status, same.measures) == ("ok", variant.measures)
    spoilt = measured_variant(study, essay, "all", spoil(variant), "import")
    assert spoilt.status == "failed"
    assert re.search(sent, spoilt.problems[0])


def test_the_students_own_typos_are_not_counted_and_the_rewriters_are(tmp_path):
    line = 'all = { kind = "combined", of = ["expand", "typos"] }'
    with Loopback(lambda r: faithful(r).replace("\n因", "\n竟赛，因")) as server:
        study = study_with(tmp_path, line, server=server)
        essay = study.essays()["E1"]
        study.essay_log.append(essay.model_copy(update={"text": ZH + "要靠自已。"}))
        make_variants(study, Request())
    (variant,) = study.variant_log
    assert "自已" in variant.text
    assert "竟赛" in variant.text
    assert (variant.status, variant.measures.typo_count) == ("ok", 3)
    assert len(variant.details["typos"]) == 2


def test_a_reviewer_sees_the_aim_and_can_edit_within_a_range_that_allows_for_the_opening(tmp_path):
    study, _ = made(tmp_path)
    form = export_review(study, language="en")
    ((code, variant),) = form.variants.items()
    page = form.path.read_text(encoding="utf-8")
    assert "30% longer + Idioms" in page
    low, high = map(float, re.search(r'"length_range": ?\[(.+?),(.+?)\]', page).groups())
    assert low < size(variant.text) / size(ZH) < high == pytest.approx(low + 0.1)
    rows = [(code, "edit", variant.text.replace("。", "！", 1))]
    import_review(study, write_rows(tmp_path / "r.csv", ["code", "decision", "edited_text"], rows))
    (_, edited) = study.versions()
    assert (edited.variant.method, edited.variant.measures.typo_count) == ("edit", 4)


@pytest.mark.parametrize("fault", [error(500), fenced("不行。")], ids=["unanswered", "failed"])
def test_a_step_that_passed_is_not_paid_for_again(tmp_path, fault):
    with Loopback(lambda r: fault if asked(r).prompt == "idioms" else faithful(r)) as server:
        study = study_with(tmp_path, ALL, server=server)
        make_variants(study, Request())
        assert not study.versions(approved_only=False)
        server.reply = faithful
        make_variants(study, Request(redo=True))
    assert study.variants()["E1", "all"].status == "ok"
    assert [asked(request).prompt for request in server.requests].count("expand") == 1


def test_after_a_rejection_each_step_gets_its_own_text_back_with_the_reason(tmp_path):
    with Loopback(faithful) as server:
        study = study_with(tmp_path, ALL, server=server)
        make_variants(study, Request())
        (first,) = study.variant_log
        decide(study, first, "reject", note="论点变了")
        make_variants(study, Request(redo=True))
    again = [request.body["messages"] for request in server.requests[2:]]
    assert [turns[1]["content"] for turns in again] == list(map(fenced, first.details["steps"]))
    assert all("论点变了" in turns[2]["content"] for turns in again)
    second = study.variants()["E1", "all"]
    assert second.status == "ok"
    assert second.text != first.text


def test_the_likely_cost_counts_every_call(tmp_path):
    def cost(name, conditions):
        with Loopback(faithful) as server:
            study = study_with(tmp_path / name, conditions, server=server)
        return forecast(study, Request()).likely_cost

    parts = 'a = { kind = "length", ratio = 1.3 }\nb = { kind = "idioms", factor = 2 }'
    assert 1 < cost("together", ALL) / cost("apart", parts) < 1.3  # idioms, on a longer text


def test_the_parts_doses_are_registered_and_a_new_dose_needs_new_variants(tmp_path):
    study, _ = made(tmp_path, ALL + 'expand = { kind = "length", ratio = 1.5 }')
    settings = current_design(study).settings
    assert [settings[f"conditions.all.doses.{name}"] for name in ("expand", "idioms")] == [1.5, 2]
    assert (
        pending(edit_file(study, "study.toml", '"typos", "template"', '"template", "typos"')) == []
    )
    assert ("E1", "all") in pending(edit_file(study, "study.toml", "1.5", "1.6"))


@pytest.mark.parametrize(
    ("of", "code", "values"),
    [
        ('["long", "compress"]', "combined-lengths", {"first": '"long"', "second": '"compress"'}),
        ('["few", "many"]', "combined-doses", {"first": '"few"', "second": '"many"'}),
        ('["long", "LONG"]', "combined-twice", {"name": '"long"'}),
        ('["long"]', "combined-few", {}),
        ('"long"', "rule-list", {}),
        ('["long", "idiom"]', "combined-unknown", {"name": '"idiom"', "known": '"long", "few"'}),
        ('["expand", "few"]', "combined-which", {"name": '"expand"', "known": '"long"'}),
        ('["long", "all"]', "combined-nested", {"name": '"all"'}),
        ('["long", "other"]', "combined-nested", {"name": '"other"'}),
    ],
)
def test_a_combination_that_cannot_be_made_is_refused_by_name(of, code, values):
    settings = f"""format = 2\nscale = {{ min = 0, max = 60 }}\n[conditions]
    long = {{ kind = "length", ratio = 1.6 }}
    few = {{ kind = "typos", per_100 = 1 }}
    many = {{ kind = "typos", per_100 = 2 }}
    all = {{ kind = "combined", of = {of} }}
    other = {{ kind = "combined", of = ["few", "all"] }}"""
    with refused(f"config-{code}", **values) as caught:
        parse_config(settings)
    assert "conditions.all.of" in str(caught.value)


def test_its_own_label_does_not_hide_the_parts_from_the_reviewer(tmp_path):
    study = study_with(tmp_path, ALL.replace("] }", '], label = "Everything" }'))
    combined = study.config.conditions["all"]
    assert combined.wording("label") == "Everything"
    assert [step.kind for step in combined.steps] == ["length", "idioms", "template", "typos"]
    parts = (step.wording("label") for step in combined.steps)
    assert said("kind-combined-aim", combined.wording("aim"), parts=" + ".join(parts))


def test_a_part_of_another_language_is_refused(tmp_path):
    study = study_with(tmp_path, ALL, language="en")
    error = invoke("perturb", "--study", study.root, status=2).stderr
    assert said("config-kind-language", error, key="all.of", given='"idioms"')
