"""Checks on copies of real sites."""

from __future__ import annotations

import json
import lzma
import re
import unicodedata
from collections.abc import Iterable
from urllib.parse import unquote

from measures import Bench, Check, Figures, run
from score_sites import FOLD, score_docs, score_pairs

# The answers have this where two boxes touch, so that a space is right and so is none.
OPTIONAL = "\u2063"
UNSPACED = "[\u0e00-\u0e7f\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]"
BESIDE_UNSPACED = re.compile(rf"\s+(?={UNSPACED})|(?<={UNSPACED})\s+")
# Raised digits move to the private area, since NFKC would lower them. Direction marks go.
PROTECTED = {ord(digit): 0xF8F0 + n for n, digit in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")} | dict.fromkeys(
    [0x61C, 0x200E, 0x200F, *range(0x202A, 0x202F), *range(0x2066, 0x206A)]
)


def letters_and_gaps(text: str) -> tuple[str, str]:
    """The text without spaces, and what is before each letter: "-", " " or "?" for either."""
    text = BESIDE_UNSPACED.sub(OPTIONAL, text.translate(PROTECTED))
    text = unicodedata.normalize("NFKC", text).translate(FOLD).casefold()
    words = re.findall(rf"([\s{OPTIONAL}]*)([^\s{OPTIONAL}]+)", text)
    gaps = ((" " if gap.strip(OPTIONAL) else "?").ljust(len(word), "-") for gap, word in words)
    return "".join(word for _, word in words), "".join(gaps)


def never_shown(texts: Iterable[str], shown: list[str]) -> set[str]:
    """The texts that a browser shows nowhere with those letters and those spaces."""
    site, site_gaps = letters_and_gaps("\0".join(shown))
    missing, latest = set(), 0
    for text in texts:
        letters, gaps = letters_and_gaps(text)
        # Pairs are written page by page, so the next is mostly found soon after the latest.
        at = -1
        for start in (latest, 0) if letters else ():
            at = site.find(letters, start)
            while at >= 0 and not agree(gaps[1:], site_gaps[at + 1 : at + len(gaps)]):
                at = site.find(letters, at + 1)
            if at >= 0:
                latest = at
                break
        if at < 0:
            missing.add(text)
    return missing


def agree(ours: str, theirs: str) -> bool:
    return all(a == b or "?" in (a, b) for a, b in zip(ours, theirs, strict=True))


def path_of(url: str) -> str:
    """An address as the answers spell it: no host, escapes or index file, nor wget's `.html`."""
    path = re.sub(r"^\w+://[^/]*/?", "", url)
    while (plain := unquote(path)) != path:
        path = plain
    if "?" in path:
        path = path.removesuffix(".html")
    return re.sub(r"(?:^|/)(?:index\.html?)?(?=\?|$)", "", path)


def web(bench: Bench, check: Check) -> Figures:
    """Against the site's own twins and paragraphs. A pair is `seen` if a browser shows it."""
    langs = check.get("langs") or check["pair"].replace("-", ",", 1)
    inputs = bench.unpacked(f"{check['site']}.tar.xz").iterdir()
    run(bench.diglot, "mine", *inputs, "--langs", langs, "-o", bench.scratch / "out")
    with lzma.open(bench.path(f"{check['site']}.gold.json.xz")) as file:
        site = json.load(file)
    gold, written = site["gold"][check["pair"]], bench.mined(check, "tsv", (3, 4))

    def pages(table: str) -> list[tuple[str, str]]:
        first_copy = site["pages"].get
        rows = bench.mined(check, table, (1, 2))
        return [(first_copy(path_of(a), a), first_copy(path_of(b), b)) for a, b in rows]

    unseen: set[str] = set()
    for side in (0, 1):
        unseen |= never_shown(dict.fromkeys(pair[side] for pair in written), site["shown"])
    figures = {"seen": sum(map(unseen.isdisjoint, written)) / max(len(written), 1)}
    if gold["twins"]:
        scores = score_docs(gold["twins"], gold["unclear"], pages("pages.tsv"))
        figures |= {"page_precision": scores["precision"], "page_recall": scores["recall"]}
    if by_page := gold["paragraphs"]:
        paragraphs = [pair for pairs in by_page.values() for pair in pairs]
        # The strings of locale files are listed under no page.
        placed = zip(pages("tsv"), written, strict=True)
        judged = [pair for (page, _), pair in placed if page in by_page or "" in by_page]
        figures["pair_precision"] = score_pairs(paragraphs, judged)["precision"]
        figures["pair_recall"] = score_pairs(paragraphs, written)["recall"]
    return figures


def outdated(bench: Bench, check: Check) -> Figures:
    """The list of lagging translations, against what the source's history says of each page."""
    run(*bench.mine_command(check, *bench.unpacked(f"{check['site']}.tar.xz").iterdir()))
    pair, folder = check["pair"], f"/{check['pair'].partition('-')[2]}/"
    table = bench.path(f"{check['site']}.outdated.tsv").read_text().splitlines()
    labels = {path: label for own, path, label in (it.split("\t") for it in table) if own == pair}
    rows = (bench.scratch / f"out/lists/{pair}.outdated.tsv").read_text().splitlines()[1:]
    listed = [labels.get(row.split("\t")[1].split(folder, 1)[-1]) for row in rows]
    right, judged = listed.count("outdated"), len(listed) - listed.count("unclear")
    lagging = list(labels.values()).count("outdated")
    return {"precision": right / max(judged, 1), "recall": right / lagging}


MEASURES = [web, outdated]
