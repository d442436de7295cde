#!/usr/bin/env python3
"""Score extracted main text against a gold set.

Usage: score_extraction.py GOLD PRED [--metric NAME]

Both files are JSON Lines, plain or .xz. A PRED row holds "id" and "text"; a page
with no row, or with a null text, counts as an empty extraction. Every GOLD row
names its metric:

  shingle   Runs of four words, case kept. Precision and recall are averaged over
            the pages where each is defined; F1 comes from the two means.
  word      Bags of lower-cased words. Precision, recall and F1 are page means.
  word-cjk  As "word", but each Han or kana character is a word of its own.
  snippet   Passages that must ("with") or must not ("without") appear, white space
            collapsed. Counts are pooled over all pages.

Prints one JSON object, with a breakdown when GOLD rows have a "group".
"""

from __future__ import annotations

import argparse
import json
import lzma
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")

CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff"
WORD = re.compile(r"\w+")
WORD_OR_CJK_CHAR = re.compile(rf"[{CJK}]|[^\W{CJK}]+")
SHINGLE_WORDS = 4


@dataclass(frozen=True)
class Page:
    """One page's gold labels together with the extraction under test."""

    group: str | None
    gold: str
    wanted: list[str]
    unwanted: list[str]
    predicted: str


class Score(NamedTuple):
    precision: float
    recall: float
    f1: float


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def mean(values: Sequence[float]) -> float:
    return ratio(sum(values), len(values))


def with_f1(precision: float, recall: float) -> Score:
    return Score(precision, recall, ratio(2 * precision * recall, precision + recall))


def overlap(left: Counter[T], right: Counter[T]) -> int:
    return (left & right).total()


def shingles(text: str) -> Counter[tuple[str, ...]]:
    """Count word runs. A text shorter than one run is a single shingle."""
    words = WORD.findall(text)
    if len(words) < SHINGLE_WORDS:
        return Counter([tuple(words)] if words else [])
    return Counter(zip(*(words[start:] for start in range(SHINGLE_WORDS)), strict=False))


def score_shingles(pages: Sequence[Page]) -> Score:
    precisions: list[float] = []
    recalls: list[float] = []
    for page in pages:
        gold, predicted = shingles(page.gold), shingles(page.predicted)
        shared = overlap(gold, predicted)
        if predicted:
            precisions.append(shared / predicted.total())
        if gold:
            recalls.append(shared / gold.total())
    return with_f1(mean(precisions), mean(recalls))


def score_words(token: re.Pattern[str], pages: Sequence[Page]) -> Score:
    scores: list[Score] = []
    for page in pages:
        gold = Counter(token.findall(page.gold.lower()))
        predicted = Counter(token.findall(page.predicted.lower()))
        if not gold and not predicted:
            scores.append(Score(1.0, 1.0, 1.0))
            continue
        shared = overlap(gold, predicted)
        scores.append(with_f1(ratio(shared, predicted.total()), ratio(shared, gold.total())))
    return Score(*(mean(column) for column in zip(*scores, strict=False)))


def squeeze(text: str) -> str:
    return " ".join(text.split())


def score_snippets(pages: Sequence[Page]) -> Score:
    found = leaked = wanted = 0
    for page in pages:
        text = squeeze(page.predicted)
        found += sum(squeeze(snippet) in text for snippet in page.wanted)
        leaked += sum(squeeze(snippet) in text for snippet in page.unwanted)
        wanted += len(page.wanted)
    return with_f1(ratio(found, found + leaked), ratio(found, wanted))


METRICS: dict[str, Callable[[Sequence[Page]], Score]] = {
    "shingle": score_shingles,
    "word": partial(score_words, WORD),
    "word-cjk": partial(score_words, WORD_OR_CJK_CHAR),
    "snippet": score_snippets,
}


def read_rows(path: Path) -> Iterator[dict[str, Any]]:
    """Yield the rows of a JSON Lines file, refusing repeated ids."""
    seen: set[str] = set()
    with lzma.open(path) if path.suffix == ".xz" else path.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            row = json.loads(line)
            if not isinstance(row, dict) or not isinstance(row.get("id"), str):
                raise TypeError(f'{path}:{number}: expected an object with a string "id"')
            if row["id"] in seen:
                raise ValueError(f"{path}:{number}: repeated id {row['id']!r}")
            seen.add(row["id"])
            yield row


def summarise(metric: str, pages: Sequence[Page]) -> dict[str, float]:
    score = METRICS[metric](pages)._asdict()
    return {"pages": len(pages), **{name: round(value, 4) for name, value in score.items()}}


def evaluate(gold_path: Path, pred_path: Path, metric: str | None) -> dict[str, Any]:
    predictions = {row["id"]: row["text"] or "" for row in read_rows(pred_path)}
    pages: list[Page] = []
    missing = 0
    for row in read_rows(gold_path):
        metric = metric or row["metric"]
        if ("with" if metric == "snippet" else "text") not in row:
            raise ValueError(f"{gold_path}: page {row['id']!r} has no labels for {metric!r}")
        missing += row["id"] not in predictions
        pages.append(
            Page(
                group=row.get("group"),
                gold=row.get("text", ""),
                wanted=row.get("with", []),
                unwanted=row.get("without", []),
                predicted=predictions.pop(row["id"], ""),
            )
        )
    if not pages or metric is None:
        raise ValueError(f"{gold_path}: no pages")
    if predictions:
        raise ValueError(f"{pred_path}: {len(predictions)} ids are not in the gold set")
    report: dict[str, Any] = {"metric": metric, "missing": missing, **summarise(metric, pages)}
    if groups := sorted({page.group for page in pages if page.group}):
        report["groups"] = {
            group: summarise(metric, [page for page in pages if page.group == group])
            for group in groups
        }
    return report


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("gold", type=Path, metavar="GOLD")
    parser.add_argument("pred", type=Path, metavar="PRED")
    parser.add_argument("--metric", choices=METRICS, help="override the metric GOLD names")
    args = parser.parse_args()
    try:
        print(json.dumps(evaluate(args.gold, args.pred, args.metric)))
    except KeyError as error:
        sys.exit(f"error: missing field or unknown metric {error}")
    except (OSError, TypeError, ValueError, EOFError, lzma.LZMAError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
