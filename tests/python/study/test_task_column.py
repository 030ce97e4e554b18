import hashlib

import pytest

from probe_stats.collect.records import withhold
from probe_stats.study.register.register import register
from probe_stats.study.scoring.score import score
from support.scoring import ready_study, rows, rows_from_records

TASKS = ["以“坚持”为话题作文。", "以“坚持”为话题作文。", "谈谈读书。", ""]


@pytest.mark.parametrize("pilot", [False, True])
def test_essays_of_one_task_share_a_label_that_withholding_leaves_as_it_is(tmp_path, pilot):
    study = ready_study(tmp_path, {"a": 'provider = "simulated"'}, essays=4)
    essays = list(study.essays().values())

    def set_tasks(tasks):
        pairs = zip(essays, tasks, strict=True)
        study.essay_log.append(*(essay.model_copy(update={"task": t}) for essay, t in pairs))

    set_tasks(TASKS)
    register(study, "The tasks were added.")
    table = rows(study, score(study, pilot, on_sample=True).path.name)
    assert list(table[0])[-1] == "task"
    assert [row["task"] for row in table if row["condition"] == "original"] == [
        task and "task-" + hashlib.sha256(task.encode()).hexdigest()[:8] for task in TASKS
    ]
    set_tasks([task and withhold(task) for task in TASKS])
    assert rows_from_records(study, pilot) == table
