import pytest
from hypothesis import given
from hypothesis import strategies as st

from probe_stats.collect.text import language_for, paragraphs, read_lexicon, word_list
from probe_stats.collect.text.chinese import clauses, placed_words
from support.messages import refused

ZH, EN = language_for("zh"), language_for("en")


def test_chinese_length_counts_punctuation_and_no_white_space():
    assert ZH.length("　　你好，世界！\r\n OK 𠮷") == 9


def test_english_length_counts_words_and_placeholders_but_no_lone_marks():
    assert EN.length("Well - it's @CAPS1's  well-known\nidea .") == 5


def test_blank_lines_and_indents_make_no_paragraphs():
    assert paragraphs("　　甲。\r\n\r\n  乙。\n") == ["甲。", "乙。"]


def test_idioms_are_counted_in_order_and_with_repeats():
    text = "他坚持不懈，自强不息，始终坚持不懈。"
    assert ZH.idioms(text) == ["坚持不懈", "自强不息", "坚持不懈"]


def test_plain_phrases_that_the_segmenter_tags_are_not_idioms():
    assert ZH.idioms("前不久，他在日常生活中遇到困难，后来取得成功。") == []


def test_no_entry_is_both_an_idiom_and_not_one():
    assert not word_list("zh/idioms.txt") & word_list("zh/not-idioms.txt")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_a_users_lexicon_adds_to_the_idioms_however_it_is_saved(tmp_path, encoding):
    path = tmp_path / "成语.txt"
    lines = '成语,频次\r\n# 我的词表\r\n1. 日常生活 \t 12\r\n"喜大普奔",3\r\n不明觉厉，细思极恐\r\n'
    path.write_bytes(lines.encode(encoding))
    counter = language_for("zh", read_lexicon(path))
    text = "日常生活里喜大普奔，细思极恐，也要坚持不懈。"
    assert counter.idioms(text) == ["日常生活", "喜大普奔", "细思极恐", "坚持不懈"]


def test_a_lexicon_without_idioms_is_refused(tmp_path):
    (tmp_path / "empty.txt").write_text("word,count\n")
    with refused("file-no-idioms"):
        read_lexicon(tmp_path / "empty.txt")


def test_thuocl_works_as_a_lexicon(corpora):
    path = corpora / "thuocl-idioms" / "THUOCL_chengyu.txt"
    assert read_lexicon(path) == set(path.read_text("utf-8-sig").split()[::2])


def test_connectives_are_whole_words_and_the_longest_phrase_wins():
    text = "First of all, my first car was slow. However, I drove it, even though it was thusly."
    assert EN.connectives(text) == ["first of all", "however", "even though"]
    assert ZH.connectives("因为下雨，所以他没来。") == ["因为", "所以"]


def test_numbers_leave_out_articles_idioms_and_placeholders():
    assert ZH.numbers("一个人用了二十七年和３.５万元，历尽千辛万苦，十万火急。") == [
        "二十七",
        "3.5",
    ]
    assert EN.numbers("@NUM12 of 1,200 pupils in 2009.") == ["1,200", "2009"]


def test_names_are_people_places_and_works():
    assert ZH.names("美丽的青春里，司马迁在北京写《史记》。") == ["司马迁", "北京", "史记"]
    assert EN.names("Then I met Maria and @PERSON1. She left.") == ["Maria", "@PERSON1"]


PIECES = [
    "坚持不懈",
    "司马迁",
    "因为",
    "李",
    "地",
    "竞争",
    "3.5",
    "OK",
    *"，。！？、“” ",
    "\n",
    "\r\n",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2)).map("".join))
def test_a_text_has_the_words_of_its_clauses(text):
    found = [(at + own, word) for at, part in clauses(text) for own, word in placed_words(part)]
    assert found == list(placed_words(text))


def test_no_listed_idiom_runs_past_the_end_of_a_clause():
    assert all(len([*clauses(idiom)]) == 1 for idiom in word_list("zh/idioms.txt"))
