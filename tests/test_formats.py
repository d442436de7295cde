"""Each format, read back by a program that its users have."""

import base64
import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

import openpyxl
import pyarrow.json
import pyarrow.parquet
import pytest
import zstandard
from conftest import EN, EXAMPLE, FR, rows, write_site
from openpyxl.utils.escape import unescape
from opusfilter.opusfilter import OpusFilter
from translate.storage.tbx import tbxfile
from translate.storage.tmx import tmxfile
from translate.storage.xliff import xlifffile

ODD = ' "a" & <b> _x0041_ 🙂'
PAIRS = [("=" + EN[0], "=" + FR[0]), (EN[1] + ODD, FR[1] + ODD), (EN[2], FR[2])]
URLS = ["http://a.example/en/a?x=1&y=2", "http://a.example/fr/a?x=1&y=2"]


@pytest.fixture(params=["mine", "align", "score"])
def written(request, diglot, tmp_path):
    """Has one of the three commands write the pairs in a format, and gives the file's name."""

    def write(format):
        sides = list(zip(*PAIRS, strict=True))
        flags = ["--langs", "en,fr", "--format", format, "--keep", "garbled", "--min-score", "0"]
        (tmp_path / "out").mkdir(exist_ok=True)
        name = "out/en-fr" if "moses" in format else f"out/en-fr.{format}"
        if request.param == "mine":
            site = write_site(tmp_path / "in.jsonl", dict(zip(URLS, sides, strict=True)))
            diglot("mine", site, "-o", "out", *flags)
        elif request.param == "align":
            for file, side in zip(["en.txt", "fr.txt"], sides, strict=True):
                (tmp_path / file).write_text("\n".join(side))
            diglot("align", "en.txt", "fr.txt", "--lines", "-o", name, *flags)
        else:
            (tmp_path / "in.tsv").write_text(
                "".join("\t".join([*URLS, *it]) + "\n" for it in PAIRS)
            )
            diglot("score", "in.tsv", "-o", name, *flags)
        return tmp_path / name

    write.command = request.param
    return write


def texts(records):
    return [(record["src_text"], record["trg_text"]) for record in records]


def test_tmx_is_valid_and_loads_in_translate_toolkit(written):
    path = written("tmx")
    assert [(unit.source, unit.target) for unit in tmxfile.parsefile(str(path)).units] == PAIRS
    if "DIGLOT_BENCH_DATA" not in os.environ:
        pytest.skip("the DTD is in the benchmark data")
    dtd = Path(os.environ["DIGLOT_BENCH_DATA"], "formats/tmx/tmx14.dtd")
    subprocess.run(["xmllint", "--noout", "--nonet", "--dtdvalid", dtd, path], check=True)


def test_xliff_loads_in_translate_toolkit(written):
    units = xlifffile.parsefile(str(written("xlf"))).units
    assert [(unit.source, unit.target) for unit in units] == PAIRS


def test_a_glossary_loads_in_translate_toolkit_and_openpyxl(diglot, tmp_path):
    (tmp_path / "in.tsv").write_text("".join("\t".join(it) + "\n" for it in PAIRS))
    for name in ["g.tsv", "g.tbx", "g.xlsx"]:
        diglot("terms", "in.tsv", "--langs", "en,fr", "-o", name)
    table = rows(tmp_path / "g.tsv")
    terms = [(row["src_term"], row["trg_term"]) for row in table]
    assert ("garden", "jardin") in terms
    units = tbxfile.parsefile(str(tmp_path / "g.tbx")).units
    assert [(unit.source, unit.target) for unit in units] == terms
    header, *body = openpyxl.load_workbook(tmp_path / "g.xlsx").active.values
    assert [dict(zip(header, map(unescape, cells), strict=True)) for cells in body] == table


def test_parquet_and_json_lines_load_in_pyarrow_with_the_same_cells(written):
    table = pyarrow.parquet.read_table(written("parquet"))
    assert texts(table.to_pylist()) == PAIRS
    assert [str(table.schema.field(it).type) for it in ["score", "count"]] == ["double", "int64"]
    lines = pyarrow.json.read_json(written("jsonl"))
    assert lines.select(table.column_names).to_pylist() == table.to_pylist()


def test_every_cell_of_the_workbook_is_a_string(written):
    header, *body = openpyxl.load_workbook(written("xlsx")).active.rows
    assert {cell.data_type for row in body for cell in row if cell.value is not None} <= {"s"}
    names = [cell.value for cell in header]
    records = (dict(zip(names, (cell.value for cell in row), strict=True)) for row in body)
    # openpyxl leaves the escape of a literal `_x0041_` in an inline string, which Excel undoes.
    assert [tuple(it.replace("_x005F", "") for it in pair) for pair in texts(records)] == PAIRS


def test_moses_files_go_through_opusfilter(written, tmp_path):
    stem = written("moses.gz")
    parameters = {
        "inputs": [f"{stem}.en.gz", f"{stem}.fr.gz"],
        "outputs": ["kept.en", "kept.fr"],
        "filters": [{"LengthRatioFilter": {"threshold": 3, "unit": "word"}}],
    }
    steps = [{"type": "filter", "parameters": parameters}]
    OpusFilter({"common": {"output_directory": str(tmp_path)}, "steps": steps}).execute_steps()
    sides = [(tmp_path / name).read_text().splitlines() for name in parameters["outputs"]]
    assert list(zip(*sides, strict=True)) == PAIRS


def test_zstd_holds_what_the_plain_file_does(written):
    with zstandard.open(written("jsonl.zst"), "rt", encoding="utf-8") as lines:
        assert texts(map(json.loads, lines)) == PAIRS


def test_bitextors_columns(written, tmp_path):
    plain = tmp_path / "plain.tsv"
    plain.write_bytes(gzip.decompress(written("sent.gz").read_bytes()))
    assert texts(rows(plain)) == PAIRS
    assert list(rows(plain)[2].values())[-3:] == [f"{len(EN[2]) / len(FR[2]):.3f}", "10", "11"]
    if written.command != "score":
        [pages] = rows(written("documents"))
        assert list(pages) == ["src_url", "trg_url", "src_doc", "trg_doc"]
        assert base64.b64decode(pages["trg_doc"]).decode().splitlines() == [it[1] for it in PAIRS]


def test_hugging_face_loads_the_data_set_offline(diglot, tmp_path):
    flags = ["--langs", "en,fr,no", "--split", "dev=3,test=4", "--format", "tsv,dataset"]
    diglot("mine", EXAMPLE, "-o", "out", *flags)
    diglot("score", "out/en-fr.tsv", "--langs", "en,fr", "--format", "dataset", "-o", "scored")
    program = """
import json
from datasets import load_dataset
from huggingface_hub import DatasetCard
sets = [load_dataset("out/dataset", "en-fr"), load_dataset("scored")]
texts = [{name: list(rows["trg_text"]) for name, rows in it.items()} for it in sets]
print(json.dumps([*texts, DatasetCard.load("out/dataset/README.md").data.language]))
"""
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "cache")}
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, env=offline)
    mined, scored, languages = json.loads(printed)
    for name, part in [("train", "train"), ("validation", "dev"), ("test", "test")]:
        assert mined[name] == [row["trg_text"] for row in rows(tmp_path / f"out/en-fr.{part}.tsv")]
    assert (len(mined["validation"]), len(mined["test"]), list(scored)) == (3, 4, ["train"])
    assert languages == ["en", "fr", "no"]
    assert str(EXAMPLE.parent) not in (tmp_path / "out/dataset/README.md").read_text()
