"""The review page as the app serves it. It posts what has changed, and shows what the study has."""

from pathlib import Path
from typing import Any

from probe_stats.core.messages import current_language, joined, words
from probe_stats.study.folder.locking import takes_turns
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.review.answers import before_edits, recorded_answers
from probe_stats.study.review.export import awaiting_review, review_code
from probe_stats.study.review.import_decisions import import_review


@takes_turns
def save_answers(study: StudyFolder, path: Path) -> dict[str, Any]:
    result = import_review(study, path, served=True)
    shown = before_edits(study, awaiting_review(study, decided_too=True))
    coded = {review_code(study, variant, False): variant for variant in shown}
    return {
        "answers": recorded_answers(study, coded, current_language()),
        "refused": words(joined(result.refused, "line"), commands=False),
        "message": words(joined(result.notes, "space"), commands=False),
    }
