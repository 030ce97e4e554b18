"""What is published in place of an essay's id, and of a text that stays private."""

import hmac
import json
import re
import secrets

from pydantic import BaseModel, Field

from probe_stats.collect.records import text_hash, withhold
from probe_stats.core.tables import write_csv
from probe_stats.study.folder.registration import registrations
from probe_stats.study.folder.study_folder import StudyFolder

KEY = "private/publication_key.json"
CODES = "private/essay_codes.csv"  # for people; a spreadsheet may change it, so it is never read
UNGUESSABLE = 50  # characters. Anyone could find a shorter text from its plain hash, by trying.
_CODE = re.compile(r"anon-\d+")
_HASH = re.compile(r"[0-9a-f]{64}")


class _Key(BaseModel):
    secret: str = Field(default_factory=lambda: secrets.token_hex(32))
    codes: dict[str, str] = {}  # by id; an essay keeps its code for good


class Codes:
    """A hash is keyed with the study's secret, unless `allow` has let it stand as it is."""

    def __init__(self, study: StudyFolder) -> None:
        self._study, self._saved = study, study.read_document(KEY, _Key)
        self._key = self._saved.model_copy(deep=True) if self._saved else _Key()
        self.by_id, essays = self._key.codes, study.essays()
        # The id of a removed essay may still stand in a registration, or in the reason for one.
        former = {essay.essay for essay in study.essay_log}
        former.update(*(r.design.essays | r.design.reserve for r in registrations(study)))
        if study.is_bundle and all(map(_CODE.fullmatch, essays)):
            self.by_id.update({name: name for name in former})
        # Not in the order of the ids or of the file, which is that of the class list.
        order = sorted(essays, key=lambda name: (text_hash(essays[name].text), name))
        for name in (*order, *sorted(former, key=self.keyed)):
            self.by_id.setdefault(name, f"anon-{len(self.by_id) + 1:03}")
        self._plain = {text_hash("")}

    def save(self) -> None:
        if self._key != self._saved and not self._study.is_bundle:
            write_csv(self._study.root / CODES, ["essay", "code"], sorted(self.by_id.items()))
            self._study.write_document(KEY, self._key)

    def essay(self, name: str) -> str:
        return name and (self.by_id.get(name) or f"anon-{self.keyed(name)[:8]}")

    def allow(self, digest: str) -> None:
        """For a text that is published, or that nobody could guess."""
        self._plain.add(digest)

    def keyed(self, value: object) -> str:
        data = json.dumps(value, sort_keys=True).encode()
        return hmac.new(self._key.secret.encode(), data, "sha256").hexdigest()

    def hash(self, digest: str) -> str:
        """What is no hash, such as "unknown", stays."""
        return (
            self.keyed(digest) if _HASH.fullmatch(digest) and digest not in self._plain else digest
        )

    def withheld(self, text: str) -> str:
        """Its `text_hash` is what `hash` gives for the text's, so records still match it."""
        return text and withhold(text) if text_hash(text) in self._plain else self.sealed(text)

    def sealed(self, text: str) -> str:
        return text and f"[withheld hmac:{self.keyed(text_hash(text))}]"
