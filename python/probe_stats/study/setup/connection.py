"""Ask a model the small question that every run starts with."""

from probe_stats.collect.judges.client import Client
from probe_stats.collect.llm.ledger import SILENT, Listener
from probe_stats.core.errors import InputError, listed, quoted
from probe_stats.study.folder.calls import open_ledger
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.scoring.check_judges import check_judges
from probe_stats.study.setup.settings import models


def try_connection(study: StudyFolder, name: str, listener: Listener = SILENT) -> None:
    """Stops with the cause unless the model answers. The call is recorded and paid like any."""
    check_judges(study.config)
    if name not in (known := models(study.config)):
        raise InputError("config-no-such-judge", name=quoted(name), known=listed(known))
    with open_ledger(study, listener) as ledger:
        judge = known[name]
        Client(ledger, name, judge).preflight(study.config.scale)
