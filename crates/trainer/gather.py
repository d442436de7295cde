"""Gather the parallel documents that the pair and page scores are fitted on.

Writes OUT/NAME.SRC-TRG.jsonl, a document a line: {"blocks": [[kind, source, target], ...]}.
Repositories and Debian 12 packages that are missing from SOURCES are downloaded into it.
"""

import argparse
import csv
import gettext
import hashlib
import json
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

Block = tuple[str, str, str]
Documents = Iterator[tuple[str, list[Block]]]  # each with its pair of languages

MOST_BLOCKS = 3000
# Codes for which diglot writes another tag, mostly that of the macrolanguage.
RENAMED = """als=sq arb=ar ayr=ay azj=az fuv=ff gaz=om khk=mn kmr=ku knc=kr lvs=lv npi=ne ory=or
    pbt=ps pes=fa plt=mg quy=qu swh=sw uzn=uz ydd=yi zsm=ms tl=fil sr=sr-Cyrl zh=zh-Hans
    zh_CN=zh-Hans zh_TW=zh-Hant zho_Hans=zh-Hans zho_Hant=zh-Hant pt_BR=pt"""
TAGS = dict(entry.split("=") for entry in RENAMED.split())
# The elements of XHTML, Mallard and the UDHR's XML that hold a block or set the kind of one.
BLOCKS = {"p": "paragraph", "para": "paragraph", "pre": "code", "code": "code", "screen": "code"}
BLOCKS |= dict.fromkeys(["title", "h1", "h2", "h3", "h4", "h5", "h6", "dt"], "heading")
CONTAINERS = {"li": "item", "item": "item", "listitem": "item", "td": "cell", "th": "cell"}
SKIPPED = {"head", "info", "comment", "navheader", "navfooter", "toc"}
# Messages with placeholders, markup, options or identifiers, and the names of paper sizes.
NOT_A_LABEL = r"[%<\n\t]|--|\w:\w|[A-Z]_[A-Z]|_.*_|^paper size"


def words(text: str) -> list[str]:
    return text.split()


def tag(code: str) -> str:
    return TAGS.get(code, code)


def lines(path: Path) -> list[str]:
    return path.read_text("utf-8").removesuffix("\n").split("\n")


def checkout(sources: Path, repository: str) -> Path:
    folder = sources / repository.split("/")[1]
    if not folder.exists():
        url = f"https://github.com/{repository}"
        subprocess.run(["git", "clone", "--depth=1", url, folder], check=True)
    return folder


def package(sources: Path, name: str) -> Path:
    """The usr/share of a Debian package."""
    folder = sources / name
    if not folder.exists():
        subprocess.run(["apt-get", "download", name], cwd=sources, check=True)
        archive = next(sources.glob(f"{name}_*.deb"))
        subprocess.run(["dpkg-deb", "-x", archive, folder], check=True)
        archive.unlink()
    return folder / "usr/share"


def blocks(element: Element, container: str = "") -> Iterator[tuple[str, str]]:
    """The kind and text of each block under an element, in reading order."""
    name = element.tag.rpartition("}")[2]
    if name in SKIPPED or element.get("class") in SKIPPED:
        return
    container = CONTAINERS.get(name, container)
    kind = BLOCKS.get(name)
    if kind or (name in CONTAINERS and element.find(".//{*}p") is None and name != "listitem"):
        inherits = kind is None or (kind == "paragraph" and container)
        yield container if inherits else str(kind), "".join(element.itertext())
    else:
        for child in element:
            yield from blocks(child, container)


def paired(source: Element, target: Element) -> list[Block]:
    """The blocks of two elements side by side, or none if their structure differs."""
    left, right = list(blocks(source)), list(blocks(target))
    if [kind for kind, _ in left] != [kind for kind, _ in right]:
        return []
    return [(kind, a, b) for (kind, a), (_, b) in zip(left, right, strict=True)]


def titled(document: list[Block]) -> list[Block]:
    return [("title", *block[1:]) for block in document[:1]] + document[1:]


def is_label(block: Block) -> bool:
    return block[0] == "code" or len(re.findall(r"[A-Za-z]{2,}", block[1])) <= 3


def is_untranslated(block: Block) -> bool:
    source, target = (set(re.findall(r"[a-z]{2,}", text.lower())) for text in block[1:])
    return not is_label(block) and len(source & target) > 0.6 * len(source)


def manual(pair: str, originals: Iterable[Path], translations: Path) -> Documents:
    """The pages of a manual that are for the most part translated, less what is not."""
    for original in sorted(originals):
        translation = translations / original.name
        if not translation.exists():
            continue
        page = paired(*(ElementTree.parse(path).getroot() for path in (original, translation)))
        left_out = [is_untranslated(block) for block in page if not is_label(block)]
        if sum(left_out) < 0.3 * len(left_out):
            yield pair, [block for block in titled(page) if not is_untranslated(block)]


def flores(sources: Path) -> Documents:
    root = checkout(sources, "dadelani/sib-200") / "data/annotated"
    codes = json.loads(
        (package(sources, "iso-codes") / "iso-codes/json/iso_639-3.json").read_bytes()
    )
    short = {code["alpha_3"]: code["alpha_2"] for code in codes["639-3"] if "alpha_2" in code}

    def read(language: str) -> dict[int, dict[str, str]]:
        files = (lines(root / language / f"{part}.tsv") for part in ("train", "dev", "test"))
        rows = (row for file in files for row in csv.DictReader(file, delimiter="\t"))
        return {int(row["index_id"]): row for row in rows}

    # Most articles are left with one or two sentences, so those of a topic are joined up to five.
    english = read("eng_Latn")
    groups: list[list[int]] = []
    for _, topic in groupby(
        sorted(english, key=lambda i: (english[i]["category"], i)), lambda i: english[i]["category"]
    ):
        groups.append([])
        for i in topic:
            if len(groups[-1]) >= 5 and i > groups[-1][-1] + 1:
                groups.append([])
            groups[-1].append(i)
    # One script and one variety for each tag.
    skipped = words("""eng_Latn ace_Arab arb_Latn bjn_Arab kas_Deva knc_Arab min_Arab prs_Arab
        taq_Tfng twi_Latn""")
    for name in sorted(path.parent.name for path in root.glob("*/train.tsv")):
        if name not in skipped:
            rows = read(name)
            pair = "en-" + (TAGS.get(name) or tag(short.get(name[:3], name[:3])))
            for group in groups:
                yield pair, [("paragraph", english[i]["text"], rows[i]["text"]) for i in group]


def wmt(sources: Path) -> Documents:
    def document(direction: str, segments: Iterable[tuple[str, str]]) -> tuple[str, list[Block]]:
        source, target = direction.split("-")
        if target == "en" or direction in ("fr-de", "sah-ru"):
            source, target, segments = target, source, [(b, a) for a, b in segments]
        return f"{source}-{tag(target)}", [("paragraph", a, b) for a, b in segments]

    # The sets of 2024 carry a mark that asks for them to be kept out of training data.
    for year, prefix, directions in [
        (21, "newstest", "de-fr en-is en-ja fr-de is-en ja-en ru-en"),
        (22, "wmttest", "de-fr en-hr en-liv en-zh fr-de ja-en ru-en ru-sah uk-en"),
        (23, "wmttest", "ru-en uk-en"),
    ]:
        root = checkout(sources, f"wmt-conference/wmt{year}-news-systems")
        for direction in words(directions):
            tree = ElementTree.parse(root / f"xml/{prefix}20{year}.{direction}.all.xml")
            for doc in tree.iter("doc"):
                if not doc.get("testsuite"):
                    target = {s.get("id"): s.text or "" for s in doc.iterfind("ref[1]//seg")}
                    segments = [s for s in doc.iterfind("src//seg") if s.get("id") in target]
                    yield document(
                        direction, [(s.text or "", target[s.get("id")]) for s in segments]
                    )


def gimp(sources: Path) -> Documents:
    pages = list(package(sources, "gimp-help-en").glob("gimp/2.0/help/en/*.html"))
    # Many German and French paragraphs are free rewritings or follow an older English text.
    for code in words("el es it ja nl ru sv uk zh_CN"):
        root = package(sources, "gimp-help-" + code.lower().replace("_", "-"))
        yield from manual(f"en-{tag(code)}", pages, root / "gimp/2.0/help" / code)


def gnome(sources: Path) -> Documents:
    root = package(sources, "gnome-user-docs") / "help"
    pages = list(root.glob("C/gnome-help/*.page"))
    for code in words("""as ca cs da de el es fa fi fr gl gu hr hu id it ja ko lv mr nl pl pt_BR ru
        sl sr sv ta te tr uk vi zh_CN"""):
        yield from manual(f"en-{tag(code)}", pages, root / code / "gnome-help")


def udhr(sources: Path) -> Documents:
    root = checkout(sources, "eric-muller/udhr") / "data/udhr"

    def articles(name: str) -> dict[str | None, Element]:
        tree = ElementTree.parse(root / f"udhr_{name}.xml")
        return {article.get("number"): article for article in tree.iterfind("{*}article")}

    english = articles("eng")
    for entry in words("""am=amh ar=arb bg=bul bn=ben cs=ces cy=cym da=dan de=deu_1996
        el=ell_monotonic es=spa eu=eus fa=pes_1 fi=fin fr=fra gu=guj he=heb hi=hin hu=hun hy=hye
        id=ind is=isl it=ita ja=jpn ka=kat kk=kaz km=khm kn=kan ko=kor lo=lao lt=lit my=mya
        nl=nld pl=pol pt=por_PT ru=rus si=sin sv=swe ta=tam te=tel th=tha tr=tur uk=ukr
        ur=urd vi=vie zh-Hans=cmn_hans zh-Hant=cmn_hant zu=zul"""):
        language, name = entry.split("=")
        for number, article in articles(name).items():
            yield f"en-{language}", paired(english[number], article)


def labels(sources: Path) -> Documents:
    catalogues = {"libgtk-3-common": "gtk30", "libglib2.0-data": "glib20", "coreutils": "coreutils"}
    for code in words("""ar bg cs de el es eu fa fi fr he hi hu id it ja ka ko nl pl pt_BR ru sv ta
        th tr uk vi zh_CN zh_TW"""):
        strings: dict[str, str] = {}
        for name, domain in catalogues.items():
            path = package(sources, name) / f"locale/{code}/LC_MESSAGES/{domain}.mo"
            if path.exists():
                with path.open("rb") as file:
                    messages = vars(gettext.GNUTranslations(file))["_catalog"]
                for key, text in messages.items():
                    # Plural forms have tuples for keys; a context ends in U+0004.
                    if isinstance(key, str) and not re.search(NOT_A_LABEL, key):
                        source = key.rpartition("\x04")[2].replace("_", "")
                        strings.setdefault(source, re.sub(r" ?[(\uff08]_\w[)\uff09]|_", "", text))
        items = [("item", a, b) for a, b in strings.items() if 0 < len(a) <= 80]
        items = [item for item in items if not is_untranslated(item)]
        for start in range(0, len(items) - 19, 30):
            yield f"en-{tag(code)}", items[start : start + 30]


def stories(sources: Path) -> Documents:
    root = checkout(sources, "global-asp/sbc-source")

    def pages(path: Path) -> list[str]:
        """The title and pages of a story, or none if its licence has more terms than credit."""
        *text, credits = re.split(r"(?m)^##\s*$", path.read_text("utf-8-sig").lstrip("# "))
        return text if "[CC-BY]" in credits else []

    english = {path.name[:4]: pages(path) for path in root.glob("en/[0-9]*.md")}
    for path in sorted(root.glob("*/[0-9]*.md")):
        source, target = english.get(path.name[:4], []), pages(path)
        if path.parent.name != "en" and len(source) == len(target):
            story = titled([("paragraph", a, b) for a, b in zip(source, target, strict=True)])
            yield f"en-{tag(path.parent.name)}", [b for b in story if not is_untranslated(b)]


def write(out: Path, name: str, documents: Documents) -> None:
    """Write for each pair as many whole documents as fit, chosen and ordered by a hash."""
    pairs: dict[str, dict[bytes, list[Block]]] = defaultdict(dict)
    for pair, document in documents:
        document = [(kind, " ".join(a.split()), " ".join(b.split())) for kind, a, b in document]
        if document := [block for block in document if all(block)]:
            digest = hashlib.sha256("\n".join(block[1] for block in document).encode()).digest()
            pairs[pair].setdefault(digest, document)
    for pair, found in pairs.items():
        room = MOST_BLOCKS
        with (out / f"{name}.{pair}.jsonl").open("w", encoding="utf-8") as file:
            for _, document in sorted(found.items()):
                if len(document) <= room:
                    room -= len(document)
                    print(json.dumps({"blocks": document}, ensure_ascii=False), file=file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path, metavar="SOURCES")
    parser.add_argument("out", type=Path, metavar="OUT")
    arguments = parser.parse_args()
    arguments.sources.mkdir(parents=True, exist_ok=True)
    arguments.out.mkdir(parents=True, exist_ok=True)
    for source in (flores, wmt, gimp, gnome, udhr, labels, stories):
        write(arguments.out, source.__name__, source(arguments.sources))


if __name__ == "__main__":
    main()
