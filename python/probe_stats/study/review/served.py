"""The review page as the app serves it. It posts what has changed, and shows what the study has."""

from pathlib import Path
from typing import Any

from probe_stats.core.messages import current_language, joined, words
from probe_stats.study.folder.locking import takes_turns
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.review.answers import (
    DRAFTS,
    Drafts,
    before_edits,
    read_drafts,
    recorded_answers,
)
from probe_stats.study.review.export import awaiting_review, review_code
from probe_stats.study.review.form import read_decisions
from probe_stats.study.review.import_decisions import import_review, issued_codes


@takes_turns
def save_answers(study: StudyFolder, path: Path) -> dict[str, Any]:
    """Record the decisions that can be. The rest, a refused edit too, is kept as a draft."""
    refused: dict[str, str] = {}
    notes, drafts = import_review(study, path, refused=refused).notes, read_drafts(study)
    for row, _, failed in read_decisions(study, path, issued_codes(study)):
        draft = {"note": row.cells["note"], "failed": failed, "draft": row.cells["draft"]}
        if problem := refused.get(row.code):
            draft |= {"draft": row.cells["text"], "problem": words(problem, commands=False)}
        drafts[row.code] = {name: value for name, value in draft.items() if value}
    study.write_document(DRAFTS, Drafts(answers=drafts))
    shown = before_edits(study, awaiting_review(study, decided_too=True))
    coded = {review_code(study, variant, False): variant for variant in shown}
    return {
        "answers": recorded_answers(study, coded, current_language(), drafts=True),
        "refused": words(joined(refused.values(), "line"), commands=False),
        "message": words(joined(notes, "space"), commands=False),
    }
