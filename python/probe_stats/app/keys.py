"""API keys, in memory or in the system's keyring.

A key is kept under its study, its server's address and its variable. So no other study can use it
or replace it, a changed address does not send it elsewhere, and one server can have two keys.
"""

import os
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

import keyring

from probe_stats.collect.judges.judge import Judge
from probe_stats.collect.llm.providers import PROVIDERS
from probe_stats.collect.llm.wire import address, holds_key, key_variables
from probe_stats.core.errors import InputError
from probe_stats.study.folder.config import Config

_SERVICE = "probe-stats"
_LONGEST = 1000
_NO_KEYRING = Exception  # Windows' keyring raises the system's errors, which are no KeyringError
KeyState = Literal["none needed", "missing", "memory", "keyring", "environment"]


def checked(key: str) -> str:
    if not (key.isascii() and key.isprintable()) or " " in key or len(key) > _LONGEST:
        raise InputError("app-key-garbled")
    return key


@dataclass(frozen=True)
class Keys:
    """One study's. All studies share `held`, so that each can refuse the others' keys as text."""

    study: Path
    held: dict[str, tuple[str, KeyState]] = field(default_factory=dict, repr=False)

    def keep(self, judge: Judge, key: str, remember: bool) -> KeyState:
        self.forget(judge)
        state: KeyState = "memory"
        if remember:
            with suppress(_NO_KEYRING):
                keyring.set_password(_SERVICE, self._slot(judge), key)
                state = "keyring"
        self.held[self._slot(judge)] = key, state
        return state

    def forget(self, judge: Judge) -> None:
        self.held[self._slot(judge)] = "", "missing"
        with suppress(_NO_KEYRING):
            keyring.delete_password(_SERVICE, self._slot(judge))

    def state(self, judge: Judge) -> KeyState:
        if not (variables := _variables(judge)):
            return "none needed"
        key, state = self._find(self._slot(judge))
        return state if key or not any(map(os.environ.get, variables)) else "environment"

    def is_other(self, key: str, judge: Judge) -> bool:
        """Whether the judge has a key, and not this one."""
        found = (self._find(self._slot(judge))[0], *map(os.environ.get, _variables(judge)))
        return next(filter(None, found), key) != key

    def is_shared(self, judge: Judge, other: Judge) -> bool:
        return self._slot(judge) == self._slot(other)

    def carried(self, judge: Judge, to: str) -> tuple[str, bool]:
        """The key that stays at the address `to`, and whether it is remembered.

        It follows a corrected port or path, and never goes to another host.
        """
        with suppress(ValueError):  # the step names what is wrong with an address
            was = urlsplit(address(judge))
            now = urlsplit(to or PROVIDERS[judge.provider].base_url or "")
            if (was.scheme, was.hostname) == (now.scheme, now.hostname):
                key, state = self._find(self._slot(judge))
                return key, state == "keyring"
        return "", False

    def environment(self, config: Config) -> dict[str, str]:
        """The variables from which a step reads this study's keys."""
        servers = defaultdict(set)
        for judge in config.models.values():
            for variable in _variables(judge):
                servers[variable].add(self._slot(judge))
        given = {}
        for variable, addresses in servers.items():
            if keys := [key for key, _ in map(self._find, addresses) if key]:
                if len(addresses) > 1:
                    raise InputError("app-key-shared", variable=variable)
                given[variable] = keys[0]
        return given

    def refuse_in(self, text: str, *others: str) -> None:
        """For text on its way into the study."""
        if holds_key(text, [*others, *(key for key, _ in self.held.values())]):
            raise InputError("app-key-misplaced")

    def _find(self, slot: str) -> tuple[str, KeyState]:
        if slot not in self.held:
            key = None
            with suppress(_NO_KEYRING):
                key = keyring.get_password(_SERVICE, slot)
            self.held[slot] = (key, "keyring") if key else ("", "missing")
        return self.held[slot]

    def _slot(self, judge: Judge) -> str:
        server = address(judge) if judge.provider in PROVIDERS else ""
        return " ".join([server, *_variables(judge), str(self.study)])


def _variables(judge: Judge) -> tuple[str, ...]:
    return key_variables(judge) if judge.provider in PROVIDERS else ()
