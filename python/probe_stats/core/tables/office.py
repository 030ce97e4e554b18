"""The zip of XML parts that a workbook and a Word file both are.

Names lose their namespaces, so Strict Open XML reads like the usual kind.
"""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Callable
from functools import lru_cache
from urllib.parse import unquote
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from probe_stats.core.errors import InputError
from probe_stats.core.tables.files import MAX_UNPACKED_BYTES, check_archive

MAX_ELEMENTS = 1_000_000  # of a part that is held whole
# What a missing part, a broken or encrypted zip, bad XML or a bad number in it raises.
BROKEN = (
    *(LookupError, ValueError, OverflowError, RuntimeError, EOFError, OSError),
    *(zipfile.BadZipFile, zlib.error, expat.ExpatError),
)


@lru_cache(maxsize=1024)
def local(name: str) -> str:
    return name.rpartition(":")[2]


class OfficeFile:
    def __init__(self, data: bytes, name: str, limit: int = MAX_UNPACKED_BYTES) -> None:
        check_archive(data, name, limit)
        self.name = name
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        self._parts = {part.replace("\\", "/").lower(): part for part in self._archive.namelist()}

    def read(self, part: str) -> bytes:
        return self._archive.read(self._parts[part.lower()])

    def scan(
        self,
        part: str,
        start: Callable[[str, dict[str, str]], object],
        end: Callable[[str], object],
        text: Callable[[str], object],
    ) -> None:
        """Go through a part without holding it. The names still have their prefixes."""

        def refuse(*_: object) -> None:
            raise ValueError("a DTD, whose entities could expand past any limit")

        parser = expat.ParserCreate()
        parser.buffer_text, parser.StartDoctypeDeclHandler = True, refuse
        parser.StartElementHandler, parser.EndElementHandler = start, end
        parser.CharacterDataHandler = text
        with self._archive.open(self._parts[part.lower()]) as file:
            while chunk := file.read(1 << 22):
                parser.Parse(chunk)
        parser.Parse(b"", True)

    def tree(self, part: str | None) -> Element:
        """A part as a tree; an empty one for None."""
        if part is None:
            return Element("")
        builder, left = TreeBuilder(), iter(range(MAX_ELEMENTS))

        def start(tag: str, attributes: dict[str, str]) -> None:
            if next(left, None) is None:
                raise InputError("file-too-complex", name=self.name, limit=f"{MAX_ELEMENTS:,}")
            builder.start(local(tag), {local(key): value for key, value in attributes.items()})

        self.scan(part, start, lambda tag: builder.end(local(tag)), builder.data)
        return builder.close()

    def links(self, part: str = "") -> dict[str, str]:
        """The parts that a part points to, by the link's id and by its kind, such as "styles"."""
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        found = {}
        for link in self.tree(listing if listing.lower() in self._parts else None):
            target = posixpath.join("/", folder, unquote(link.get("Target", "")).replace("\\", "/"))
            if (target := posixpath.normpath(target).lstrip("/")).lower() in self._parts:
                found[link.get("Id", "")] = found[posixpath.basename(link.get("Type", ""))] = target
        return found
