"""A user's file gives the right table, or an error that names the cause and the cure."""

import io
import re
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from lecture_lib import datasets
from lecture_lib.datasets import reader
from lecture_lib.datasets.bundled import FOLDER
from lecture_lib.datasets.reader import read_table
from lecture_lib.datasets.reading import grid, text, workbook
from lecture_lib.inputs import InputError, UnclearFile
from tests.support import ROOT

TABLES = ROOT / "tests" / "tables"
TEXT = (TABLES / "clean.csv").read_text(encoding="utf-8")
CLEAN = pd.read_csv(TABLES / "clean.csv")
BODY = TEXT.partition("\n")[2]


def read(content, name="table.csv", **options):
    file = io.BytesIO(content.encode() if isinstance(content, str) else content)
    file.name = name
    return read_table(file, **options)


def xlsx(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "name",
    [
        "clean.csv",
        "aligned.txt",
        "excel_semicolon.csv",
        "excel_unicode.txt",
        "fruit.arff",
        "fruit.xlsx",
        "title_and_padding.csv",
    ],
)
def test_a_saved_table_equals_the_clean_one(name):
    assert_frame_equal(read_table(TABLES / name), CLEAN)


@pytest.mark.parametrize(
    ("name", "columns", "second_class"),
    [
        ("no_header.data", ["x1", "x2", "x3", "x4"], "pear"),
        ("french.csv", ["couleur", "longueur", "poids", "espèce"], "pêche"),
        ("korean.csv", ["색깔", "길이", "무게", "종류"], "배"),
        ("chinese.csv", ["顏色", "長度", "重量", "種類"], "梨子"),
    ],
)
def test_the_same_table_in_other_words(name, columns, second_class):
    table = read_table(str(TABLES / name))
    assert table.columns.tolist() == columns and table.iloc[1, 3] == second_class
    np.testing.assert_array_equal(table.iloc[:, 1:3], CLEAN.iloc[:, 1:3])
    for j in (0, 3):
        np.testing.assert_array_equal(*(t.iloc[:, j].factorize()[0] for t in (table, CLEAN)))


@pytest.mark.parametrize("name", datasets.names())
def test_bundled_tables_read_as_they_load(name):
    expected = pd.concat(datasets.load(name), axis=1)
    assert_frame_equal(read_table(FOLDER / f"{name}.csv"), expected, check_exact=True)


SAME = {
    "bars": TEXT.replace(",", "|"),
    "tabs and decimal commas": TEXT.replace(",", "\t").replace(".", ","),
    "old Mac lines": TEXT.replace("\n", "\r"),
    "tab padding": TEXT.replace(",", ",\t"),
    "trailing separators": TEXT.replace("\n", ",\n"),
    "empty first column": "," + TEXT.replace("\n", "\n,"),
    "blank lines": "\n\n" + TEXT.replace("\n", "\n \n\n"),
    "padded title": "Orchard,,,\n,,,\n" + TEXT,
    "title with a comma": "Orchard, 2024\n" + TEXT,
    "comments": "# weighed, measured, sorted\n# by Ann\n" + TEXT,
    "Excel's hint": "sep=;\n" + TEXT.replace(",", ";"),
    "quotes and padding": TEXT.replace("red", ' "red" '),
    "other gaps": TEXT.replace(",,", ",N/A,").replace("\n,", "\n?,"),
    "two files joined": "\ufeff" + TEXT.replace("yellow", "\ufeff" + TEXT[:26] + "yellow"),
}


@pytest.mark.parametrize("content", SAME.values(), ids=SAME)
def test_other_ways_to_save_it(content):
    assert_frame_equal(read(content), CLEAN)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["none", "None", "soft"], None),
        (["true", "false", "true"], None),
        (["007", "7", "12"], None),
        (["12345678901234567891", "12345678901234567892"], None),
        (["2", "3", "4", "5more"] * 3, None),
        (["1st", "2nd", "3rd"], None),
        (["01/02/2024", "31.01.2024"], None),
        ([f"{prefix}{i}" for i in range(20) for prefix in ("PC ", "1", "2")], None),
        (["1,234.5", "−2", "+3e2", ".5"], [1234.5, -2, 300, 0.5]),
        (["1.234,5", "2 000", "0,125"], [1234.5, 2000, 0.125]),
        (["1,234,567", "1,000"], [1234567, 1000]),
        (["12%", "7.5 %"], [12, 7.5]),
        (["$5.00", "-$1,200.50"], [5, -1200.5]),
        (["５．１", "2"], [5.1, 2]),
    ],
)
def test_what_a_column_becomes(cells, expected):
    content = "a;b\n" + "".join(f"{cell};{i}\n" for i, cell in enumerate(cells))
    assert read(content)["a"].tolist() == (expected or cells)


UNCLEAR = {
    "stray word": (
        TEXT.replace("98.25", "heavy"),
        r"'weight' holds 'heavy' in line 4 \(row 3.*missing=",
        {"missing": "heavy"},
        ("weight", 2, np.nan),
    ),
    "stray word, kept": (
        TEXT.replace("98.25", "None"),
        "text=",
        {"text": ["weight"]},
        ("weight", 2, "None"),
    ),
    "comma of either kind": ('a,b\n"1,234",x\n7,y\n', "decimal=", {"decimal": "."}, ("a", 0, 1234)),
    "point of either kind": ("a;b\n1.234;x\n7;y\n", "decimal=", {"decimal": ","}, ("a", 0, 1234)),
    "lists, not decimals": ('a,b\n1.5,"1,2"\n2.5,3\n', "text=", {"text": "b"}, ("b", 0, "1,2")),
    "years for names": (
        "land,2019,2020\nA,1,2\nB,3,4\n",
        "header=",
        {"header": True},
        ("2019", 0, 1),
    ),
    "numbered columns": ("0,1,2\n5,3,1\n4,4,0\n", "header=", {"header": True}, ("0", 0, 5)),
    "a word in the first row": (
        BODY.replace("5.1", "five"),
        "header=",
        {"header": False, "missing": ["five"]},
        ("x3", 0, 120.5),
    ),
    "title, no header": ("Orchard\n" + BODY, "skip_rows=1", {"skip_rows": 1}, ("x2", 0, 5.1)),
    "total": (
        TEXT + "Total,35.5,661,\n",
        "Line 8.*skip_footer=1",
        {"skip_footer": 1},
        ("length", -1, 6.8),
    ),
    "note": (
        TEXT + "\nBy Ann,,,\n",
        "Line 9.*skip_footer=1",
        {"skip_footer": 1},
        ("length", -1, 6.8),
    ),
    "accents": (
        "id,name\na1,Tom\na2,Hélène\n".encode("cp1252"),
        "line 3.*'Hélène' in Windows-1252.*save as CSV UTF-8.*encoding=",
        {"encoding": "Windows-1252"},
        ("name", 1, "Hélène"),
    ),
    "a long note": (
        TEXT + "a,b,c,d,e\n" * 2,
        "Line 8 has 5",
        {"skip_footer": 2},
        ("length", -1, 6.8),
    ),
    "two separators": ("a;b,c\nd;e,f\n", "separator=", {"separator": ";"}, ("a", 0, "d")),
    "two sheets": (
        xlsx(one=[["a", "b"], [1, 2]], two=[["a", "b"], [3, 4]]),
        "sheet=",
        {"sheet": "two"},
        ("a", 0, 3),
    ),
}


@pytest.mark.parametrize(("content", "message", "options", "cell"), UNCLEAR.values(), ids=UNCLEAR)
def test_an_unclear_file_names_the_option_that_settles_it(content, message, options, cell):
    with pytest.raises(UnclearFile, match=message) as question:
        read(content)
    option, answer = next(iter(options.items()))
    assert np.ravel(answer)[0] in question.value.options[option]
    column, row, value = cell
    np.testing.assert_equal(read(content, **options)[column].iloc[row], value)


def numbered(form):
    return "a,b\n" + "".join(f"{form.format(i)},x\n" for i in range(30))


BROKEN = {
    "short row": (TEXT.replace("4.8,", ""), "Line 4 has 3"),
    "long row": (TEXT.replace("4.8", "4,8"), "Line 4 has 5"),
    "short header": (TEXT.replace("colour,", ""), "Line 1 has 3"),
    "blank in aligned text": ("a  b  c\n1  2  3\n4     6\n7  8  9\n", "Line 3 has 2"),
    "open quote": (TEXT.replace("yellow", '"yellow'), "Line 5 has a quote"),
    "two open quotes": (TEXT.replace("red", '"red'), "Line 2 has a quote"),
    "mixed decimal marks": (TEXT.replace("4.8", '"4,8"'), "'4,8' in line 4"),
    "mixed signs": ("a,b\n5%,x\n0.05,y\n", "'0.05' in line 3"),
    "units": (numbered("{} kg"), "unit"),
    "accountants' negatives": (numbered("({}.5)"), "nearly a number"),
    "same name twice": (TEXT.replace("weight", "length"), "Two columns are called 'length'"),
    "empty": ("", "no rows"),
    "only commas": (",,\n,,\n", "no rows"),
    "only a header": ("a,b\n", "no rows"),
    "JSON": ('[{"a": 1, "b": 2}]', "JSON"),
    "picture": (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a text file"),
    "damaged workbook": (xlsx(one=[[1, 2]])[:200], "not an xlsx"),
}


@pytest.mark.parametrize(("content", "message"), BROKEN.values(), ids=BROKEN)
def test_a_broken_file_is_refused_with_its_cause(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize(
    "options",
    [{"encoding": "klingon"}, {"encoding": "ascii"}, {"separator": "tab"}, {"text": "knd"},
     {"decimal": ";"}, {"skip_rows": -1}, {"header": "yes"}],
)  # fmt: skip
def test_a_bad_option_is_named(options):
    with pytest.raises(InputError, match=next(iter(options))):
        read_table(TABLES / "korean.csv", **options)


def test_a_bad_source_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="binary"):
        read_table(io.StringIO(TEXT))


def test_encoding_is_found_from_the_whole_file_and_can_be_overruled():
    late = ("a,b\n" + "1,plain\n" * 40_000 + "2,pêche\n").encode()
    assert read(late)["b"].iloc[-1] == "pêche"
    assert read_table(TABLES / "french.csv", encoding="cp1251").columns[-1] == "espиce"


WORDS = {
    "cp1252": "Hélène Renée José Müller Zoë Søren Núñez João pêche Größe Åsa £5 °C l’eau",
    "cp1250": "Dvořák Černý Kovač Łukasz Wałęsa Jiří Erdős Győr",
    "cp1254": "Yılmaz Şahin Doğan Çelik İpek",
    "cp1257": "Bērziņš Kalniņš Žukauskas Eglė",
    "cp1251": "Иван яблоко груша цвет Ольга",
    "cp949": "색깔 길이 무게 사과 김민수",
    "gbk": "颜色 长度 重量 苹果 王小明",
    "cp932": "色 長さ りんご 田中 さくら",
}


@pytest.mark.parametrize(("encoding", "words"), WORDS.items(), ids=WORDS)
def test_letters_are_intact_or_the_file_is_refused(encoding, words):
    rng = np.random.default_rng(0)
    for n in [1] * 12 + [2, 3, 5, 10, 50] * 3:
        names = ["Tom Reed", *rng.choice(words.split(), n)]
        content = "id,name\n" + "".join(f"a{i},{name}\n" for i, name in enumerate(names))
        for unicode in ("utf-8", "utf-16"):
            assert text.decode(content.encode(unicode)) == content
        try:
            assert text.decode(content.encode(encoding)) == content
        except UnclearFile as question:
            assert "save as CSV UTF-8" in str(question)


def test_a_gap_mark_can_be_kept():
    assert read("land,n\nNA,1\nZA,2\n", keep="NA")["land"].tolist() == ["NA", "ZA"]


def test_a_table_of_words_with_and_without_a_header():
    content = (FOLDER / "weather.csv").read_text(encoding="utf-8")
    assert read("Fourteen days\n" + content).shape == (14, 5)
    assert read(content.partition("\n")[2]).shape == (14, 5)


def test_aligned_values_may_hold_single_spaces():
    table = read("home town   age\nNew York    31\nRome        45\n")
    assert table.to_dict("list") == {"home town": ["New York", "Rome"], "age": [31, 45]}


def test_a_workbook_keeps_its_numbers_and_passes_over_a_sheet_of_notes():
    content = xlsx(notes=[["Read me"]], data=[["Title"], [], ["a", "b"], [1.234, "None"], [2, "x"]])
    for decimal in (None, ","):
        assert read(content, decimal=decimal).to_dict("list") == {
            "a": [1.234, 2],
            "b": ["None", "x"],
        }


ROWS = [["site", "a", "b", "kind"], ["n", 1, 2.5, "x"], ["n", 3, 4.5, "y"], ["s", 5, 6.5, "x"]]


def edited(cells, merged=(), rows=ROWS, swap=(b"", b"")):
    """A workbook with some cells changed or merged, and then one swap made in its XML."""
    book, saved, result = (
        openpyxl.load_workbook(io.BytesIO(xlsx(t=rows))),
        *(io.BytesIO() for _ in "12"),
    )
    for address, value in cells.items():
        book["t"][address] = value
    for block in merged:
        book["t"].merge_cells(block)
    book.save(saved)
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(result, "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(*swap, old.read(name)))
    return result.getvalue()


@pytest.mark.parametrize(("address", "column"), [("B3", "a"), ("D3", "kind")])
def test_an_error_cell_is_a_gap_only_when_asked(address, column):
    content = edited({address: "#DIV/0!"})
    with pytest.raises(InputError, match=f"{address} holds the error #DIV/0!.*missing="):
        read(content)
    for table in (read(content, missing="#DIV/0!"), read(edited({address: "#N/A"}))):
        assert table[column].isna().tolist() == [False, True, False]


def test_a_formula_is_read_only_if_it_was_calculated():
    def stored(value):
        return edited({"B3": "=1+6"}, swap=(rb"<v ?/>|<v></v>", b"<v>%s</v>" % value))

    assert read(stored(b"7"))["a"].tolist() == [1, 7, 5]
    for content in (stored(b""), stored(b"0")):  # what scripts leave in place of a result
        with pytest.raises(InputError, match="B3 holds a formula that was never calculated"):
            read(content)
    with pytest.raises(InputError, match="skip_footer=1"):
        read(total := edited({"B5": "=SUM(B2:B4)"}))
    assert_frame_equal(read(total, skip_footer=1), read(edited({})))


def test_a_strict_workbook_is_told_how_to_save_it():
    ordinary = rb"http://schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006/"
    with pytest.raises(InputError, match=r"Strict Open XML.*Save it again"):
        read(edited({}, swap=(ordinary, rb"http://purl.oclc.org/ooxml/\1/")))


def test_merged_cells():
    clean, below = read(edited({})), [[None], *ROWS]
    assert_frame_equal(read(edited({}, ["A2:A3"])), clean)
    assert_frame_equal(read(edited({"A1": "Title"}, ["A1:D1"], below)), clean)
    tall = edited({}, [f"{column}4:{column}5" for column in "ABCD"])  # one record, two rows high
    assert_frame_equal(read(tall), clean)
    with pytest.raises(InputError, match=r"B3:C3 .* merged across"):
        read(edited({}, ["B3:C3"]))
    storeys = edited({"A1": "site", "B1": "size", "D1": "kind"}, ["A1:A2", "B1:C1", "D1:D2"], below)
    with pytest.raises(InputError, match=r"B1:C1 .* skip_rows=1"):
        read(storeys)
    assert_frame_equal(read(storeys, skip_rows=1), clean)


def test_size_limits(monkeypatch):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", " " * 2000)
    monkeypatch.setattr(workbook, "MAX_UNPACKED", 1999)
    with pytest.raises(InputError, match="Unpacked"):
        read(packed.getvalue())
    monkeypatch.setattr(grid, "MAX_CELLS", 20)
    with pytest.raises(InputError, match="20 cells"):
        read(TEXT)
    monkeypatch.setattr(reader, "MAX_BYTES", len(TEXT) - 1)
    with pytest.raises(InputError, match="over the limit"):
        read(TEXT)


@pytest.mark.parametrize("seed", range(40))
def test_random_tables_survive_being_saved(seed):
    rng = np.random.default_rng(seed)
    n, words = rng.integers(8, 40), ["none", "a, b", 'say "x"', "x;y", "two\nlines", "été", "$<b>"]
    table = pd.DataFrame(
        {
            "word": rng.choice(words, n),
            "the size": np.where(rng.random(n) < 0.2, np.nan, rng.normal(0, 1e3, n).round(2)),
            "count": rng.integers(-5, 5000, n),
        }
    )[rng.permutation(["word", "the size", "count"])]
    content = table.to_csv(
        index=False,
        sep=str(rng.choice(list(",;\t|"))),
        decimal=str(rng.choice(list(".,"))),
        na_rep=str(rng.choice(["", "?", "NA"])),
    )
    title = rng.choice(["", "Survey\n", "Survey of 2024\n\n"])
    assert_frame_equal(read(title + content + "\n" * rng.integers(50)), table)


def test_random_damage_never_crashes():
    rng, refused = np.random.default_rng(0), 0
    for _ in range(300):
        letters = list(TEXT)
        for place in rng.integers(len(letters), size=rng.integers(1, 30)):
            letters[place] = rng.choice([*',;\t\n" .1x', "\n\n\n", ""])
        try:
            assert len(read("".join(letters), encoding="utf-8"))
        except InputError:
            refused += 1
    assert 100 < refused < 300
