"""A grader that cannot be called. `steps.scoring.external` sends its texts out in a file."""

from probe_stats.judges.judge import PromptlessJudge
from probe_stats.study.config.registry import JUDGES


@JUDGES.add("external")
class External(PromptlessJudge):
    takes = ("model",)
    by_file = True
