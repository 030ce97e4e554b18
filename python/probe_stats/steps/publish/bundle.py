"""Pack a study for publication: a zip that is itself a study folder, with checksums."""

import hashlib
import io
import os
import tomllib
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import tomlkit

from probe_stats._version import METHOD, __version__
from probe_stats.errors import InputError, Stopped
from probe_stats.llm.ledger import SILENT, Listener
from probe_stats.llm.providers import PROVIDERS
from probe_stats.messages import Message, words
from probe_stats.report.study.findings import Findings
from probe_stats.report.text import json_text
from probe_stats.steps.publish.citation import citation
from probe_stats.steps.publish.codebook import codebook, columns
from probe_stats.steps.publish.withholding import Withholder
from probe_stats.steps.results.analyze import analyze
from probe_stats.study.config import FORMAT
from probe_stats.study.folder import MANIFEST, StudyFolder
from probe_stats.study.log import now
from probe_stats.study.registration import current_design
from probe_stats.tables import read_bytes, read_text, write_file

CHECKSUMS = "SHA256SUMS"
CODEBOOK = "CODEBOOK.txt"
_AS_THEY_ARE = (
    *("freeze.json", "registration.json", "deviations.jsonl", "gate.jsonl", "reservations.jsonl"),
    "readings.jsonl",
    "names.json",
    "results/preregistration.md",
)
_SHORTEST_KEY = 8  # a shorter one is a local server's placeholder


@dataclass(frozen=True)
class Bundled:
    path: Path
    sha256: str
    files: int
    essays: int
    withheld: int  # of the sample's essays
    findings: Findings


def bundle(
    study: StudyFolder,
    out: Path | None = None,
    language: str | None = None,
    listener: Listener = SILENT,
    authors: Sequence[str] = (),
) -> Bundled:
    """Analyses afresh first, so that the tables are those of the records.

    `authors` are named in the citation file.
    """
    path = out or study.results / "bundle.zip"
    if path.suffix.lower() != ".zip":
        raise InputError("bundle-not-zip", file=path.name)
    language = language or study.config.language
    study.names.save()
    analysed, withholder = analyze(study, language, listener), Withholder(study)
    keys, sums, buffer = _keys(study), [], io.BytesIO()
    sample = study.sample()
    withheld = len(withholder.private.intersection(sample))
    readme = [Message("bundle-readme")]
    if withheld:
        readme.append(Message("bundle-readme-withheld", withheld=withheld, essays=len(sample)))
    front = {
        "README.txt": "\n\n".join(words(part, language) for part in readme) + "\n",
        "CITATION.cff": citation(analysed.findings, authors, now()[:10], language),
    }
    contents = _contents(study, front, analysed.files, withholder)
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in _with_codebook(contents, language):
            if leaked := [variable for variable, key in keys.items() if key in content]:
                raise Stopped("bundle-holds-key", file=name, variable=leaked[0])
            archive.writestr(name, content)
            sums.append(f"{hashlib.sha256(content).hexdigest()}  {name}\n")
        archive.writestr(CHECKSUMS, "".join(sums))
    write_file(path, buffer.getvalue())
    return Bundled(
        path=path,
        sha256=hashlib.sha256(buffer.getvalue()).hexdigest(),
        files=len(sums) + 1,
        essays=len(sample),
        withheld=withheld,
        findings=analysed.findings,
    )


def _with_codebook(
    contents: Iterator[tuple[str, bytes]], language: str
) -> Iterator[tuple[str, bytes]]:
    files = {}
    for name, content in contents:
        files[name] = columns(name, content)
        yield name, content
    yield CODEBOOK, codebook(files | {CODEBOOK: [], CHECKSUMS: []}, language).encode()


def _contents(
    study: StudyFolder, front: dict[str, str], results: list[Path], withholder: Withholder
) -> Iterator[tuple[str, bytes]]:
    yield from ((name, text.encode()) for name, text in front.items())
    manifest = {"format": FORMAT, "method": METHOD, "probe_stats": __version__, "at": now()}
    yield MANIFEST, (json_text(manifest) + "\n").encode()
    # Without its comments, which is where a key or a teacher's name gets pasted.
    yield "study.toml", tomlkit.dumps(tomllib.loads(read_text(study.root / "study.toml"))).encode()
    for name, records in withholder.records().items():
        lines = (study.names.as_recorded(record).model_dump_json() + "\n" for record in records)
        yield name, "".join(lines).encode()
    written = [path.relative_to(study.root).as_posix() for path in results]
    for name in (*current_design(study).files, *_AS_THEY_ARE, *written):
        if Path(name).is_absolute() or ".." in Path(name).parts:
            raise InputError("bundle-outside", file=name)
        if (study.root / name).exists():
            yield Path(name).as_posix(), read_bytes(study.root / name)


def _keys(study: StudyFolder) -> dict[str, bytes]:
    """The API keys that this shell holds, by variable."""
    variables = {name for provider in PROVIDERS.values() for name in provider.key_variables}
    judges = [*study.config.judges.values(), study.config.rewriter]
    variables |= {judge.api_key_env for judge in judges if judge and judge.api_key_env}
    keys = {name: os.fsencode(os.environ.get(name, "").strip()) for name in sorted(variables)}
    return {name: key for name, key in keys.items() if len(key) >= _SHORTEST_KEY}
