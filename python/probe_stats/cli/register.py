import click

from probe_stats.cli._options import note, note_each, say, study_option
from probe_stats.cli._progress import print_deviation
from probe_stats.core.messages import Message
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.register.register import register


@click.command("register")
@click.option("--amend", metavar="REASON")
@study_option
def command(amend: str | None, study: StudyFolder) -> None:
    result = register(study, amend)
    registration = result.registration
    if result.deviation:
        print_deviation(result.deviation)
    state = "register-made" if result.is_new else "register-holds"
    say(Message(state, number=registration.number, at=registration.at))
    say("register-written", digest=registration.digest, path=result.path)
    note_each(result.notes)
    if result.is_new and not registration.calls_before:
        note("register-publish")
