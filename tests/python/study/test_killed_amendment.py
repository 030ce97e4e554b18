from unittest.mock import patch

import pytest

from probe_stats.study.corpus.freeze import freeze_corpus
from probe_stats.study.folder.registration import registrations
from probe_stats.study.register import register as step
from support.studies import study_with_essays


@pytest.mark.parametrize("killed_at", ["current_design", "record_teachers"])
@pytest.mark.parametrize("again", ["A new rubric.", "In other words."])
def test_an_amendment_that_is_killed_and_run_again_records_its_change_once(
    tmp_path, killed_at, again
):
    """The first place is between the deviation and the registration, and the second after both."""
    study = study_with_essays(tmp_path)
    freeze_corpus(study)
    step.register(study)
    for rubric in ("内容。", "表达。"):  # two real changes that are worded alike
        (study.root / "prompts/scoring/rubric.zh.txt").write_text(rubric, "utf-8")
        with patch.object(step, killed_at, side_effect=SystemExit), pytest.raises(SystemExit):
            step.register(study, "A new rubric.")
        step.register(study, again)
    recorded = [(deviation.reason, len(deviation.changes)) for deviation in study.deviation_log]
    assert recorded == [("A new rubric.", 1), *[(again, 0)] * (again != "A new rubric.")] * 2
    assert len(registrations(study)) == 3
