#!/usr/bin/env python3
"""Writes one English and French site of any size as a WARC, to see how costs grow with it.

The sentences are real function words around invented nouns. Like a real site's, the vocabulary
keeps growing, each page has a subject, and most nouns are spelled differently in the two languages.
The true page pairs go to standard output.

    bench/make_large_site.py 50000 site.warc.gz > pairs.tsv
    bench/make_large_site.py 50000 blind.warc.gz --blind > pairs.tsv
"""

from __future__ import annotations

import argparse
import random
from functools import cache
from pathlib import Path

from make_sites import warc_record

Pair = tuple[str, str]
LANGS = ("en", "fr")
MENU = [("Home", "Accueil"), ("Products", "Produits"), ("Contact us", "Nous contacter")]
OPENINGS = [
    ("You can always change the {}", "Vous pouvez toujours modifier le {}"),
    ("We have not yet found the {}", "Nous n'avons pas encore trouvé le {}"),
    ("It is important to check each {}", "Il est important de vérifier chaque {}"),
    ("They would like to know why the {} was", "Ils aimeraient savoir pourquoi le {} était"),
    ("There is also a new {}", "Il y a aussi un nouveau {}"),
    ("Nobody should be working with this {}", "Personne ne devrait travailler avec ce {}"),
]
PHRASES = [
    ("with the other {}", "avec l'autre {}"),
    ("for all of their {}", "pour tout leur {}"),
    ("in the first {}", "dans le premier {}"),
    ("without any {}", "sans aucun {}"),
    ("when the {} is ready", "lorsque le {} est prêt"),
    ("and after that the {}", "et ensuite le {}"),
]
SYLLABLES = (
    ["wal", "thor", "ken", "shar", "bright", "mel", "ston", "ford", "ling", "wick", "har", "dow"],
    ["beau", "chan", "mou", "vil", "gner", "lai", "tour", "ren", "que", "poi", "cour", "deu"],
)


@cache
def noun(rank: int) -> Pair:
    """One noun in ten is a name, which both languages spell alike."""
    dice = random.Random(rank)
    count = 2 + (rank > 50) + (rank > 500) + (rank > 5000)
    english, french = ("".join(dice.choices(syllables, k=count)) for syllables in SYLLABLES)
    return (english.title(),) * 2 if dice.random() < 0.1 else (english, french)


def zipf(dice: random.Random) -> Pair:
    return noun(int(1_000_000 ** dice.random()))


def sentence(dice: random.Random, subject: list[Pair]) -> Pair:
    parts = [dice.choice(OPENINGS), *dice.choices(PHRASES, k=dice.randint(1, 3))]
    nouns = [dice.choice(subject) if dice.random() < 0.4 else zipf(dice) for _ in parts]
    figure = f" ({dice.randint(1, 2000)})" if dice.random() < 0.15 else ""

    def spell(side: int) -> str:
        filled = (part[side].format(word[side]) for part, word in zip(parts, nouns, strict=True))
        return " ".join(filled) + figure + "."

    return spell(0), spell(1)


def twins(dice: random.Random) -> list[str]:
    """A page in each language. Each leaves out one sentence in thirty."""
    subject = [zipf(dice) for _ in range(6)]
    title = sentence(dice, subject)
    sizes = [dice.randint(1, 4) for _ in range(dice.randint(3, 12))]
    paragraphs = [[sentence(dice, subject) for _ in range(size)] for size in sizes]
    pages = []
    for side in (0, 1):
        menu = "".join(f'<li><a href="/">{item[side]}</a>' for item in MENU)
        texts = (" ".join(it[side] for it in each if dice.random() > 1 / 30) for each in paragraphs)
        body = "".join(f"<p>{text}</p>\n" for text in texts)
        pages.append(f"<nav><ul>{menu}</ul></nav>\n<main><h1>{title[side]}</h1>\n{body}</main>\n")
    return pages


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("pages", type=int, help="how many, both languages together")
    parser.add_argument("warc", type=Path)
    parser.add_argument("--blind", action="store_true", help="give the pages random addresses")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    dice, names = random.Random(args.seed), random.Random(f"names {args.seed}")
    with args.warc.open("wb") as out:
        for number in range(args.pages // 2):
            paths = [
                f"{names.getrandbits(64):x}" if args.blind else f"{it}/{number}" for it in LANGS
            ]
            urls = [f"http://large.example/{path}.html" for path in paths]
            for url, page in zip(urls, twins(dice), strict=True):
                out.write(warc_record(url, f'<!DOCTYPE html><meta charset="utf-8">{page}'.encode()))
            print(*urls, sep="\t")


if __name__ == "__main__":
    main()
