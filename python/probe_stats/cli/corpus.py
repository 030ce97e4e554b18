from typing import Any

from probe_stats.cli.steps import STEPS

command: Any = STEPS.commands["corpus"]
import_ = command.commands["import"]
