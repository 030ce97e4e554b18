"""`probe-stats doctor`."""

import click

from probe_stats.errors import EngineError
from probe_stats.workflow.doctor import BROKEN, diagnose


@click.command("doctor")
def command() -> None:
    """Check R, the bridge and the packages, and say how to mend what is missing."""
    broken = False
    for finding in diagnose():
        click.echo(f"{finding.part:<10} {finding.status:<9} {finding.found}")
        if finding.remedy:
            click.echo(f"{'':<20} {finding.remedy}")
        broken |= finding.status == BROKEN
    if broken:
        click.get_current_context().exit(EngineError.exit_status)
