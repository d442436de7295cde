"""Checks of glossaries. They measure recall alone."""

from __future__ import annotations

import json
import lzma
import re
from collections import defaultdict
from statistics import mean

from measures import Bench, Check, Figures, lines, run
from score_sites import Pair, read_pairs

# The right translations of each term.
Glossary = dict[str, set[str]]
LABEL = re.compile(r"[A-Za-z]{3,}(?: [A-Za-z]{3,}){1,2}")
SENTENCE_WORDS = 7
LEAST_USES = 5
FIRST_ROWS = 3000


def plain(text: str) -> str:
    return " ".join(text.replace("\u2019", "'").casefold().split())


def from_manual(paragraphs: list[Pair]) -> tuple[list[Pair], Glossary]:
    """The sentences of a manual, and those of its short labels that they mostly translate alike.

    The labels are not among the sentences, so a term has to be cut out of running text.
    """
    labels: Glossary = defaultdict(set)
    for src, trg in paragraphs:
        if src != trg and LABEL.fullmatch(src):
            labels[plain(src)].add(plain(trg))
    sentences = sorted({it for it in paragraphs if len(it[0].split()) >= SENTENCE_WORDS})
    alike: defaultdict[str, int] = defaultdict(int)
    otherwise: defaultdict[str, int] = defaultdict(int)
    for src, trg in sentences:
        tokens, target = re.findall(r"\w+|[^\w\s]", plain(src)), plain(trg)
        runs = {" ".join(tokens[at : at + size]) for at in range(len(tokens)) for size in (2, 3)}
        for label in runs & labels.keys():
            (alike if any(it in target for it in labels[label]) else otherwise)[label] += 1
    usual = [it for it, uses in alike.items() if uses >= LEAST_USES and uses > otherwise[it]]
    return sentences, {label: labels[label] for label in usual}


def from_annotations(records: list[str]) -> tuple[list[Pair], Glossary]:
    sentences: list[Pair] = []
    glossary: Glossary = defaultdict(set)
    for record in map(json.loads, records):
        sentences.append((" ".join(record["src"].split()), " ".join(record["trg"].split())))
        for term, translation in record["terms"].items():
            glossary[plain(term)].add(plain(translation))
    return sentences, glossary


def inflects(ours: str, right: str) -> bool:
    """Whether two phrases differ at most in the last three letters of their words."""

    def alike(a: str, b: str) -> bool:
        stem = max(4, max(len(a), len(b)) - 3)
        return a[:stem] == b[:stem] if a.isalpha() else a == b

    words, others = ours.split(), right.split()
    return len(words) == len(others) and all(map(alike, words, others))


def terms(bench: Bench, check: Check) -> Figures:
    """The share of known terms whose first translation is right when they are `looked_up` with
    `--for`, and the share that are so `found` in the first rows of the whole glossary."""
    if "site" in check:
        paragraphs = read_pairs(bench.site(check) / "gold/plain/paragraphs.tsv")
        sentences, gold = from_manual(list(paragraphs))
    else:
        text = lzma.decompress(bench.path(check["gold"]).read_bytes()).decode()
        sentences, gold = from_annotations(lines(text))
    corpus, wanted = bench.scratch / "corpus.tsv", bench.scratch / "wanted.txt"
    corpus.write_text("".join(f"{src}\t{trg}\n" for src, trg in [("source", "target"), *sentences]))
    wanted.write_text("\n".join(sorted(gold)) + "\n")
    command = [bench.diglot, "terms", corpus, "--langs", check["pair"].replace("-", ",")]

    def share_right(rows: list[str]) -> float:
        best: dict[str, str] = {}
        for term, translation, *_ in (row.split("\t") for row in rows):
            best.setdefault(plain(term), plain(translation))
        return mean(any(inflects(best.get(term, ""), it) for it in gold[term]) for term in gold)

    return {
        "looked_up": share_right(lines(run(*command, "--for", wanted))[1:]),
        "found": share_right(lines(run(*command))[1 : FIRST_ROWS + 1]),
    }


MEASURES = [terms]
