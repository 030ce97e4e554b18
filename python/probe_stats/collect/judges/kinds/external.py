"""A grader that cannot be called. `study.scoring.external` sends its texts out in a file."""

from probe_stats.collect.judges.judge import PromptlessJudge
from probe_stats.collect.registry import JUDGES


@JUDGES.add("external")
class External(PromptlessJudge):
    takes = ("model",)
    is_called = False
    by_file = True
