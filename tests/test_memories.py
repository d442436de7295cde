"""Memories with tags and cleaned memories, read back by the programs that their users have."""

import csv
import os
import subprocess
from pathlib import Path

import openpyxl
import pytest
from conftest import EN, FR
from openpyxl.comments import Comment
from openpyxl.styles import Font
from translate.storage.po import pofile
from translate.storage.tmx import tmxfile
from translate.storage.xliff import xlifffile

GOOD = list(zip(EN, FR, strict=True))
WRONG = (
    "The garden in front of the old school was planted in 1902.",
    "Quand la piscine ouvre-t-elle le dimanche ?",
)
MIXED = [GOOD[0], WRONG, *GOOD[1:]]


def validate(path):
    if "DIGLOT_BENCH_DATA" not in os.environ:
        pytest.skip("the DTD is in the benchmark data")
    dtd = Path(os.environ["DIGLOT_BENCH_DATA"], "formats/tmx/tmx14.dtd")
    subprocess.run(["xmllint", "--noout", "--nonet", "--dtdvalid", dtd, path], check=True)


def pairs(store):
    return [(unit.source, unit.target) for unit in store.units if not unit.isheader()]


@pytest.fixture
def tagged(diglot, tmp_path):
    """Aligns two pages with tags into a file of this name."""

    def align(name):
        for lang, texts in [("en", EN), ("fr", FR)]:
            body = "<p>".join(texts).replace("12", "<a href='a?b=1&amp;c=2'><u>12</u></a>")
            page = "<!doctype html><meta charset=utf-8><p>" + body
            (tmp_path / f"{lang}.html").write_text(page.replace("1874", "<code>1874</code>"))
        diglot("align", "en.html", "fr.html", "--langs", "en,fr", "--inline-tags", "-o", name)
        return tmp_path / name

    return align


@pytest.fixture
def clean(diglot, tmp_path):
    """Cleans a file, and gives the one that is kept and the rejects."""

    def run(path):
        files = [tmp_path / f"{name}{path.suffix}" for name in ["kept", "rejects"]]
        diglot("clean", path, "--langs", "en,fr", "-o", files[0], "--rejects", files[1])
        return files

    return run


@pytest.mark.parametrize("name,reader", [("a.tmx", tmxfile), ("a.xlf", xlifffile)])
def test_tags_load_in_translate_toolkit(tagged, name, reader):
    # It gives the codes as the markup that they stand for.
    link = '<a href="a?b=1&amp;c=2"><u>12</u></a>'
    wanted = [
        tuple(it.replace("12", link).replace("1874", "<code>1874</code>") for it in pair)
        for pair in GOOD
    ]
    assert pairs(reader.parsefile(str(tagged(name)))) == wanted


def test_tmx_with_tags_is_valid(tagged):
    path = tagged("a.tmx")
    assert path.read_text().count("<bpt") == 6
    validate(path)


@pytest.mark.parametrize("name,kind", [("a.xlf", xlifffile), ("a.po", pofile), ("a.tmx", tmxfile)])
def test_a_cleaned_memory_and_its_rejects_load(clean, tmp_path, name, kind):
    store = kind()
    if kind is tmxfile:
        for source, target in MIXED:
            store.addtranslation(source, "en", target, "fr")
    else:
        for source, target in MIXED:
            store.addsourceunit(source).target = target
    if kind is pofile:
        store.updateheader(Language="fr", Plural_Forms="nplurals=2; plural=(n > 1);")
    store.savefile(str(tmp_path / name))

    files = clean(tmp_path / name)
    assert [pairs(kind.parsefile(str(path))) for path in files] == [GOOD, [WRONG]]
    for path in files:
        if kind is pofile:
            subprocess.run(["msgfmt", "--check", "-o", tmp_path / "a.mo", path], check=True)
        elif kind is tmxfile:
            validate(path)


def test_a_cleaned_table_and_its_rejects_load(clean, tmp_path):
    with open(tmp_path / "a.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("en", "fr", "note"), *MIXED])
    kept, rejects = (
        list(csv.DictReader(path.read_text().splitlines())) for path in clean(tmp_path / "a.csv")
    )
    assert [(row["en"], row["fr"]) for row in kept + rejects] == [*GOOD, WRONG]
    assert rejects[0]["rejected"].startswith("low-score")


@pytest.mark.parametrize("has_references", [False, True])
def test_a_cleaned_workbook_keeps_its_sheets_values_and_styles(clean, tmp_path, has_references):
    book = openpyxl.Workbook()
    book.active.append(["Delivered on Monday"])
    sheet = book.create_sheet("Signs")
    sheet.append(["Number", "French", "English", "Length"])
    for row, (source, target) in enumerate(MIXED, 2):
        sheet.append([row, target, source, f"=LEN(B{row})" if has_references else 5])
    sheet["B5"].font = Font(bold=True)
    if has_references:
        sheet["B4"].comment = Comment("Approved", "")
    rows = list(sheet.values)
    book.save(tmp_path / "a.xlsx")

    kept, rejects = map(openpyxl.load_workbook, clean(tmp_path / "a.xlsx"))
    assert kept.sheetnames == book.sheetnames
    assert list(kept.active.values) == [("Delivered on Monday",)]
    gap = [(None,) * 4] if has_references else []
    assert list(kept["Signs"].values) == rows[:2] + gap + rows[3:]
    assert kept["Signs"].cell(4 + len(gap), 2).font.bold
    assert bool(kept["Signs"]["B4"].comment) == has_references
    header, rejected = rejects["Signs"].values
    assert (header, rejected[:3]) == ((*rows[0], "rejected"), rows[2][:3])
    assert rejected[4].startswith("low-score") and rejected[4].endswith("in row 3")
