#!/usr/bin/env python3
"""Score mined page pairs or sentence pairs against the answers from make_sites.py.

    score_sites.py docs GOLD PRED
    score_sites.py pairs PARAGRAPHS PRED_TSV

Files are tab-separated, optionally gzipped. The result is one line of JSON.

docs   As in WMT16, predictions are read in order and one that reuses a URL is
       dropped; either URL may come first. Pairs listed in the ignore.tsv beside
       GOLD count neither way. Every other pair outside GOLD is wrong.
pairs  A pair is right if both sides lie within the same gold paragraph pair, at
       about the same place. Any other pair is wrong if its source is a whole
       sentence or a long stretch of a gold paragraph, and otherwise unjudged.
       Repeats count once. Recall is the share of gold source characters covered
       by right pairs. Whole paragraphs pass too: splitting is not judged here.
"""

from __future__ import annotations

import argparse
import gzip
import json
import sys
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

Pair = tuple[str, str]

FOLD = str.maketrans(
    dict.fromkeys('"`\u00ab\u00bb\u2018\u2019\u201a\u201c\u201d\u201e\u2039\u203a', "'")
    | dict.fromkeys("\u00ad\u200b\u2060\ufeff")
)
SHORT = 20  # a shorter source earns recall only where it is a whole sentence
LONG = 60  # a source this long is judged wherever it lies
DRIFT = 0.25  # how far the two sides may start or end apart, as a share of the paragraph
SENTENCE_ENDS = ".!?:;\u3002"


def read_pairs(path: Path, columns: tuple[int, int] = (1, 2)) -> Iterator[Pair]:
    opener = gzip.open if path.suffix == ".gz" else open
    with opener(path, "rt", encoding="utf-8", newline="\n") as lines:
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            fields = line.rstrip("\r\n").split("\t")
            if len(fields) < max(columns):
                raise ValueError(f"{path}:{number}: expected {max(columns)} columns")
            yield fields[columns[0] - 1], fields[columns[1] - 1]


def rates(right: int, judged: int, found: int, wanted: int) -> dict[str, float]:
    precision = right / judged if judged else 0.0
    recall = found / wanted if wanted else 0.0
    f1 = 2 * precision * recall / (precision + recall) if precision + recall else 0.0
    return {
        "precision": round(precision, 4),
        "recall": round(recall, 4),
        "f1": round(f1, 4),
    }


def score_docs(
    gold: Iterable[Pair], ignore: Iterable[Pair], predicted: Iterable[Pair]
) -> dict[str, float]:
    wanted = {frozenset(pair) for pair in gold}
    ignored = {frozenset(pair) for pair in ignore}
    used: set[str] = set()
    kept = set()
    dropped = 0
    for pair in predicted:
        if used.isdisjoint(pair):
            used.update(pair)
            kept.add(frozenset(pair))
        else:
            dropped += 1
    right, judged = len(kept & wanted), len(kept - ignored)
    return rates(right, judged, right, len(wanted)) | {
        "gold": len(wanted),
        "right": right,
        "wrong": judged - right,
        "ignored": len(kept) - judged,
        "dropped": dropped,
    }


def normalise(text: str) -> str:
    """Fold quotes and compatibility forms, and remove all whitespace."""
    return "".join(unicodedata.normalize("NFKC", text).translate(FOLD).split())


class Finder:
    """Finds many strings at once, by their prefixes of 1, 2, 4, ... characters."""

    def __init__(self, needles: Iterable[str]) -> None:
        self.needles = set(needles)
        self.lengths: dict[str, set[int]] = {}
        for needle in self.needles:
            for power in range(len(needle).bit_length()):
                lengths = self.lengths.setdefault(needle[: 1 << power], set())
            lengths.add(len(needle))

    def find(self, text: str) -> Iterator[tuple[int, str]]:
        for start in range(len(text)):
            room, size = len(text) - start, 1
            while size <= room:
                lengths = self.lengths.get(text[start : start + size])
                if lengths is None:
                    break
                for length in lengths:
                    if length <= room and text[start : start + length] in self.needles:
                        yield start, text[start : start + length]
                size *= 2


def is_whole_sentence(text: str, start: int, end: int) -> bool:
    opens = start == 0 or text[start - 1] in SENTENCE_ENDS
    return opens and (end == len(text) or text[end - 1] in SENTENCE_ENDS)


def lies_at(target: str, paragraph: str, first: float, last: float) -> bool:
    """Whether target spans about that part of the paragraph, given as shares of it."""
    size, start = len(paragraph), paragraph.find(target)
    while start >= 0:
        if max(abs(start / size - first), abs((start + len(target)) / size - last)) <= DRIFT:
            return True
        start = paragraph.find(target, start + 1)
    return False


def score_pairs(paragraphs: Iterable[Pair], predicted: Iterable[Pair]) -> dict[str, float]:
    gold = {(normalise(source), normalise(target)) for source, target in paragraphs}
    targets: defaultdict[str, set[str]] = defaultdict(set)
    empty = 0
    for raw_source, raw_target in predicted:
        source, target = normalise(raw_source), normalise(raw_target)
        if source and target:
            targets[source].add(target)
        else:
            empty += 1

    finder = Finder(targets)
    located: set[str] = set()
    right: set[Pair] = set()
    covered = 0
    for gold_source, gold_target in gold:
        marks = bytearray(len(gold_source))
        for start, source in finder.find(gold_source):
            end = start + len(source)
            whole = is_whole_sentence(gold_source, start, end)
            if whole or len(source) >= LONG:
                located.add(source)
            place = start / len(gold_source), end / len(gold_source)
            matches = [(source, t) for t in targets[source] if lies_at(t, gold_target, *place)]
            right.update(matches)
            if matches and (whole or len(source) >= SHORT):
                marks[start:end] = b"\1" * len(source)
        covered += marks.count(1)

    judged = len(right | {(s, t) for s in located for t in targets[s]})
    return rates(len(right), judged, covered, sum(len(source) for source, _ in gold)) | {
        "right": len(right),
        "wrong": judged - len(right),
        "unjudged": sum(map(len, targets.values())) - judged,
        "unjudged_copies": sum(s in targets[s] for s in targets.keys() - located),
        "empty": empty,
    }


def column_pair(text: str) -> tuple[int, int]:
    source, target = map(int, text.split(","))
    if min(source, target) < 1:
        raise argparse.ArgumentTypeError("columns are numbered from 1")
    return source, target


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("mode", choices=["docs", "pairs"])
    parser.add_argument("gold", type=Path)
    parser.add_argument("predicted", type=Path)
    parser.add_argument(
        "--columns",
        type=column_pair,
        default=(1, 2),
        help="columns of PRED (default: 1,2)",
    )
    args = parser.parse_args()
    gold, predicted = read_pairs(args.gold), read_pairs(args.predicted, args.columns)
    try:
        if args.mode == "docs":
            ignore = args.gold.with_name("ignore.tsv")
            result = score_docs(gold, read_pairs(ignore) if ignore.exists() else [], predicted)
        else:
            result = score_pairs(gold, predicted)
    except (OSError, EOFError, ValueError) as error:
        sys.exit(f"score_sites.py: {error}")
    print(json.dumps(result))


if __name__ == "__main__":
    main()
