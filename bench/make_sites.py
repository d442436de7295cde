#!/usr/bin/env python3
"""Build bitext-mining benchmarks from translated HTML manuals packaged by Debian.

    make_sites.py sites.toml handbook en-fr en-ja --out bench --cache cache

Needs lxml, apt-get (with current package lists) and dpkg. Nothing is installed.
For each language pair, OUT/SITE.SRC-TGT/ receives three forms of the site, each
as a wget-style mirror FORM/HOST/PATH and as FORM.warc.gz:

  plain  The pages as shipped, under their real paths.
  blind  Random names in one folder; no attributes, scripts or metadata. Repeated
         pages and a fifth of each side are deleted.
  bare   The pages of `blind` as a flat run of <p>, without code, numbers,
         untranslated paragraphs or any Latin-script word the twin also has.

The answers go to gold/FORM/:

  gold.tsv        source URL, target URL of translated twins
  ignore.tsv      twins too short, or only partly translated, to be judged either way
  paragraphs.tsv  distinct source text, target text (not for `bare`)
  pages.tsv       URL, nominal language, verdict on its twin, page name

Keys of a site in the TOML file:

  root        folder inside the package that is the site's top
  pattern     a page's path below root, with {code} and {page}
  languages   language -> Debian package and {code}
  include     regex that the start of {page} must match
  chrome      XPath of navigation, left out when judging whether a page is translated
  giveaways   XPath of visible text that names the page's file, cut from blind forms
  paragraphs  "id" or "position": how twin paragraphs are matched; absent for no gold
  reordered   regex of pages sorted per language, which get no paragraph gold
"""

from __future__ import annotations

import argparse
import base64
import gzip
import hashlib
import html
import json
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
import uuid
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple
from urllib.parse import quote

from lxml import etree

Element = etree._Element
Verdict = Literal["translated", "unclear", "untranslated", "no-twin"]

DELETED_SHARE = 0.2
TRANSLATED_FROM = 0.5  # share of the source's word trigrams gone from the target
UNTRANSLATED_BELOW = 0.15
MIN_TRIGRAMS = 5
MIN_SIZE_RATIO = 0.4  # target bytes per source byte; below it the target is a stub
WARC_DATE = "2024-01-01T00:00:00Z"

BLOCK_TAGS = frozenset(
    {"address", "article", "aside", "blockquote", "body", "button", "caption", "dd"}
    | {"div", "dl", "dt", "figcaption", "figure", "footer", "form", "h1", "h2", "h3"}
    | {"h4", "h5", "h6", "head", "header", "hr", "html", "label", "li", "main", "nav"}
    | {"ol", "p", "pre", "section", "table", "tbody", "td", "tfoot", "th", "thead"}
    | {"title", "tr", "ul"}
)
CODE_TAGS = frozenset({"code", "kbd", "pre", "samp", "tt", "var"})
HIDDEN_TAGS = ("base", "link", "meta", "noscript", "script", "style", "svg")
LATIN_WORD = re.compile(r"[A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f]+")
NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
LETTER = re.compile(r"[^\W\d_]")


class BuildError(Exception):
    """A problem with the request or the packages, reported without a traceback."""


@dataclass(frozen=True)
class Site:
    name: str
    root: str
    pattern: str
    languages: dict[str, dict[str, str]]
    include: str = ""
    chrome: str | None = None
    giveaways: str | None = None
    paragraphs: str | None = None
    reordered: str | None = None


class Block(NamedTuple):
    """A run of text between two block-level tags."""

    position: str  # the block-level tags leading to it
    anchor: str  # the id of its element, if any
    text: str
    prose: str  # the text outside code tags
    chrome: bool


@dataclass(frozen=True)
class Page:
    path: str
    raw: bytes
    blinded: bytes
    blocks: list[Block]

    def content(self) -> list[str]:
        return [block.prose for block in self.blocks if not block.chrome]


class Served(NamedTuple):
    """A page as one form of the site presents it."""

    path: str
    body: bytes


def unpack(package: str, cache: Path) -> Path:
    """Download and extract a package once; return the folder of its files."""
    folder = cache / package
    if folder.is_dir():
        return folder
    cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache) as scratch:
        run(["apt-get", "download", package], scratch)
        deb = next(Path(scratch).glob("*.deb")).name
        run(["dpkg", "-x", deb, "files"], scratch)
        files = Path(scratch, "files")
        (files / "VERSION").write_text(run(["dpkg", "-f", deb, "Version"], scratch))
        files.rename(folder)
    return folder


def run(command: list[str], cwd: str) -> str:
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    if done.returncode:
        raise BuildError(f"{' '.join(command)} failed: {done.stderr.strip()}")
    return done.stdout.strip()


def select(tree: Element, xpath: str | None) -> list[Element]:
    found: Any = tree.xpath(xpath) if xpath else []
    return list(found)


def squeeze(text: str) -> str:
    return " ".join(text.split())


def split_blocks(tree: Element, chrome: set[Element]) -> list[Block]:
    blocks: list[Block] = []
    pieces: list[tuple[str, bool]] = []  # text, and whether it is code

    def flush(position: str, anchor: str, in_chrome: bool) -> None:
        if text := squeeze("".join(piece for piece, _ in pieces)):
            prose = squeeze("".join(" " if code else piece for piece, code in pieces))
            blocks.append(Block(position, anchor, text, prose, in_chrome))
        pieces.clear()

    def walk(node: Element, place: tuple[str, str, bool], in_code: bool) -> None:
        is_block = node.tag in BLOCK_TAGS
        if is_block:
            flush(*place)
            position = f"{place[0]}/{node.tag!s}"
            place = position, node.get("id", ""), place[2] or node in chrome
        in_code = in_code or node.tag in CODE_TAGS
        pieces.append((" " if node.tag == "br" else node.text or "", in_code))
        for child in node:
            walk(child, place, in_code)
            pieces.append((child.tail or "", in_code))
        if is_block:
            flush(*place)

    walk(tree, ("", "", False), False)
    return blocks


def read_page(site: Site, path: str, raw: bytes) -> Page:
    try:
        raw.decode()
        encoding = "utf-8"
    except UnicodeDecodeError:
        encoding = None  # follow the page's own declaration
    parser = etree.HTMLParser(encoding=encoding, remove_comments=True, remove_pis=True)
    tree = etree.fromstring(raw, parser)
    for element in select(tree, site.giveaways):
        element.tag = "script"
    etree.strip_elements(tree, *HIDDEN_TAGS, with_tail=False)
    blocks = split_blocks(tree, set(select(tree, site.chrome)))
    for element in tree.iter():
        element.attrib.clear()
    for head in tree.findall("head"):
        head.insert(0, etree.Element("meta", charset="utf-8"))
    markup = etree.tostring(tree, method="html", encoding="unicode")
    return Page(path, raw, f"<!DOCTYPE html>\n{markup}\n".encode(), blocks)


def read_pages(site: Site, language: str, cache: Path) -> dict[str, Page]:
    """One language's pages, by the name that twins share."""
    if language not in site.languages:
        raise BuildError(f"{site.name} has only: {', '.join(site.languages)}")
    entry = site.languages[language]
    root = unpack(entry["package"], cache) / site.root
    before, after = site.pattern.replace("{code}", entry["code"]).split("{page}")
    name = f"(?={site.include})(?P<page>.+)"
    wanted = re.compile(re.escape(before) + name + re.escape(after))
    pages = {}
    for file in sorted(root.rglob("*.html")):
        path = file.relative_to(root).as_posix()
        if (match := wanted.fullmatch(path)) and file.is_file():
            pages[match["page"]] = read_page(site, path, file.read_bytes())
    if not pages:
        raise BuildError(f"no {language} pages under {site.root}")
    return pages


def latin_words(text: str) -> list[str]:
    return LATIN_WORD.findall(text.lower())


def trigrams(texts: Iterable[str]) -> set[tuple[str, ...]]:
    found: set[tuple[str, ...]] = set()
    for words in map(latin_words, texts):
        found.update(zip(words, words[1:], words[2:], strict=False))
    return found


def has_new_wording(source: Page, target: Page) -> bool:
    """Whether any block of the target, however short, is worded unlike the source."""
    known = set(re.findall(r"\w+", " ".join(source.content()).lower()))
    for text in target.content():
        words = re.findall(r"[^\W\d_]+", text.lower())
        if 2 * sum(len(word) for word in words if word not in known) > len(text):
            return True
    return False


def judge(source: Page, target: Page) -> Verdict:
    """Decide from how much source wording survives in the target."""
    wording = trigrams(source.content())
    if source.content() == target.content():
        return "untranslated"
    if len(wording) < MIN_TRIGRAMS:
        return "unclear"
    gone = len(wording - trigrams(target.content())) / len(wording)
    if gone < UNTRANSLATED_BELOW:
        return "unclear" if has_new_wording(source, target) else "untranslated"
    source_size, target_size = (len("".join(page.content()).encode()) for page in (source, target))
    if gone < TRANSLATED_FROM or target_size < MIN_SIZE_RATIO * source_size:
        return "unclear"
    return "translated"


def is_translation(source: Block, target: Block) -> bool:
    if not (LETTER.search(source.prose) and LETTER.search(target.prose)):
        return False
    if wording := trigrams([source.prose]):
        return len(wording - trigrams([target.prose])) > TRANSLATED_FROM * len(wording)
    return not set(latin_words(source.prose)) <= set(latin_words(target.prose))


def by_anchor(page: Page) -> dict[str, Block]:
    """The blocks whose id stands for one text only."""
    texts = Counter(anchor for anchor, _ in {(b.anchor, b.text) for b in page.blocks})
    return {b.anchor: b for b in page.blocks if b.anchor and texts[b.anchor] == 1}


def twin_blocks(site: Site, source: Page, target: Page) -> Iterator[tuple[Block, Block]]:
    if site.paragraphs == "id":
        others = by_anchor(target)
        for anchor, block in by_anchor(source).items():
            if anchor in others:
                yield block, others[anchor]
        return
    # Positions are trusted only if the two skeletons agree from end to end.
    left, right = ([b for b in p.blocks if not b.chrome] for p in (source, target))
    if [b.position for b in left] == [b.position for b in right]:
        yield from zip(left, right, strict=True)


def paragraph_pairs(site: Site, name: str, source: Page, target: Page) -> list[tuple[str, str]]:
    if not site.paragraphs or (site.reordered and re.fullmatch(site.reordered, name)):
        return []
    pairs = twin_blocks(site, source, target)
    return [(a.text, b.text) for a, b in pairs if is_translation(a, b)]


def bare_texts(page: Page, original: Page | None) -> list[str]:
    """A page's prose, less the paragraphs still worded as in its original."""
    wording = trigrams(b.prose for b in original.blocks) if original else set()
    texts = []
    for block in page.blocks:
        own = trigrams([block.prose])
        if len(own & wording) <= TRANSLATED_FROM * len(own):
            texts.append(block.prose)
    return texts


def bare_body(texts: list[str], banned: set[str]) -> bytes:
    lines = ['<!DOCTYPE html>\n<html><head><meta charset="utf-8"></head><body>']
    for text in texts:
        kept = LATIN_WORD.sub(lambda m: "" if m[0].lower() in banned else m[0], text)
        kept = squeeze(NUMBER.sub(" ", kept))
        if LETTER.search(kept):
            lines.append(f"<p>{html.escape(kept, quote=False)}</p>")
    return "\n".join([*lines, "</body></html>\n"]).encode()


def bare_twins(source: Page | None, target: Page | None) -> tuple[bytes, bytes]:
    left = bare_texts(source, None) if source else []
    right = bare_texts(target, source) if target else []
    shared = set(latin_words(" ".join(left))) & set(latin_words(" ".join(right)))
    return bare_body(left, shared), bare_body(right, shared)


def token(*parts: str) -> str:
    """A random-looking name that is the same on every run and Python version."""
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:16]


def repeated(pages: dict[str, Page]) -> set[str]:
    """Pages that no reader could tell from an earlier one."""
    first: dict[tuple[str, ...], str] = {}
    for name, page in pages.items():
        first.setdefault(tuple(block.text for block in page.blocks), name)
    return pages.keys() - first.values()


def survivors(names: Iterable[str], salt: str) -> list[str]:
    shuffled = sorted(names, key=lambda name: token(salt, "delete", name))
    return sorted(shuffled[round(DELETED_SHARE * len(shuffled)) :])


def warc_record(url: str, body: bytes) -> bytes:
    head = f"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: {len(body)}"
    block = f"{head}\r\n\r\n".encode() + body
    digest = base64.b32encode(hashlib.sha1(body).digest()).decode()
    fields = [
        "WARC/1.0",
        "WARC-Type: response",
        f"WARC-Record-ID: <{uuid.uuid5(uuid.NAMESPACE_URL, url).urn}>",
        f"WARC-Date: {WARC_DATE}",
        f"WARC-Target-URI: {url}",
        f"WARC-Payload-Digest: sha1:{digest}",
        "Content-Type: application/http; msgtype=response",
        f"Content-Length: {len(block)}",
    ]
    record = "\r\n".join([*fields, "", ""]).encode() + block + b"\r\n\r\n"
    return gzip.compress(record, compresslevel=3, mtime=0)


def write_tsv(path: Path, rows: Iterable[Iterable[str]]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8")


def write_form(
    out: Path,
    form: str,
    host: str,
    sides: dict[str, dict[str, Served]],
    verdicts: dict[str, Verdict],
    paragraphs: dict[str, list[tuple[str, str]]],
) -> dict[str, float]:
    """Write one form's mirror, WARC and answers; return its counts."""

    def url(page: Served) -> str:
        return f"http://{host}/{quote(page.path)}"

    source, target = sides.values()
    pages = sorted([*source.values(), *target.values()])
    shutil.rmtree(out / form, ignore_errors=True)
    out.mkdir(parents=True, exist_ok=True)
    with (out / f"{form}.warc.gz").open("wb") as warc:
        for page in pages:
            file = out / form / host / page.path
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(page.body)
            warc.write(warc_record(url(page), page.body))

    gold = out / "gold" / form
    twins = {name: verdicts[name] for name in source if name in target}
    for file_name, verdict in ("gold.tsv", "translated"), ("ignore.tsv", "unclear"):
        names = [name for name in twins if twins[name] == verdict]
        write_tsv(gold / file_name, ((url(source[n]), url(target[n])) for n in names))
    write_tsv(
        gold / "pages.tsv",
        (
            (url(page), language, twins.get(name, "no-twin"), name)
            for language, side in sides.items()
            for name, page in side.items()
        ),
    )
    usable = [name for name in twins if twins[name] != "untranslated"]
    texts = dict.fromkeys(pair for name in usable for pair in paragraphs.get(name, []))
    if texts:
        write_tsv(gold / "paragraphs.tsv", texts)
    return {
        "source_pages": len(source),
        "target_pages": len(target),
        "megabytes": round(sum(len(page.body) for page in pages) / 1e6, 1),
        **Counter(sorted(twins.values())),
        "paragraphs": len(texts),
    }


def build(
    site: Site, pages: dict[str, dict[str, Page]], seed: str, out: Path
) -> dict[str, dict[str, float]]:
    """Write all forms for one language pair; `pages` holds the source side first."""
    source, target = pages.values()
    twins = [name for name in source if name in target]
    verdicts = {name: judge(source[name], target[name]) for name in twins}
    paragraphs = {n: paragraph_pairs(site, n, source[n], target[n]) for n in twins}
    repeats = repeated(source) | repeated(target)
    bare_bodies = {
        name: dict(zip(pages, bare_twins(source.get(name), target.get(name)), strict=True))
        for name in source | target
    }

    forms: dict[str, dict[str, dict[str, Served]]] = {
        form: {language: {} for language in pages} for form in ("plain", "blind", "bare")
    }
    for language, side in pages.items():
        salt = token(seed, site.name, *pages, language)
        forms["plain"][language] = {n: Served(p.path, p.raw) for n, p in side.items()}
        for name in survivors(side.keys() - repeats, salt):
            bodies = {"blind": side[name].blinded, "bare": bare_bodies[name][language]}
            for form, body in bodies.items():
                if form == "blind" or b"<p>" in body:
                    path = f"{token(salt, form, name)}.html"
                    forms[form][language][name] = Served(path, body)

    host = f"{site.name}.example"
    return {
        form: write_form(out, form, host, sides, verdicts, {} if form == "bare" else paragraphs)
        for form, sides in forms.items()
    }


def language_pair(text: str) -> tuple[str, str]:
    source, _, target = text.partition("-")
    if source != "en" or target in ("", "en"):
        raise argparse.ArgumentTypeError("expected English first, as in en-fr")
    return source, target


def build_requested(args: argparse.Namespace) -> None:
    definitions = tomllib.loads(args.sites.read_text(encoding="utf-8"))
    if args.site not in definitions:
        raise BuildError(f"{args.sites} has only: {', '.join(definitions)}")
    site = Site(name=args.site, **definitions[args.site])
    english = read_pages(site, "en", args.cache)
    for source, target in args.pairs:
        pages = {source: english, target: read_pages(site, target, args.cache)}
        out = args.out / f"{site.name}.{source}-{target}"
        counts = build(site, pages, args.seed, out)
        packages = [site.languages[language]["package"] for language in pages]
        versions = {name: (args.cache / name / "VERSION").read_text() for name in packages}
        manifest = {"seed": args.seed, "packages": versions, **counts}
        (out / "manifest.json").write_text(json.dumps(manifest, indent=2) + "\n")
        print(out.name, json.dumps(counts), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("sites", type=Path, help="TOML file of site definitions")
    parser.add_argument("site")
    parser.add_argument("pairs", nargs="+", type=language_pair, metavar="en-XX")
    parser.add_argument("--out", type=Path, default=Path("bench"))
    parser.add_argument("--cache", type=Path, default=Path("cache"))
    parser.add_argument("--seed", default="1")
    try:
        build_requested(parser.parse_args())
    except (BuildError, OSError, tomllib.TOMLDecodeError) as error:
        sys.exit(f"make_sites.py: {error}")


if __name__ == "__main__":
    main()
