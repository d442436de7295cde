#!/usr/bin/env python3
"""Measure `diglot fingerprint`: accuracy against exact Jaccard, speed beside rensa, and memory.

    fingerprints.py target/release/diglot site.warc.gz [accuracy] [speed] [memory]

The texts are the pages of the archive, which should be in a script with spaces. Speed needs rensa.
Memory streams ten million made-up records, and needs 3 GB in the temporary folder.
"""

from __future__ import annotations

import importlib
import json
import random
import re
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import combinations
from pathlib import Path

from measures import cost, lines, run

THRESHOLD = 0.9
WIDTH = 5
WORD = re.compile(r"[^\W_]+(?:(?<=\d)[.,](?=\d)[^\W_]+)*")
RECORDS = 10_000_000

Pairs = set[tuple[int, int]]


def write(path: Path, texts: Iterable[str]) -> Path:
    with path.open("w", encoding="utf-8") as out:
        for number, text in enumerate(texts):
            record = {"url": f"http://a.example/{number}", "text": text}
            out.write(json.dumps(record, ensure_ascii=False) + "\n")
    return path


def shingles(text: str) -> set[tuple[str, ...]]:
    words = [""] * (WIDTH - 1) + WORD.findall(text.lower())
    return set(zip(*(words[start:] for start in range(WIDTH)), strict=False))


def exact_pairs(texts: list[str]) -> Pairs:
    """Every pair at the threshold or over. Each shares some of its rarest tenth of shingles."""
    sets = [shingles(text) for text in texts]
    counts = Counter(shingle for one in sets for shingle in one)
    holders: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for number, one in enumerate(sets):
        rarest = sorted(one, key=lambda shingle: (counts[shingle], shingle))
        for shingle in rarest[: int(len(one) * (1 - THRESHOLD)) + 2]:
            holders[shingle].append(number)
    candidates = {pair for numbers in holders.values() for pair in combinations(numbers, 2)}
    sizes = ((a, b, len(sets[a] & sets[b]), len(sets[a]) + len(sets[b])) for a, b in candidates)
    return {(a, b) for a, b, shared, total in sizes if shared / (total - shared) >= THRESHOLD}


def within(labels: Iterable[object]) -> Pairs:
    members = defaultdict(list)
    for number, label in enumerate(labels):
        members[label].append(number)
    return {pair for numbers in members.values() for pair in combinations(numbers, 2)}


def edited(text: str, draw: random.Random) -> str:
    """The text with up to 2.5% of its words changed, which leaves a similarity of .78 to 1."""
    words = text.split()
    for _ in range(round(draw.uniform(0, 0.025) * len(words))):
        words[draw.randrange(len(words))] = str(draw.randrange(10**6))
    return " ".join(words)


def accuracy(diglot: str, texts: list[str], folder: Path) -> None:
    draw = random.Random(0)
    texts = texts + [edited(text, draw) for text in texts]
    printed = lines(run(diglot, "fingerprint", write(folder / "edited.jsonl", texts)))
    found, exact = within(line.split()[0] for line in printed), exact_pairs(texts)
    right = len(found & exact)
    print(
        f"accuracy: {len(texts)} texts, {len(exact)} pairs at {THRESHOLD} or over, "
        f"precision {right / len(found):.4f}, recall {right / len(exact):.4f}"
    )


def rensa_seconds(path: Path) -> tuple[float, float]:
    """CPU seconds from the file to duplicate flags, and how many of them were within rensa."""
    rensa = importlib.import_module("rensa")
    start, inside = time.process_time(), 0.0
    index = rensa.RMinHashLSH(THRESHOLD, 128, 8)
    records = lines(path.read_text(encoding="utf-8"))
    for first in range(0, len(records), 200):
        batch = []
        for record in records[first : first + 200]:
            words = json.loads(record)["text"].lower().split()
            runs = zip(*(words[start:] for start in range(WIDTH)), strict=False)
            batch.append(list(map(" ".join, runs)))
        entered = time.process_time()
        matrix = rensa.RMinHash.digest_matrix_from_token_sets(batch, 128, 0)
        index.insert_matrix_and_query_duplicate_flags(matrix, first)
        inside += time.process_time() - entered
    return time.process_time() - start, inside


def speed(diglot: str, texts: list[str], folder: Path) -> None:
    path = write(folder / "texts.jsonl", texts)
    megabytes = sum(len(text.encode()) for text in texts) / 1e6
    command: list[object] = [diglot, "fingerprint", path, "-o", folder / "hashes"]
    rounds = [(cost(command)[0], *rensa_seconds(path)) for _ in range(5)]
    ours, theirs, inside = (megabytes / min(seconds) for seconds in zip(*rounds, strict=True))
    print(
        f"speed on {megabytes:.1f} MB, in MB a CPU second: diglot {ours:.0f}, rensa {theirs:.0f} "
        f"({inside:.0f} without reading and shingling)"
    )


def memory(diglot: str, _texts: list[str], folder: Path) -> None:
    """Every record is a text, and four in five are distinct."""
    record = (
        r"{\"team\":\"t%d\",\"url\":\"https://www.site%d.example/news/archive/article-%d.html\","
        r"\"content_type\":\"text/plain\",\"raw_content\":\"%d is the number of this page\"}\n"
    )
    fields = f"i % 3, i % 9973, i, i % {RECORDS * 4 // 5}"
    awk = f'BEGIN {{ for (i = 0; i < {RECORDS}; i++) printf "{record}", {fields} }}'
    pipeline = 'awk "$1" | "$2" fingerprint - | wc -l > "$3"'
    seconds, peak = cost(["sh", "-c", pipeline, "sh", awk, diglot, folder / "count"])
    count = int((folder / "count").read_text())
    print(f"memory: {count} records in {peak:.0f} MB and {seconds:.0f} CPU seconds")


def main() -> None:
    measures = {measure.__name__: measure for measure in (accuracy, speed, memory)}
    if len(sys.argv) < 3 or not set(sys.argv[3:]) <= set(measures):
        sys.exit(__doc__)
    diglot, archive, *names = sys.argv[1:]
    pages = (json.loads(line)["text"] for line in lines(run(diglot, "extract", "--all", archive)))
    texts = [text for text in pages if WORD.search(text)]
    with tempfile.TemporaryDirectory() as scratch:
        for name in names or measures:
            measures[name](diglot, texts, Path(scratch))


if __name__ == "__main__":
    main()
