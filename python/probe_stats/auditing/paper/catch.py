"""What a script or a saved file turned out to hold, put together from R's events."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from probe_stats.core.checks import Row
from probe_stats.core.errors import listed, quoted
from probe_stats.core.messages import Message

FIRST_REPEATS = 5  # that are audited of a bootstrap


@dataclass
class Caught:
    """One fit. `file` has its data, unless it is one of too many."""

    formula: str
    file: str | None
    places: list[str]
    assigned_to: str  # by its own statement, which may be inside a function
    names: list[str] = field(default_factory=list)  # in the workspace
    dropped: tuple[str, str] | None = None  # the key of a fit, and the term that this one lacks

    @property
    def is_only_for_a_test(self) -> bool:
        """Fitted inside drop1(), ranova() or afex. No paper concludes from its coefficients."""
        return bool(self.dropped and not self.names) or "~ 0 + m.matrix[" in self.formula


@dataclass
class Catch:
    """`fits` are by R's key. `stop` says why a script did not reach its end."""

    name: str
    fits: dict[str, Caught] = field(default_factory=dict)
    _tests: list[Row] = field(default_factory=list)
    stop: str = ""
    _groups: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    _said: list[str] = field(default_factory=list)
    _lacking: list[str] = field(default_factory=list)

    def add(self, event: Row) -> str | None:
        """Gives the key of a new fit that is sure to be audited."""
        key, place = event.get("key", ""), self._place(event.get("place", {}))
        match event["event"]:
            case "fit" if key not in self.fits:
                name = event["place"].get("name") or "model"
                self.fits[key] = Caught(event["formula"], event["file"], [place], name)
                (group := self._groups[event["group"]]).append(key)
                return key if len(group) <= FIRST_REPEATS else None
            case "again" if place not in self.fits[key].places:
                self.fits[key].places.append(place)
            case "name":
                self.fits[key].names.append(event["name"])
            case "assigned":
                self.fits[key].assigned_to = event["name"]
            case "dropped" if key:
                self.fits[key].dropped = self.fits[key].dropped or (event["from"], event["term"])
            case "test":
                self._tests.append(event | {"place": place})
            case "failed":
                self.stop = Message("paper-failed", place=place, why=quoted(event["why"], 300))
            case "late":
                self.stop = Message("paper-late", place=place, seconds=event["seconds"])
            case "quit":
                self.stop = Message("paper-quit", place=place)
            case "install":
                self._said.append(Message("paper-no-install"))
            case "lacks":
                self._lacking.append(event["package"])
            case "moved":
                paths = {name: quoted(event[name], 200) for name in ("asked", "found")}
                self._said.append(Message("paper-moved", place=place, **paths))
        return None

    def kept(self) -> dict[str, Caught]:
        """The fits to audit, in their order."""
        passed = {key for group in self._resamples() for key in group[FIRST_REPEATS:]}
        return {key: fit for key, fit in self.fits.items() if key not in passed}

    def labels(self) -> dict[str, str]:
        """A name for each fit that is kept. Those that share one are numbered: m#1, m#2."""
        names = {key: self._name(fit) for key, fit in self.kept().items()}
        totals, seen = Counter(names.values()), Counter[str]()
        for key, name in names.items():
            seen[name] += 1
            names[key] = f"{name}#{seen[name]}" if totals[name] > 1 else name
        return names

    def tests(self) -> list[Row]:
        """The different tests between fits that are kept, with the names of their models."""
        labels, found = self.labels(), dict[tuple[object, ...], Row]()
        for test in self._tests:
            if all(model["key"] in (None, *labels) for model in test["models"]):
                smaller, larger = (labels.get(m["key"]) or m["formula"] for m in test["models"])
                named = test | {"smaller": smaller, "larger": larger}
                found.setdefault(
                    (smaller, larger, test["df"], round(test["chisq_stored"], 6)), named
                )
        return list(found.values())

    def notes(self) -> list[str]:
        notes = list(dict.fromkeys(self._said))
        if self._lacking:
            notes.append(Message("paper-lacks", names=listed(dict.fromkeys(self._lacking))))
        for group in self._resamples():
            counts = {"n": f"{len(group):,}", "first": FIRST_REPEATS}
            notes.append(Message("paper-repeats", place=self.fits[group[0]].places[0], **counts))
        return notes

    def _name(self, fit: Caught) -> str:
        """The fits inside drop1() and ranova() are named by what they lack: m - x."""
        if fit.dropped and not fit.names:
            return f"{self._name(self.fits[fit.dropped[0]])} - {fit.dropped[1]}"
        return [*fit.names, fit.assigned_to][0]

    def _resamples(self) -> list[list[str]]:
        return [group for group in self._groups.values() if not self.fits[group[-1]].file]

    def _place(self, place: Row) -> str:
        """Such as analysis.R:12, or analysis.R:40 > tools.R:3 inside a function."""
        pairs = zip(place.get("files", ()), place.get("lines", ()), strict=True)
        steps = [f"{file}:{line}" for file, line in dict.fromkeys(pairs)]
        if len(steps) > 1 and len(set(place["files"])) == 1:
            steps[1] = str(place["lines"][1])
        return " > ".join(steps) or self.name
