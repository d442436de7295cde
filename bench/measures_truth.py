"""Checks on input of which much is no translation, so that keeping everything does badly."""

from __future__ import annotations

import html
import json
import lzma
import random
import re
import shutil
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from statistics import mean

from measures import Bench, Check, Figures, lines, run
from score_sites import Pair, normalise, score_pairs

Article = list[Pair]
# A line that ends so may be followed by another in its paragraph. Thai has no stop.
RUNS_ON = re.compile("[.\u3002\u0964\u0e00-\u0e7f]$")


def scores_of(bench: Bench, langs: str, pairs: list[Pair]) -> list[float]:
    """What `diglot score` gives each pair, or 0 where a rule drops it."""
    table = bench.scratch / "pairs.tsv"
    table.write_text("".join(f"{src}\t{trg}\n" for src, trg in [("source", "target"), *pairs]))
    output = run(bench.diglot, "score", table, "--langs", langs.replace("-", ","), "--min-score", 0)
    given = {}
    for row in lines(output)[1:]:
        src, trg, score = row.split("\t")[2:5]
        given[normalise(src), normalise(trg)] = float(score)
    return [given.get((normalise(src), normalise(trg)), 0.0) for src, trg in pairs]


def share_kept(scores: Iterable[float]) -> float:
    return mean(score >= 0.5 for score in scores)


def area_under_curve(right: list[float], wrong: list[float]) -> float:
    ranked = sorted(wrong)
    beaten = mean((bisect_left(ranked, it) + bisect_right(ranked, it)) / 2 for it in right)
    return beaten / len(ranked)


def labelled(bench: Bench, check: Check) -> Figures:
    """Tables of pairs that people have labelled, one for each language. The figures are means."""
    by_table: defaultdict[str, list[float]] = defaultdict(list)
    for path in sorted(bench.path(check["folder"]).iterdir()):
        rows = [row.split("\t") for row in lines(lzma.decompress(path.read_bytes()).decode())[1:]]
        scores = scores_of(bench, path.name.partition(".")[0], [(it[0], it[1]) for it in rows])
        right, wrong = (
            [score for score, row in zip(scores, rows, strict=True) if row[2] in check[labels]]
            for labels in ("right", "wrong")
        )
        by_table["auc"].append(area_under_curve(right, wrong))
        by_table["right_kept"].append(share_kept(right))
        by_table["wrong_kept"].append(share_kept(wrong))
    return {name: mean(values) for name, values in by_table.items()}


def shuffled_articles(bench: Bench, check: Check) -> list[Article]:
    folder, by_name = bench.path(check["sentences"]), defaultdict(list)
    stems = ["document_ids", *check["pair"].split("-")]
    columns = [lines((folder / f"{stem}.txt").read_text()) for stem in stems]
    for name, src, trg in zip(*columns, strict=True):
        by_name[name].append((src, trg))
    return random.Random(check["pair"]).sample([*by_name.values()], len(by_name))


def spoiled(bench: Bench, check: Check) -> Figures:
    """Of 400 rows, a quarter have the next line's target and an eighth half of theirs."""
    news = [pair for article in shuffled_articles(bench, check) for pair in article]
    kinds, pairs = [], []
    for row in range(400):
        kind, (src, trg) = "right", news[2 * row]
        if row % 8 in (0, 1):
            kind, trg = "shifted", news[2 * row + 1][1]
        elif row % 8 == 2 and len(src) > 60:
            kind, trg = "halved", trg[: len(trg) // 2]
        kinds.append(kind)
        pairs.append((src, trg))
    scored = list(zip(kinds, scores_of(bench, check["pair"], pairs), strict=True))
    return {f"{kind}_kept": share_kept(s for k, s in scored if k == kind) for kind in set(kinds)}


def page(texts: Iterable[str], dice: random.Random) -> str:
    """The paragraphs break at random, so that they give away nothing of the alignment."""

    def joint(text: str) -> str:
        return " " if RUNS_ON.search(text) and dice.random() < 0.7 else "<p>"

    return "<p>" + "".join(html.escape(text) + joint(text) for text in texts)


def mine_site(bench: Bench, check: Check, pages: dict[str, str]) -> None:
    site = bench.scratch / "site.jsonl"
    with site.open("w") as out:
        for url in sorted(pages):
            print(json.dumps({"url": url, "html": pages[url]}), file=out)
    shutil.rmtree(bench.scratch / "out", ignore_errors=True)
    run(*bench.mine_command(check, site))


def strangers(bench: Bench, check: Check) -> Figures:
    """As many sites as the news fills, each with some `twins` and, in each language, `strangers`.

    Where a site is `numbered`, its strangers have matching addresses, as its twins do.
    """
    articles, dice = shuffled_articles(bench, check), random.Random(0)
    twins, lonely = check["twins"], check["strangers"]
    size = twins + 2 * lonely
    count = len(articles) // size
    found = false_pages = false_pairs = 0
    for first in range(0, count * size, size):
        numbers = list(range(first, first + size))
        sides = [numbers[: twins + lonely], numbers[:twins] + numbers[twins + lonely :]]
        pages, shows = {}, {}
        for side, lang in enumerate(check["pair"].split("-")):
            for place, number in enumerate(sides[side]):
                name = f"{lang}/news/{place}" if check["numbered"] else f"{dice.getrandbits(40):x}"
                url = f"http://news.example/{name}"
                shows[url] = number
                pages[url] = page([pair[side] for pair in articles[number][:10]], dice)
        mine_site(bench, check, pages)
        of_pages, of_pairs = (
            [shows[src] == shows[trg] for src, trg in bench.mined(check, table, (1, 2))]
            for table in ("pages.tsv", "tsv")
        )
        found += of_pages.count(True)
        false_pages += of_pages.count(False)
        false_pairs += of_pairs.count(False)
    recall = found / (count * twins) if twins else 0.0
    return {"page_recall": recall, "false_pages": false_pages, "false_pairs": false_pairs}


def intruders(bench: Bench, check: Check) -> Figures:
    """Twins in which a `share` of the translated lines give way to others of like length."""
    articles, dice = shuffled_articles(bench, check), random.Random(0)
    spare = [trg for article in articles[check["articles"] :] for _, trg in article]

    def take_like(line: str) -> str:
        spare.sort(key=lambda it: -abs(len(it) - len(line)))
        return spare.pop()

    pages, gold, planted = {}, [], []
    for number, article in enumerate(articles[: check["articles"]]):
        targets = []
        for src, trg in article:
            if dice.random() < check["share"]:
                trg = take_like(trg)
                planted.append(trg)
            else:
                gold.append((src, trg))
            targets.append(trg)
        sides = [[src for src, _ in article], targets]
        for lang, texts in zip(check["pair"].split("-"), sides, strict=True):
            pages[f"http://news.example/{lang}/{number}"] = page(texts, dice)
    mine_site(bench, check, pages)
    written = bench.mined(check, "tsv", (3, 4))
    scores, text = score_pairs(gold, written), "\n".join(normalise(trg) for _, trg in written)
    return {
        "pair_precision": scores["right"] / max(len(written), 1),
        "pair_recall": scores["recall"],
        "intruders_kept": mean(normalise(line)[:40] in text for line in planted),
    }


MEASURES = [labelled, spoiled, strangers, intruders]
