"""Checks on real documents. Here a pair must also be spelled right, spaces and hyphens included."""

from __future__ import annotations

import re
import shutil
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from statistics import mean

from make_sites import unpack
from measures import Bench, Check, CheckError, Figures, run
from score_sites import DRIFT, FOLD, Pair, read_pairs

# What editions of one text write in different ways: hyphens, quotes, bullets and direction marks.
VARIANTS = {
    **dict.fromkeys([0x2010, 0x2011], "-"),
    0x153: "oe",
    **dict.fromkeys(range(0x300C, 0x3010), "'"),
    **dict.fromkeys([0x2022, 0x2023, 0x25A0, 0x25AA, 0x25CF, 0x25E6, 0xF0A7, 0xF0B7], " "),
    **dict.fromkeys([0x200E, 0x200F, *range(0x202A, 0x202D), *range(0x2066, 0x206A)], ""),
}
HAN, ARABIC = "[\u3041-\u30ff\u3400-\u9fff]", "[\u0621-\u065f]"
OTHER = rf"[^\W{HAN[1:-1]}{ARABIC[1:-1]}]"
# A space counts between words of one script and within a number, and not beside punctuation.
TELLING = [(it, it) for it in (HAN, ARABIC)] + [
    (OTHER, f"-?{OTHER}"),
    (f"{OTHER}-", OTHER),
    (r"\d", r"[.,]\d"),
    (r"\d[.,]", r"\d"),
]
TELLING_SPACE = "|".join(f"(?<={before}) (?={after})" for before, after in TELLING)
NUMBERING = r"\*?(?:(?:\d+(?:\.\d+)*\.?|\(?\w{1,4}(?:\.\d+)?\)) )+"
SENTENCE_END = re.compile(r"[.!?:;\u3002\u061b\u061f]['\])]*")
# A shorter source may be a heading that merely resembles a paragraph.
JUDGED_LENGTH = 50
SHINGLE = 12

UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3041-\u30ff\u3400-\u9fff"
UNSPACED += "\uf900-\ufaff\U00020000-\U0003ffff"
RIGHT_TO_LEFT = "\u0590-\u08ff"
WORD = re.compile(rf"[{UNSPACED}]+|[{RIGHT_TO_LEFT}]+|[^ {UNSPACED}{RIGHT_TO_LEFT}]+")


def comparable(text: str, check: Check) -> str:
    """`unread` are letters that the file itself has wrong. With `labels`, numbering is left out."""
    text = "".join(char for char in text if char not in check.get("unread", ""))
    text = unicodedata.normalize("NFKC", text).translate(FOLD).translate(VARIANTS)
    text = re.sub("^[-*\u00b7\u2013\u2014\u30fb] ", "", " ".join(text.split()))
    if check.get("labels"):
        text = re.sub(f"^{NUMBERING}", "", text)
    return re.sub(TELLING_SPACE, "\0", text).replace(" ", "").replace("\0", " ")


def boundaries(paragraph: str) -> list[int]:
    """A closing quote may go with either sentence, so each place after a stop is one."""
    places = {0, len(paragraph)}
    for end in SENTENCE_END.finditer(paragraph):
        places.update(range(end.start() + 1, end.end() + 1))
    return sorted(places)


def sentence_runs(paragraph: str) -> Iterator[tuple[str, range]]:
    places = boundaries(paragraph)
    for first, start in enumerate(places):
        for end in places[first + 1 :]:
            yield paragraph[start:end].strip(), range(start, end)


def right_in(paragraphs: Pair, translations: dict[str, set[str]]) -> Iterator[tuple[Pair, range]]:
    """The written pairs that are whole sentences at about the same place in both paragraphs."""
    sizes, runs = [len(it) for it in paragraphs], list(sentence_runs(paragraphs[1]))
    for src, here in sentence_runs(paragraphs[0]):
        for trg, there in runs if src in translations else ():
            edges = [(here.start, there.start), (here.stop, there.stop)]
            is_near = all(abs(a / sizes[0] - b / sizes[1]) <= DRIFT for a, b in edges)
            if is_near and trg in translations[src]:
                yield (src, trg), here


def shingles(text: str) -> set[str]:
    letters = "".join(char for char in text.casefold() if char.isalnum())
    return {letters[end - SHINGLE : end] for end in range(SHINGLE, len(letters) + 1)}


def judge(gold: set[Pair], written: set[Pair]) -> Figures:
    """A pair that is not right is wrong only if most of its source is from one known paragraph."""
    translations: dict[str, set[str]] = {}
    for src, trg in written:
        translations.setdefault(src, set()).add(trg)
    right: set[Pair] = set()
    wanted = covered = 0
    paragraphs_with = defaultdict(list)
    for number, (src, trg) in enumerate(gold):
        found = list(right_in((src, trg), translations))
        right.update(pair for pair, _ in found)
        for start, end in pairwise(boundaries(src)):
            # A sentence that was left untranslated is not expected.
            if src[start:end] not in trg:
                wanted += end - start
                covered += (end - start) * any(start in place for _, place in found)
        for shingle in shingles(src):
            paragraphs_with[shingle].append(number)

    def is_known(src: str) -> bool:
        own = shingles(src)
        votes = Counter(number for it in own for number in paragraphs_with.get(it, ()))
        return any(count > 0.6 * len(own) for count in votes.values())

    long = [pair for pair in written if len(pair[0]) >= JUDGED_LENGTH]
    verdicts = [pair in right for pair in long if pair in right or is_known(pair[0])]
    return {"pair_precision": mean(verdicts or [0]), "pair_recall": covered / wanted}


def scanned(pdf: Path, pages: list[int], folder: Path) -> Path:
    """A PDF that has only grey pictures of these pages, at 200 dots an inch."""
    folder.mkdir()
    span = [f"-dFirstPage={pages[0]}", f"-dLastPage={pages[1]}"]
    run("gs", "-q", "-sDEVICE=pdfimage8", "-r200", *span, "-o", folder / pdf.name, pdf)
    return folder / pdf.name


def documents(bench: Bench, check: Check) -> Figures:
    """Aligns two `inputs`, or mines one. `scan` has each one's first and last page to scan."""
    inputs = [bench.path(name) for name in check["inputs"]]
    for side, pages in enumerate(check.get("scan", [])):
        inputs[side] = scanned(inputs[side], pages, bench.scratch / str(side))
    if len(inputs) == 1:
        run(*bench.mine_command(check, *inputs))
    else:
        table = bench.scratch / "out" / f"{check['pair']}.tsv"
        table.parent.mkdir()
        options = ["--langs", check["pair"].replace("-", ","), *check.get("args", [])]
        run(bench.diglot, "align", *inputs, *options, "-o", table)

    def spelled(pairs: Iterable[Pair]) -> set[Pair]:
        return {(comparable(src, check), comparable(trg, check)) for src, trg in pairs}

    gold = read_pairs(bench.path(check["gold"]))
    return judge(spelled(gold), spelled(bench.mined(check, "tsv", (3, 4))))


def bag_of_words(text: str) -> Counter[str]:
    """Without punctuation or the hyphens of words. Unspaced scripts give every two characters."""
    text = "".join(char for char in text if unicodedata.category(char) != "Cf")
    text = re.sub(r"(?<=\w)[-\u2010](?=\w)", "", unicodedata.normalize("NFKC", text))
    text = re.sub(rf"(?<=[{UNSPACED}])\s+(?=[{UNSPACED}])", "", text)
    text = "".join(char if unicodedata.category(char)[0] in "LMN" else " " for char in text)
    bag: Counter[str] = Counter()
    for word in WORD.findall(text):
        is_run = len(word) > 1 and re.match(f"[{UNSPACED}]", word)
        bag.update(map("".join, pairwise(word)) if is_run else [word])
    return bag


def printed(bench: Bench, check: Check) -> Figures:
    """For each PDF, the F1 of its words against Poppler's: the `mean`, and the share over 0.95."""
    scores = []
    for answer in sorted(bench.unpacked(check["archive"]).rglob("*.txt")):
        if not (pdf := answer.with_suffix(".pdf")).exists():
            continue
        try:
            text = run(bench.diglot, "extract", "--all", "--format", "text", pdf)
        except CheckError:
            text = ""
        ours, right = bag_of_words(text), bag_of_words(answer.read_text())
        scores.append(2 * (ours & right).total() / max(ours.total() + right.total(), 1))
    return {"mean": mean(scores), "sound": mean(score >= 0.95 for score in scores)}


def pdf(bench: Bench, check: Check) -> Figures:
    """The share of the running-text pairs of a book's HTML edition that its PDFs give too.

    Running text has five words or more on each side and ends like a sentence. Both sides must
    match in all their letters. Digits and punctuation are left out, since the editions write
    footnote calls, section numbers and quotation marks differently.
    """
    packages = [unpack(name, bench.cache / "packages") for name in check["packages"]]

    def mined(suffix: str) -> list[tuple[str, str]]:
        folder = bench.scratch / suffix / "book.example"
        folder.mkdir(parents=True)
        for file in (file for package in packages for file in package.rglob(f"*.{suffix}")):
            shutil.copy(file, folder)
        run(*bench.mine_command(check, folder.parent))
        return bench.mined(check, "tsv", (3, 4))

    def letters(pair: tuple[str, str]) -> tuple[str, ...]:
        return tuple("".join(filter(str.isalpha, side)) for side in pair)

    def is_running(text: str) -> bool:
        return len(text.split()) >= 5 and bool(re.search(r"[.!?:]\W*(\[\d+\])?$", text))

    wanted = {letters(pair) for pair in mined("html") if all(map(is_running, pair))}
    found = wanted & set(map(letters, mined("pdf")))
    return {"recovered": len(found) / max(len(wanted), 1), "html_pairs": len(wanted)}


MEASURES = [documents, printed, pdf]
