"""API keys, in memory or in the system's keyring.

A key is kept under its server's address and its variable. So a study from someone else, which
names the same variable and another server, cannot get it; and one server can have two keys.
"""

import os
from collections import defaultdict
from contextlib import suppress
from typing import Literal
from urllib.parse import urlsplit

import keyring

from probe_stats.collect.judges.judge import Judge
from probe_stats.collect.llm.providers import PROVIDERS
from probe_stats.collect.llm.wire import address, holds_key, key_variables
from probe_stats.core.errors import InputError
from probe_stats.study.folder.config import Config
from probe_stats.study.setup.settings import models

_SERVICE = "probe-stats"
_LONGEST = 1000
_NO_KEYRING = Exception  # Windows' keyring raises the system's errors, which are no KeyringError
KeyState = Literal["none needed", "missing", "memory", "keyring", "environment"]


def checked(key: str) -> str:
    if not (key.isascii() and key.isprintable()) or " " in key or len(key) > _LONGEST:
        raise InputError("app-key-garbled")
    return key


class Keys:
    def __init__(self) -> None:
        self._held: dict[str, tuple[str, KeyState]] = {}

    def keep(self, judge: Judge, key: str, remember: bool) -> KeyState:
        self.forget(judge)
        state: KeyState = "memory"
        if remember:
            with suppress(_NO_KEYRING):
                keyring.set_password(_SERVICE, _slot(judge), key)
                state = "keyring"
        self._held[_slot(judge)] = key, state
        return state

    def forget(self, judge: Judge) -> None:
        self._held[_slot(judge)] = "", "missing"
        with suppress(_NO_KEYRING):
            keyring.delete_password(_SERVICE, _slot(judge))

    def state(self, judge: Judge) -> KeyState:
        if not (variables := _variables(judge)):
            return "none needed"
        key, state = self._find(_slot(judge))
        return state if key or not any(map(os.environ.get, variables)) else "environment"

    def is_other(self, key: str, judge: Judge) -> bool:
        """Whether the judge has a key, and not this one."""
        found = (self._find(_slot(judge))[0], *map(os.environ.get, _variables(judge)))
        return next(filter(None, found), key) != key

    def moved(self, judge: Judge, to: str) -> tuple[str, bool]:
        """The key that follows a corrected port or path, and whether it is remembered."""
        with suppress(ValueError):  # the step names what is wrong with an address
            was, now = urlsplit(address(judge)), urlsplit(to)
            if was != now and (was.scheme, was.hostname) == (now.scheme, now.hostname):
                key, state = self._find(_slot(judge))
                return key, state == "keyring"
        return "", False

    def environment(self, config: Config) -> dict[str, str]:
        """The variables from which a step reads this study's keys."""
        servers = defaultdict(set)
        for judge in models(config).values():
            for variable in _variables(judge):
                servers[variable].add(_slot(judge))
        given = {}
        for variable, addresses in servers.items():
            if keys := [key for key, _ in map(self._find, addresses) if key]:
                if len(addresses) > 1:
                    raise InputError("app-key-shared", variable=variable)
                given[variable] = keys[0]
        return given

    def refuse_in(self, text: str, *others: str) -> None:
        """For text on its way into the study."""
        if holds_key(text, [*others, *(key for key, _ in self._held.values())]):
            raise InputError("app-key-misplaced")

    def _find(self, server: str) -> tuple[str, KeyState]:
        if server not in self._held:
            key = None
            with suppress(_NO_KEYRING):
                key = keyring.get_password(_SERVICE, server)
            self._held[server] = (key, "keyring") if key else ("", "missing")
        return self._held[server]


def _slot(judge: Judge) -> str:
    usual = PROVIDERS[judge.provider].key_variables if judge.provider in PROVIDERS else ()
    return " ".join([address(judge), *(name for name in _variables(judge) if name not in usual)])


def _variables(judge: Judge) -> tuple[str, ...]:
    return key_variables(judge) if judge.provider in PROVIDERS else ()
