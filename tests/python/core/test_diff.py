import pytest
from hypothesis import given
from hypothesis import strategies as st

from probe_stats.core.diff import runs

TEXTS = st.text("甲乙丙ab \n", max_size=30)


def changes(original, text):
    return [(old, new) for old, new in runs(original, text) if old != new]


@given(TEXTS, TEXTS)
def test_the_runs_give_back_both_texts(original, text):
    found = [*runs(original, text)]
    assert "".join(old for old, _ in found) == original
    assert "".join(new for _, new in found) == text


@pytest.mark.parametrize(
    ("original", "text", "expected"),
    [
        ("我们要坚持。", "开头。\n我们要坚持。", [("", "开头。\n")]),
        ("天渐渐亮了", "天见渐亮了", [("渐", "见")]),
        ("他说春的风很好", "他说夏的雨很好", [("春的风", "夏的雨")]),
        ("甲乙\n丙丁", "丙丁\n甲乙", [("甲乙", "丙丁"), ("丙丁", "甲乙")]),
        ("It is because of us.", "It is becuase of us.", [("because ", "becuase ")]),
    ],
)
def test_a_change_is_marked_in_one_piece(original, text, expected):
    assert changes(original, text) == expected


def test_a_very_long_paragraph_is_compared_by_its_sentences():
    half = "".join(f"第{n}句话。" for n in range(500))
    assert changes(f"{half}他再说。{half}", f"{half}他在说。{half}") == [("他再说", "他在说")]
