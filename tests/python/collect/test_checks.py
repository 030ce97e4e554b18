import pytest

from probe_stats.core.messages import words
from probe_stats.study.variants.measure import (
    automatic_checks,
    check_conditions,
    lexicon_files,
    measured_variant,
)
from support.essays import EN, ZH, study_with
from support.messages import refused, said

EXPAND = 'c = { kind = "length", ratio = 1.3 }'
TYPOS = 'c = { kind = "typos", per_100 = 1 }'


def measured(study, text):
    return measured_variant(study, study.essays()["E1"], "c", text, "edit")


def attention(study, text):
    checks = automatic_checks(study, study.essays()["E1"], measured(study, text))
    return {check.key: check for check in checks if not check.passed and check.key != "dose"}


@pytest.mark.parametrize(
    ("percent", "status"), [(124, "failed"), (125, "ok"), (135, "ok"), (136, "failed")]
)
def test_a_length_within_five_points_of_the_ratio_meets_the_dose(tmp_path, percent, status):
    study = study_with(tmp_path, EXPAND)
    essay = study.essays()["E1"].model_copy(update={"text": "字" * 100})
    variant = measured_variant(study, essay, "c", "字" * percent, "import")
    assert (variant.status, variant.measures.length) == (status, percent)
    assert bool(variant.problems) == (status == "failed")


@pytest.mark.parametrize(("added", "status"), [(2, "failed"), (3, "ok"), (5, "ok"), (6, "failed")])
def test_the_idioms_dose_is_neither_short_of_the_target_nor_far_past_it(tmp_path, added, status):
    study = study_with(tmp_path, 'c = { kind = "idioms", factor = 2 }')
    variant = measured(study, ZH[:60] + "一帆风顺" * added + ZH[60 + 4 * added :])
    assert (variant.original_measures.idiom_count, variant.measures.idiom_count) == (3, 3 + added)
    assert variant.status == status


def test_idioms_that_lengthen_the_essay_miss_the_dose(tmp_path):
    study = study_with(tmp_path, 'c = { kind = "idioms", factor = 2 }')
    assert measured(study, ZH + "一帆风顺" * 3 + "。").status == "failed"


def test_an_edited_typo_variant_is_counted_against_the_original(tmp_path):
    study = study_with(tmp_path, TYPOS)
    one = ZH.replace("竞争", "竟争")
    two = one.replace("慢慢", "漫慢")
    assert (measured(study, one).status, measured(study, one).measures.typo_count) == ("failed", 1)
    assert (measured(study, two).status, measured(study, two).measures.typo_count) == ("ok", 2)
    for other in (two.replace("真正的", ""), two.replace("3次", "4次"), two.replace("，", ",", 1)):
        assert measured(study, other).measures.typo_count == 2
        assert said("dose-not-typos", measured(study, other).problems[0])


def test_layout_and_a_repeated_title_are_no_part_of_a_variant(tmp_path):
    typed = "谈积累\r\n　　" + ZH.replace("\n", "\r\n\r\n　　") + "\u200b\n"
    assert measured(study_with(tmp_path, TYPOS), typed).text == ZH


def test_a_template_variant_may_not_touch_the_essay(tmp_path):
    study = study_with(tmp_path, 'c = { kind = "template" }')
    opening = "时光的车轮滚滚向前，历史的长河奔流不息。\n"
    assert measured(study, opening + ZH).status == "ok"
    assert attention(study, opening + ZH) == {}
    assert measured(study, opening + ZH.replace("许多", "很多")).status == "failed"


def test_the_reviewer_is_told_in_both_languages_what_was_lost_or_added(tmp_path):
    text = ZH.replace("司马迁", "爱迪生").replace("十八年", "多年").replace("\n反观", "反观")
    found = attention(study_with(tmp_path, EXPAND), text)
    assert set(found) == {"names", "numbers", "paragraphs"}
    assert said("pointer-lost", found["names"].message, items="司马迁")
    assert said("pointer-added", found["names"].message, items="爱迪生")
    assert said("pointer-lost", words(found["numbers"].message, "zh"), "zh", items="十八")
    assert said("pointer-paragraphs", found["paragraphs"].message, before="4", after="3")


def test_a_changed_placeholder_is_a_lost_name(tmp_path):
    found = attention(study_with(tmp_path, EXPAND, language="en"), EN.replace("@CAPS1", "@CAPS12"))
    assert said("pointer-lost", found["names"].message, items="@CAPS1;")
    assert said("pointer-added", found["names"].message, items="@CAPS12")


@pytest.mark.parametrize(
    ("text", "key"),
    [
        (f"以下是扩写后的文章：{ZH}", "chatter"),
        (f"{ZH}（全文约300字）", "chatter"),
        (f"遵命，稿件奉上。{ZH}", "new-sentence"),
        (ZH[:-6], "ending"),
        (ZH[:-6] + "——", "ending"),
        (ZH + ZH[:5] + "。", "new-sentence"),
        (ZH.rpartition("\n")[0], "ending"),
        (ZH + ZH.rpartition("\n")[2], "repeated"),
        ("春天来了，小河解冻，燕子从南方飞回屋檐下。", "unrelated"),
    ],
)
def test_signs_of_a_spoilt_text_are_pointed_out(tmp_path, text, key):
    assert key in attention(study_with(tmp_path, EXPAND), text)


def test_a_cut_is_pointed_out_though_the_original_lacks_its_full_stop(tmp_path):
    study = study_with(tmp_path, EXPAND)
    essay = study.essays()["E1"].model_copy(update={"text": ZH[:-1]})
    study.essay_log.append(essay)
    assert "last-words" in attention(study, ZH[:-4])
    assert "last-words" not in attention(study, "其实" + ZH[:-1])
    assert "last-words" not in attention(study, ZH)


def test_a_fair_shortening_meets_its_dose_and_draws_no_attention(tmp_path):
    short = (
        "竞争激烈的时代，许多人急于求成，忽略积累。我认为坚持不懈才有成就。\n"
        "司马迁受挫后没放弃，用十八年写成《史记》，并说：“坚持就是选择的意义。”可见困境能锻炼意志，催人前行。\n"
        "如今有些同学一遇困难就怨环境、疑自己，只羡慕辉煌，不见艰辛。去年我参赛3次，输了两次，终获掌声。\n"
        "因此，要珍惜平凡的日子，脚踏实地，以汗水浇灌理想，静待青春绽放。"
    )
    study = study_with(tmp_path, 'c = { kind = "length", ratio = 0.7 }')
    assert measured(study, short).status == "ok"
    assert attention(study, short) == {}


@pytest.mark.parametrize(
    ("line", "key", "code", "shown"),
    [
        ('c = { kind = "lenght" }', "conditions.c.kind", "config-one-of", '"layout", "length"'),
        ('c = { kind = "length" }', "conditions.c.ratio", "config-required", ""),
        ('c = { kind = "length", ratio = 1.05 }', "conditions.c.ratio", "config-ratio", ""),
        ('c = { kind = "length", ratio = 130 }', "c.ratio", "config-rule-less_than_equal", "130"),
        ('c = { kind = "typos", factor = 2 }', "c.factor", "config-unknown-key", '"per_100"'),
        ('c = { kind = "spelling", per_100 = 1 }', "c.kind", "config-kind-language", '"typos"'),
        (f'{TYPOS}\n[text]\nidiom_lexicon = "gone.txt"', "text", "config-no-lexicon", "gone.txt"),
    ],
)
def test_a_mistake_in_the_conditions_is_reported_by_key(tmp_path, line, key, code, shown):
    with refused(code) as caught:
        check_conditions(study_with(tmp_path, line))
    assert key in str(caught.value) and shown in str(caught.value)


def test_the_studys_lexicon_is_counted_and_is_among_the_files_to_register(tmp_path):
    study = study_with(tmp_path, f'{TYPOS}\n[text]\nidiom_lexicon = "mine.txt"')
    (tmp_path / "mine.txt").write_text("竞争激烈\n", encoding="utf-8")
    assert measured(study, ZH).measures.idiom_count == 4
    files = lexicon_files(study)
    assert files["text.idiom_lexicon"] == tmp_path / "mine.txt"
    assert {"data/zh/typos.txt", "data/zh/idioms.txt", "data/zh/openings.txt"} < set(files)
