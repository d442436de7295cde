"""A finished run of `mine`."""

from __future__ import annotations

import json
import pathlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from .errors import FileError, SettingsError
from .types import PagePair, Path, SentencePair


@dataclass(frozen=True)
class Run:
    """The output folder of a run. Its pairs are read from there as they are asked for."""

    folder: pathlib.Path
    summary: dict[str, Any] = field(repr=False)
    """What `summary.json` holds: the counts, the reason for each drop, and the files."""

    @classmethod
    def open(cls, folder: Path) -> Run:
        """Opens a run that has finished, whether the command or `mine` made it."""
        path = pathlib.Path(folder).absolute()
        try:
            return cls(path, json.loads((path / "summary.json").read_bytes()))
        except (OSError, ValueError) as error:
            raise FileError(f"{folder}: holds no finished run ({error})") from error

    def pairs(self, corpus: str | None = None) -> Iterator[SentencePair]:
        """The sentence pairs of a corpus such as "en-fr", or of the first."""
        return self._rows(corpus, "tsv")

    def page_pairs(self, corpus: str | None = None) -> Iterator[PagePair]:
        """The page pairs of a corpus, best first."""
        return self._rows(corpus, "pages.tsv")

    def _rows(self, corpus: str | None, extension: str) -> Iterator[Any]:
        names = [known["name"] for known in self.summary["corpora"]]
        if corpus not in [None, *names]:
            raise SettingsError(f"the run has no corpus {corpus}, only {', '.join(names)}")
        name = f"{corpus or names[0]}.{extension}"
        if name not in self.summary["files"]:
            raise SettingsError(f"the run did not write {name}; add tsv to its formats")
        numbers = {"score": float, "count": int}
        with (self.folder / name).open(encoding="utf-8", newline="\n") as lines:
            columns = next(lines).rstrip("\n").split("\t")
            for line in lines:
                cells = zip(columns, line.rstrip("\n").split("\t"), strict=True)
                yield {column: numbers.get(column, str)(cell) for column, cell in cells}
