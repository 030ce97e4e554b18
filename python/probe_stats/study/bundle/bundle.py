"""Pack a study for publication: a zip that is itself a study folder, with checksums."""

import hashlib
import io
import json
import os
import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from probe_stats._version import __version__
from probe_stats.collect.llm.ledger import SILENT, Listener
from probe_stats.collect.llm.providers import PROVIDERS
from probe_stats.collect.records import now
from probe_stats.core.errors import InputError, Stopped, listed
from probe_stats.core.messages import Message, words
from probe_stats.core.outcome import Outcome
from probe_stats.core.tables import write_file
from probe_stats.core.tables.office import BROKEN
from probe_stats.study.bundle.codebook import codebook, columns
from probe_stats.study.bundle.unpack import CHECKSUMS
from probe_stats.study.bundle.withholding import Publication
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.report.findings import Findings
from probe_stats.study.results.analyze import analyze
from probe_stats.study.results.summary import cautions

CODEBOOK = "CODEBOOK.txt"
_SHORTEST_KEY = 8  # a shorter one is a local server's placeholder


@dataclass(frozen=True)
class Bundled:
    path: Path
    sha256: str
    files: int
    essays: int
    withheld: int  # of the sample's essays
    findings: Findings
    authors: Sequence[str]

    def outcome(self, study: StudyFolder) -> Outcome:
        texts = _texts(self.withheld, self.essays)
        unnamed = any(essay.source and not essay.source_given for essay in study.sample().values())
        applies = {
            "bundle-not-open": self.withheld and not study.config.exploratory,
            "bundle-licence": True,
            "bundle-no-author": not self.authors,
            "bundle-no-source": unnamed,
        }
        return cautions(self.findings) + Outcome(
            [texts, Message("bundle-wrote", sha256=self.sha256)],
            [Message(code) for code, is_so in applies.items() if is_so],
            {self.path: Message("bundle-file", n=f"{self.files:,}")},
        )


def bundle(
    study: StudyFolder,
    out: Path | None = None,
    language: str | None = None,
    listener: Listener = SILENT,
    authors: Sequence[str] = (),
    preview: Callable[[list[str]], object] = lambda lines: None,
) -> Bundled:
    """Analyses afresh first, so that the tables are those of the records.

    `authors` are named in the citation file. `preview` is given the bundle's free text, in lines
    for the user to read. If it raises, no zip is written.
    """
    path = out or study.results / "bundle.zip"
    if path.suffix.lower() != ".zip":
        raise InputError("bundle-not-zip", file=path.name)
    language = language or study.config.language
    analysed, sample = analyze(study, language, listener), study.sample()
    public = analysed.publication
    withheld = len(sample.keys() - public.texts.keys())
    design = "probe-unregistered" if study.config.exploratory else "bundle-readme-registered"
    readme = [Message("bundle-readme"), Message(design), _texts(withheld, len(sample))]
    files = {
        "README.txt": ("\n\n".join(words(part, language) for part in readme) + "\n").encode(),
        "CITATION.cff": _citation(analysed.findings, authors, language).encode(),
        **public.files,
    }
    described = {name: columns(name, content) for name, content in files.items()}
    files[CODEBOOK] = codebook(described | {CODEBOOK: [], CHECKSUMS: []}, language).encode()
    for variable, key in _keys(study).items():
        if leaks := [name for name, content in files.items() if key in content]:
            raise Stopped("bundle-holds-key", file=leaks[0], variable=variable)
    sums = (f"{hashlib.sha256(content).hexdigest()}  {name}\n" for name, content in files.items())
    files[CHECKSUMS] = "".join(sums).encode()

    preview([*_free_text(public)])
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    write_file(path, buffer.getvalue())
    sha256 = hashlib.sha256(buffer.getvalue()).hexdigest()
    return Bundled(path, sha256, len(files), len(sample), withheld, analysed.findings, authors)


def made_bundle(study: StudyFolder) -> tuple[str, list[str]]:
    """The SHA-256 and the authors of the study's own bundle. Both are empty if it has none."""
    with suppress(OSError, KeyError, *BROKEN):
        content = (study.results / "bundle.zip").read_bytes()
        citation = zipfile.ZipFile(io.BytesIO(content)).read("CITATION.cff").decode()
        names = re.findall(r'^  - name: (".*")$', citation, re.MULTILINE)
        return hashlib.sha256(content).hexdigest(), [*map(json.loads, names)]
    return "", []


def _texts(withheld: int, essays: int) -> str:
    if withheld:
        return Message("bundle-readme-withheld", withheld=withheld, essays=essays)
    return Message("bundle-open", essays=essays)


def _citation(findings: Findings, authors: Sequence[str], language: str) -> str:
    """In the Citation File Format 1.2.0. A name stays whole, since its order cannot be known."""

    def text(value: str) -> str:
        """A JSON string of printable characters is a YAML string too."""
        plain = "".join(char if char.isprintable() else " " for char in words(value, language))
        return json.dumps(plain.strip(), ensure_ascii=False)

    abstract = words(Message("bundle-citation-abstract", version=__version__), language)
    if judges := findings.config.simulated:
        abstract += " " + words(Message("fit-simulated-judges", judges=judges), language)
    names = dict.fromkeys(name for name in map(text, authors) if name != '""')
    lines = [
        "cff-version: 1.2.0",
        f"message: {text(Message('bundle-citation-message'))}",
        "type: dataset",
        f"title: {text(findings.config.title.strip() or Message('report-title'))}",
        "authors:",
        *(f"  - name: {name}" for name in names or ["anonymous"]),  # the format requires one
        f"date-released: {text(now()[:10])}",
        f"abstract: {text(abstract)}",
    ]
    return "\n".join(lines) + "\n"


def _free_text(public: Publication) -> Iterator[str]:
    yield Message("bundle-text")
    for heading, texts in public.free_text.items():
        yield heading
        yield from (Message("bundle-text-line", text=text) for text in texts)
    if public.texts:
        yield Message("bundle-text-essays", n=len(public.texts))
        yield Message("bundle-text-line", text=listed(public.texts))


def _keys(study: StudyFolder) -> dict[str, bytes]:
    """The API keys that this shell holds, by variable."""
    variables = {name for provider in PROVIDERS.values() for name in provider.key_variables}
    variables |= {own.api_key_env for own in study.config.models.values() if own.api_key_env}
    keys = {name: os.fsencode(os.environ.get(name, "").strip()) for name in sorted(variables)}
    return {name: key for name, key in keys.items() if len(key) >= _SHORTEST_KEY}
