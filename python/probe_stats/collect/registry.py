"""The kinds of judge and of perturbation. Each is a class that its own module adds.

The modules are loaded as plug-ins when study.toml is first read. So nothing here names a kind, and
yet a mistake in any kind's keys is refused at once.
"""

import pkgutil
from collections.abc import Callable
from functools import cached_property
from importlib import import_module
from typing import Any, TypeVar

from probe_stats.core.errors import listed, quoted
from probe_stats.core.settings import Mistake

K = TypeVar("K", bound=type)


class Registry:
    def __init__(self, key: str, package: str) -> None:
        """`key` names the kind in study.toml, and `package` holds the kinds' modules."""
        self._key, self._package = key, package
        self._added: dict[str, Any] = {}

    def add(self, *names: str) -> Callable[[K], K]:
        def decorate(kind: K) -> K:
            self._added.update(dict.fromkeys(names, kind))
            return kind

        return decorate

    @cached_property
    def kinds(self) -> dict[str, Any]:
        for module in pkgutil.iter_modules(import_module(self._package).__path__):
            import_module(f"{self._package}.{module.name}")
        return self._added

    def build(self, table: object) -> object:
        """A table of study.toml, as an instance of the kind that it names."""
        if not isinstance(table, dict):
            return table
        if (name := table.get(self._key)) is None:
            raise Mistake(self._key, "config-required")
        if not isinstance(name, str) or name not in self.kinds:
            known = listed(sorted(self.kinds), 30)
            raise Mistake(self._key, "config-one-of", allowed=known, given=quoted(name))
        return self.kinds[name].model_validate(table)


JUDGES = Registry("provider", "probe_stats.collect.judges.kinds")
PERTURBATIONS = Registry("kind", "probe_stats.collect.perturb.kinds")
