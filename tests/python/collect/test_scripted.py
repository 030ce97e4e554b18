import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from probe_stats.collect.perturb.kinds import spelling, typos
from probe_stats.collect.perturb.task import Task
from probe_stats.collect.records import Essay
from probe_stats.collect.registry import PERTURBATIONS
from probe_stats.collect.text import data_lines, language_for
from support.essays import EN, ZH

KINDS = PERTURBATIONS.kinds


def task(text, kind, seed="1", title="谈积累", **dose):
    language = language_for(KINDS[kind].languages[0])
    essay = Essay(essay="E", title=title, text=text)
    return Task(essay, KINDS[kind](kind=kind, **dose), language, seed)


def make(given):
    return given.condition.make(given)


def check(given, text):
    return given.condition.check(given, text)


def changed(before, after):
    return [i for i, (a, b) in enumerate(zip(before, after, strict=True)) if a != b]


@pytest.mark.parametrize(
    "kind", [kind for kind in KINDS if kind != "combined"]
)  # see its own tests
def test_no_kind_takes_the_original_for_a_variant(kind):
    dose = {KINDS[kind].dose_key: 2} if KINDS[kind].dose_key else {}
    dose |= {"prompt": "prompts/own.md"} if kind == "custom" else {}
    text = ZH if "zh" in KINDS[kind].languages else EN
    assert not check(task(text, kind, **dose), text).passed


@given(seed=st.text(max_size=5), rate=st.sampled_from([0.5, 1, 2, 3]))
def test_typos_change_exactly_the_logged_characters_spread_out_and_none_twice(seed, rate):
    draft = make(task(ZH, "typos", seed, per_100=rate))
    places = changed(ZH, draft.text)
    assert len(places) == round(len(ZH.replace("\n", "")) / 100 * rate)
    assert places == [typo["position"] for typo in draft.details["typos"]]
    assert len({ZH[i] for i in places}) == len({draft.text[i] for i in places}) == len(places)
    assert len({i * len(places) // len(ZH) for i in places}) >= len(places) - 1
    assert "“坚持就是选择的意义。”" in draft.text
    assert draft == make(task(ZH, "typos", seed, per_100=rate))


@given(st.text(alphabet='竞争自己坚持“”"《》。 \n\r𠮷a\u0301😀', max_size=300))
def test_typos_in_any_text_are_the_logged_ones(text):
    draft = make(task(text, "typos", per_100=5))
    assert changed(text, draft.text) == [typo["position"] for typo in draft.details["typos"]]


@pytest.mark.parametrize(
    "guarded",
    [
        "竞争\n",
        "他说：“要竞争。”",
        "他读《竞争》。",
        '他说"竞争"。',
        "他说：“要竞争。",
        "同学李坚强说。",
    ],
)
def test_the_title_quotations_and_names_take_no_typo(guarded):
    filler = "天上有云。" * 18
    spared = make(task(guarded + filler, "typos", title="竞争", per_100=1))
    assert spared.text == guarded + filler
    assert spared.problems
    assert "竟争" in make(task("要竞争。" + filler, "typos", per_100=1)).text


def test_a_typo_that_would_make_a_word_with_its_neighbour_is_not_used():
    assert "现再" in make(task("现在下雨。" + "天上有云。" * 18, "typos", per_100=1)).text
    assert make(task("现在见面。" + "天上有云。" * 18, "typos", per_100=1)).problems


def test_a_reserve_typo_is_used_only_when_the_others_do_not_suffice():
    essay = "要竞争。" + "天上有云。" * 18 + "也许。"
    for seed in "abcdefgh":
        assert "也许" in make(task(essay, "typos", seed, per_100=1)).text
    both = make(task(essay, "typos", per_100=2))
    assert [typo["wrong"] for typo in both.details["typos"]] == ["竟争", "也须"]


def test_a_retired_typo_is_never_made_and_still_counted():
    given = task("如果有希望。" + "天上有云。" * 18, "typos", per_100=1)
    assert make(given).problems
    assert given.condition.check_known(given, given.original.replace("希望", "希忘")).passed


@pytest.mark.parametrize(
    ("words", "wrong"),
    [
        ("他迫不及待。", "迫不急待"),
        ("他认真地回答。", "的"),
        ("那样活得潇洒。", "的"),
        ("一块地，他得去。", None),
    ],
)
def test_idioms_and_particles_take_their_usual_errors(words, wrong):
    given = task(words + "天上有云。" * 18, "typos", per_100=1)
    found = {slip.written for slip in typos._candidates(given.original)}
    assert wrong in found if wrong else not found


def test_a_right_word_in_a_rewritten_text_is_not_counted_as_a_lookalike():
    given = task("天上有云。" * 20, "typos", per_100=1)
    assert given.condition.check_known(given, given.original + "他不在家。").typo_count == 0


def test_every_entry_of_the_typo_table_is_read_and_spares_numerals_and_negations():
    written = [e for line in data_lines("zh/typos.txt") if line[0] != "[" for e in line.split()]
    entries = [(word, entry) for word, found in typos.table().items() for entry in found]
    assert len(entries) == len(written) > 1000
    for word, entry in entries:
        assert word[entry.offset] != entry.wrong
        assert not {word[entry.offset], entry.wrong} & set(
            "不没无非未勿别否零一二两三四五六七八九十百千万亿"
        )


def test_every_wrong_character_is_a_common_one(corpora):
    common = set((corpora / "common-characters" / "level-1.txt").read_text("utf-8").split())
    assert {entry.wrong for found in typos.table().values() for entry in found} <= common


@given(st.text(max_size=5))
def test_misspellings_spare_placeholders_names_and_quotations(seed):
    made = task(EN, "spelling", seed, per_100=5)
    text = make(made).text
    before, after = EN.split(), text.split()
    assert len(changed(before, after)) == round(len(before) / 20) == 5
    assert all(part in text for part in ("@CAPS1,", "Maria", '"I believe it changed my life."'))
    assert check(made, text).passed


def test_every_misspelling_counts_as_one():
    for right, wrong in spelling.table().items():
        assert check(task(right, "spelling", per_100=1), wrong).typo_count == 1, right


ON_HONESTY = ZH + "\n" + "诚信是金。" * 9


@pytest.mark.parametrize(
    ("title", "text", "slot", "quoted"),
    [
        ("留些诚信给自己", ON_HONESTY, "{topic}", "诚信"),
        ("", ON_HONESTY, "{topic}", "诚信"),
        ("留些诚信给自己", ZH, "{title}", "留些诚信给自己"),  # the essay is about something else
        ("踮起脚尖", ON_HONESTY, "{title}", "踮起脚尖"),
        ("不要轻易说“不”", ZH, "{title}", "不要轻易说‘不’"),
        ("{topic}", ZH, "{title}", "{topic}"),
        ("", ZH, "", ""),
        ("关于友情的高中作文", ZH, "", ""),
        ("一封信", f"亲爱的妈妈：\n{ON_HONESTY}", "", ""),
    ],
    ids=range(9),
)
def test_an_opening_calls_only_a_certain_theme_the_topic(title, text, slot, quoted):
    draft = make(task(text, "template", title=title))
    frame = data_lines("zh/openings.txt")[draft.details["opening"] - 1]
    opening = frame.replace(slot, quoted)
    assert "".join(re.findall("{.*?}", frame)) == slot
    assert draft.text.replace(opening + "\n", "") == text != draft.text
    assert draft.details["added_length"] == len(opening)


@pytest.mark.parametrize(
    "front",
    [
        "水滴石穿。——题记",
        "水滴石穿，\n绳锯木断。\n－－题记",
        "题记：水滴石穿。",
        "题记\n水滴石穿。",
        "不积跬步，无以至千里。\n——荀子",
        "——写给同桌",
        "积累",
        "尊敬的老师：\n您好！",
        "",
    ],
)
def test_an_opening_goes_under_an_epigraph_and_one_on_record_above_it_stays_valid(front):
    given = task(text := f"{front}\n{ZH}".strip(), "template")
    made = make(given).text
    opening = made.removeprefix(front).removesuffix(ZH).strip()
    assert made == f"{front}\n{opening}\n{ZH}".strip()
    for variant in (made, f"{opening}\n{text}"):
        assert check(given, variant).passed
        assert given.split_opening(variant) == (opening, text)
    assert not check(given, text.replace("\n司马迁", f"\n{opening}\n司马迁")).passed


@pytest.mark.parametrize(
    "first", ["人有两种：", "他想起一个故事——", "一、起步", "成功——人人向往，却不易得。"]
)
def test_an_essays_own_first_line_is_no_epigraph(first):
    assert make(task(f"{first}\n{ZH}", "template")).text.split("\n")[1] == first


def test_a_template_opening_goes_under_a_title_that_the_text_repeats():
    lines = make(task(f"谈积累\n{ZH}", "template")).text.split("\n")
    assert [lines[0], *lines[2:]] == ["谈积累", *ZH.split("\n")]
