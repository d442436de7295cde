"""The settings that the functions take, and the rows that they give."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from os import PathLike
from typing import Any, Literal, TypedDict

Path = str | PathLike[str]
Inputs = Path | Iterable[Path]
Translator = Callable[[list[str]], Iterable[str]]
"""Gives a translation for each sentence, in one direction; diglot finds out which."""
Encoder = Callable[[list[str]], Any]
"""Gives a vector for each text: an array, a tensor, or lists of floats."""


class Reading(TypedDict, total=False):
    """The settings that every function with inputs takes."""

    threads: int
    strict: bool


class Pairing(Reading, total=False):
    """The settings of `align` and `score`. Each is the command's flag of that name."""

    config: Path
    min_score: float
    keep: Sequence[str]
    drop: Sequence[str]
    exclude: Sequence[Path]
    known: Sequence[Path]
    mask: bool
    lexicon: Path | None
    translate: str | Translator | None
    translate_timeout: int
    encoder: Path | Encoder | None
    deep: bool


class Crawling(TypedDict, total=False):
    """How inputs that are addresses are fetched."""

    max_pages: int
    max_mb: float
    max_depth: int
    max_seconds: float | None
    delay: float
    user_agent: str
    skip: Sequence[str]
    refresh: bool
    render: bool
    common_crawl: str | None
    cc_index: str
    cc_data: str


class Split(TypedDict, total=False):
    """The sizes of the sets that are held out of a corpus, in sentence pairs."""

    dev: int
    test: int


class Mining(Pairing, total=False):
    """The settings of `mine`, as in a settings file."""

    format: Sequence[str]
    all_pairs: bool
    split: Split | None
    match: Sequence[Literal["url", "links", "content"]]
    ngram: int | None
    min_page_score: float
    decisions: Sequence[Path]
    boilerplate_model: Path | None
    ocr: bool
    inline_tags: bool
    pairs: Path | None
    sites: Sequence[Sequence[str]]
    crawl: Crawling
    shards: int
    memory: int | None
    pool: bool
    twins: bool


class Fingerprinting(Reading, total=False):
    """The settings of `fingerprint` and `coverage`."""

    threshold: float
    teams: Sequence[str]
    binaries_by_content: bool
    seed: int


class SentencePair(TypedDict):
    """A row of `en-fr.tsv`."""

    src_url: str
    trg_url: str
    src_text: str
    trg_text: str
    score: float
    id: str
    bead: str
    flags: str
    count: int
    licence: str


class PagePair(TypedDict):
    """A row of `en-fr.pages.tsv`."""

    src_url: str
    trg_url: str
    score: float
    evidence: str


class Bead(TypedDict):
    """Source sentences and their translation, by position. A side is empty if there is none."""

    src: list[int]
    trg: list[int]
    src_text: str
    trg_text: str
    score: float


class Page(TypedDict):
    """The text of a page. `id` is that of its JSON record, or None."""

    id: Any
    url: str
    lang: str
    text: str


class Term(TypedDict):
    """A term with one of its translations, and a sentence pair that shows both."""

    src_term: str
    trg_term: str
    score: float
    count: int
    src_example: str
    trg_example: str


class Fingerprint(TypedDict):
    """A record of a crawl. Near-duplicates share a hash."""

    hash: str
    team: str
    url: str
