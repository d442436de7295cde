"""Turn multilingual websites into parallel corpora and translation memories.

    run = diglot.mine("https://example.org", "en,fr", "out")
    pairs = pandas.DataFrame(run.pairs())

Keyword arguments are the settings of the command of the same name; `diglot.types` lists them.
Every function lets other threads run, answers Ctrl-C, and gives plain dictionaries.
"""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from . import _command, _jobs, _native, types
from ._native import __version__
from ._review import Review
from ._run import Run
from .errors import (
    BusyError,
    DiglotError,
    DiglotWarning,
    FileError,
    ModelError,
    RecordError,
    SettingsError,
)

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = [
    "BusyError",
    "DiglotError",
    "DiglotWarning",
    "FileError",
    "ModelError",
    "RecordError",
    "Review",
    "Run",
    "SettingsError",
    "__version__",
    "align",
    "clean",
    "coverage",
    "extract",
    "fingerprint",
    "identify",
    "mine",
    "review",
    "score",
    "terms",
    "types",
]

_native.set_program(_command.program())


def mine(
    inputs: types.Inputs | None = None,
    langs: str | Sequence[str] | None = None,
    output: types.Path | None = None,
    **settings: Unpack[types.Mining],
) -> Run:
    """Mines sites, archives, folders or documents into the folder `output`.

    `langs` is such as "en,fr"; the first is paired with each of the others. The first three
    arguments may come from `config=`, a settings file. Work that is in the folder is reused.
    """
    named = {"inputs": inputs, "langs": langs, "output": output}
    given = {name: value for name, value in named.items() if value is not None}
    [done] = _jobs.run("mine", {**settings, **given})
    return Run.open(done["output"])


def review(run: Run | types.Path, *, browser: bool = True, port: int = 0) -> Review:
    """Serves a finished run to be judged and corrected, and returns at once.

    For two documents, review the run of `mine([src, trg], langs, output, twins=True)`.
    """
    return Review(run.folder if isinstance(run, Run) else run, browser, port)


def extract(
    inputs: types.Inputs,
    *,
    all: bool = False,
    markdown: bool = False,
    langs: str | Sequence[str] = (),
    boilerplate_model: types.Path | None = None,
    ocr: bool = False,
    **settings: Unpack[types.Reading],
) -> Iterator[types.Page]:
    """The main content of each page in input order, or with `all` its menus too."""
    own = {"inputs": inputs, "langs": langs, "boilerplate_model": boilerplate_model, "ocr": ocr}
    return _jobs.run({"extract": {"all": all, "markdown": markdown}}, {**settings, **own})


def identify(text: str) -> tuple[str, float]:
    """The BCP 47 tag of a text's language and its probability; "und" if it has no letters."""
    return _native.identify(text)


def align(
    src: Iterable[str],
    trg: Iterable[str],
    langs: str | Sequence[str],
    **settings: Unpack[types.Pairing],
) -> list[types.Bead]:
    """Aligns two lists of sentences. Every sentence is in one bead, whatever the filters say."""
    sides = [_jobs.texts("src", src), _jobs.texts("trg", trg)]
    return list(_jobs.run({"align": sides}, {**settings, "langs": langs}))


def score(
    pairs: types.Path | Iterable[Sequence[str] | types.SentencePair],
    langs: str | Sequence[str],
    **settings: Unpack[types.Pairing],
) -> Iterator[types.SentencePair]:
    """Scores the pairs of a table or a memory, or pairs of strings, and gives those that are kept.

    A pair may also be a row of `Run.pairs`. For a data frame, give `zip` of two of its columns.
    Repeats are merged, and a warning counts what was dropped. `min_score=0` shows low scores too.
    """
    if isinstance(pairs, str | os.PathLike):
        yield from _jobs.run({"score": pairs}, {**settings, "langs": langs})
        return
    spaces = str.maketrans("\t\r\n", "   ")
    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, "pairs.tsv")
        with open(path, "w", encoding="utf-8", errors="replace") as table:
            table.write("src_text\ttrg_text\n")
            for number, pair in enumerate(pairs):
                sides = [pair["src_text"], pair["trg_text"]] if isinstance(pair, dict) else pair
                src, trg = _jobs.texts(f"pairs[{number}]", sides)
                table.write(f"{src.translate(spaces)}\t{trg.translate(spaces)}\n")
        yield from score(path, langs, **settings)


def clean(
    memory: types.Path,
    langs: str | Sequence[str],
    output: types.Path,
    rejects: types.Path,
    **settings: Unpack[types.Pairing],
) -> dict[str, int]:
    """Writes the good units of a memory to `output` as they are, and the others to `rejects`.

    Gives the numbers of units that were `kept` and `rejected`. Of the kept, some are `unjudged`
    and some too `short` to judge by meaning. Unless a `config` is given, `min_score` is 0.02.
    """
    usual = {} if "config" in settings else {"min_score": 0.02}
    job = {"clean": [memory, output, rejects]}
    [counts] = _jobs.run(job, {**usual, **settings, "langs": langs})
    return dict(counts)


def terms(
    pairs: types.Path,
    langs: str | Sequence[str] = (),
    *,
    look_up: Iterable[str] | None = None,
    **settings: Unpack[types.Reading],
) -> list[types.Term]:
    """A glossary from a file of pairs or a run's folder, best first; a run needs no `langs`.

    A term has a row for each of its translations. With `look_up`, the terms are those, in their
    order, and `trg_term` is empty where no translation was found.
    """
    wanted = None if look_up is None else _jobs.texts("look_up", look_up)
    job = {"terms": {"pairs": pairs, "wanted": wanted}}
    return list(_jobs.run(job, {**settings, "langs": langs}))


def fingerprint(
    inputs: types.Inputs, **settings: Unpack[types.Fingerprinting]
) -> Iterator[types.Fingerprint]:
    """A hash for each record of some crawls, in input order. Near-duplicates share one."""
    return _compare("fingerprint", inputs, settings)


def coverage(inputs: types.Inputs, **settings: Unpack[types.Fingerprinting]) -> dict[str, Any]:
    """The number of pages and each crawl's share of them, as `diglot coverage --json` prints it.

    The inputs are crawls, fingerprints or a capture table.
    """
    [found] = _compare("coverage", inputs, settings)
    return dict(found)


def _compare(job: str, inputs: types.Inputs, given: Mapping[str, Any]) -> Iterator[Any]:
    settings = _jobs.listed(given)
    own = {name: settings.pop(name) for name in given if name not in types.Reading.__annotations__}
    return _jobs.run({job: own}, {**settings, "inputs": inputs})
