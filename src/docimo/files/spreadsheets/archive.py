"""The zip archive that holds an .xlsx, .xlsb or .ods workbook."""

import posixpath
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO
from xml.parsers import expat

from docimo.files.memory import require_memory
from docimo.files.spreadsheets.outline import check_unpacked

Attributes = dict[str, str]
_MAX_SETTINGS_BYTES = 100_000_000


class Archive(zipfile.ZipFile):
    """Finds its parts whatever their letter case, as spreadsheet programs do."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._parts = {part.filename.replace("\\", "/").lower(): part for part in self.infolist()}
        check_unpacked(path, sum(part.file_size for part in self.infolist()))
        # The shared strings are loaded as soon as the workbook is opened.
        shared = sum(p.file_size for name, p in self._parts.items() if "sharedstrings" in name)
        require_memory(6 * shared, path)

    def has(self, name: str) -> bool:
        return name.lower() in self._parts

    def part(self, name: str) -> IO[bytes]:
        return self.open(self._parts[name.lower()])

    def elements(self, name: str) -> Iterator[tuple[str, str, Attributes]]:
        """Each element of a small XML part, if it exists: its parent, its name and attributes."""
        if not self.has(name):
            return
        if self._parts[name.lower()].file_size > _MAX_SETTINGS_BYTES:
            raise ValueError(f"{name} is too large")
        parents, found = [""], []

        def start(tag: str, attributes: Attributes) -> None:
            plain = {_unprefixed(key): value for key, value in attributes.items()}
            found.append((parents[-1], _unprefixed(tag), plain))
            parents.append(_unprefixed(tag))

        parser = expat.ParserCreate()
        parser.StartElementHandler = start
        parser.EndElementHandler = lambda _: parents.pop()
        with self.part(name) as file:
            while block := file.read(1 << 20):
                parser.Parse(block)
                yield from found
                found.clear()
        parser.Parse(b"", True)
        yield from found

    def main_part(self, usual: str) -> str:
        """The part that lists an Excel workbook's sheets."""
        for _, _, link in self.elements("_rels/.rels"):
            if link.get("Type", "").endswith("/officeDocument"):
                return link["Target"].lstrip("/")
        return usual

    def links(self, name: str) -> dict[str, str]:
        """The parts that this one refers to, by their identifiers."""
        folder, file = posixpath.split(name)
        return {
            link["Id"]: posixpath.normpath(posixpath.join(folder, link["Target"])).lstrip("/")
            for _, tag, link in self.elements(posixpath.join(folder, "_rels", f"{file}.rels"))
            if tag == "Relationship"
        }


def beside(part: str, file: str) -> str:
    return posixpath.join(posixpath.dirname(part), file)


def _unprefixed(name: str) -> str:
    return name.rpartition(":")[2]
