"""Rosters, file names and values, as people and programs really write them."""

import json
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from lecture_lib.homework.choosing import oldest_first
from lecture_lib.homework.downloads import open_download
from lecture_lib.homework.owners import Owners
from lecture_lib.homework.received import Received
from lecture_lib.homework.roster import roster_of
from lecture_lib.homework.sheets import read_sheet
from lecture_lib.homework.values import decode, encode
from lecture_lib.inputs import InputError
from lecture_lib.practice.answers import same_result

CLASS = {"007": {"name": "Müller, Zoë"}, "NA": {"name": "José García"}}


@pytest.mark.parametrize(
    "text, encoding",
    [
        ('id,name\n007,"Müller, Zoë"\nNA,José García\n', "utf-8"),
        ("ID;Name;\r\n007;Müller, Zoë;\r\n;;\r\nNA;José García;\r\n", "utf-8-sig"),
        ("sep=;\nid;name\n007;Müller, Zoë\nNA;José García", "utf-8"),
        ("Class of 2027\n\nname\tid\nMüller, Zoë\t007\nJosé García\tNA\n", "utf-16"),
        (' id , name , room\r 007\xa0, "Müller, Zoë", 1\r NA , José García , 2\r', "utf-8"),
    ],
)
def test_a_roster_reads_the_same_however_it_was_saved(tmp_path, text, encoding):
    (tmp_path / "roster.csv").write_bytes(text.encode(encoding))
    assert roster_of(read_sheet(tmp_path / "roster.csv")) == CLASS


@pytest.mark.parametrize(
    "text, cause",
    [
        ("student\n007", "one column headed `id`"),
        ("id\n", "lists no student"),
        ("id\nada\nbob\nAda", "Line 4 .* repeats the id Ada of line 2"),
        ("id\n../ada", "cannot name a folder"),
        ("id\na\\b", "cannot name a folder"),
        ("id\n=1+1", "cannot name a folder"),
        ("id\n1.23457E+11", "took it for a number"),
        ("id,name\n,Ada", "Line 2 .* has no id"),
        ("name,id\nLovelace, Ada,007", "does not fit the header"),
        ('id,name\n1,"Ada\n2,Bob\n', "does not fit the header"),
    ],
)
def test_a_faulty_roster_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "roster.csv").write_text(text)
    with pytest.raises(InputError, match=cause):
        roster_of(read_sheet(tmp_path / "roster.csv"))


IDS = {"007": {}, "12": {}, "ada": {}}
NAMES = {
    "12": {"name": "Lovelace, Ada King"},
    "13": {"name": "Zoë O'Neil"},
    "14": {"name": "Kim Lee"},
    "15": {"name": "Kim Lee"},
}
NUMBERS = {"12": {"name": "Ada", "canvas_id": "13", "moodle_id": "Participant 5"}, "13": {}}


MOODLE = {
    "12": {"name": "Ada Lovelace"},
    "77": {"name": "Bob Smith", "moodle_id": "Teilnehmer/in5"},
}
FILE = "_assignsubmission_file_/hw1.ipynb"


@pytest.mark.parametrize(
    "roster, path, inside, owner",
    [
        (IDS, "007/hw1 (1).ipynb", "", "007"),
        (IDS, "007/hw1.ipynb", "12", "007"),  # a classmate's notebook, in their own folder
        (IDS, "download/Ada/hw1/hw1.ipynb", "", "ada"),
        (IDS, "007/x_12_3_final.ipynb", "007", "007"),
        (IDS, "007/hw1_12_3_final.ipynb", "", "007"),
        (IDS, "12/007/hw1.ipynb", "007", ""),  # the download's own folder may be called 12
        (IDS, "007.ipynb", "", "007"),
        (IDS, "7/hw1.ipynb", "007", ""),
        (IDS, "12/hw1_007.ipynb", "007", ""),
        (NAMES, "Zoë O'Neil/12/hw1.ipynb", "13", ""),
        (NAMES, "Zoë O'Neil/12.ipynb", "13", ""),
        (IDS, "stranger/x/007.ipynb", "", ""),
        (IDS, "stranger/x/007.ipynb", "007", "007"),
        (IDS, "hw1_007.ipynb", "007", "007"),
        (IDS, "hw1_007.ipynb", "12", ""),
        (IDS, "hw1.ipynb", "007", ""),
        (IDS, "hw1_12_10_02.ipynb", "", ""),
        (IDS, "lovelaceada_12_8812_hw1_2_3_x.ipynb", "", "12"),
        (IDS, "lovelaceada_12_8812_hw1.ipynb", "007", ""),
        (IDS, "lovelace_ada_late_12_8812_hw1.ipynb", "", "12"),
        (IDS, "student2_LATE_12_8812_hw1.ipynb", "", "12"),
        (IDS, f"Ada Lovelace_12{FILE}", "12", ""),
        (NAMES, f"Ada King Lovelace_900{FILE}", "", "12"),
        (NAMES, "Ada King Lovelace_900_assignsubmission_file_hw1.ipynb", "", "12"),
        (NAMES, f"Ada King Lovelace_900{FILE}", "13", ""),
        (NAMES, "oneilzoe_901_1_hw1.ipynb", "", "13"),
        (NAMES, "oneilzoe_12_1_hw1.ipynb", "13", ""),
        (NAMES, "stranger_12_1_hw1.ipynb", "", ""),
        (NAMES, "leekim_15_1_hw1.ipynb", "", "15"),
        (NAMES, f"Kim Lee_15{FILE}", "15", ""),
        (NAMES, f"Zoë O'Neil_12{FILE}", "", "13"),
        (NUMBERS, "ada_13_1_hw1.ipynb", "", "12"),
        (NUMBERS, "ada_14_1_hw1.ipynb", "", ""),
        (NUMBERS, f"Participant_5{FILE}", "", "12"),
        (NUMBERS, f"Participant_5{FILE}", "13", ""),
        (MOODLE, f"Ada King Lovelace_77{FILE}", "", ""),
        (MOODLE, f"Ada King Lovelace_77{FILE}", "12", "12"),
        (MOODLE, f"Ada King Lovelace_5{FILE}", "77", ""),
        (MOODLE, f"Ada Lovelace_5{FILE}", "", "12"),
        (MOODLE, f"Ada_5{FILE}", "", ""),
        (MOODLE, f"Eve Jones_5{FILE}", "", ""),
        (MOODLE, f"Robert Smith_5{FILE}", "77", "77"),
        (MOODLE, f"Teilnehmer_5{FILE}", "", "77"),
    ],
)
def test_a_file_goes_to_its_owner_or_to_nobody(roster, path, inside, owner):
    match = Owners(roster, "hw1").match(path, inside, is_top=path.count("/") < 2)
    assert match.owner == owner and bool(match.why_not) != bool(owner)


@pytest.mark.parametrize(
    "files",
    [
        [("hw1.ipynb", 2, 0), ("hw1 (2).ipynb", 1, 0), ("hw1 (10).ipynb", 0, 0)],
        [("hw1 (1).ipynb", 0, 0), ("hw1.ipynb", 9000, 0)],
        [("hw1-1.ipynb", 9000, 99), ("hw1.ipynb", 0, 100)],
    ],
)
def test_the_oldest_file_comes_first(files):
    received = [Received(name, "", 1, saved, upload=upload) for name, saved, upload in files]
    assert oldest_first(received[::-1]) == received


def test_a_roster_whose_letters_are_in_doubt_is_refused(tmp_path):
    (tmp_path / "roster.csv").write_bytes("id,name\na1,Tom Reed\na2,Hélène Roy".encode("cp1252"))
    with pytest.raises(InputError, match="UTF-8"):
        roster_of(read_sheet(tmp_path / "roster.csv"))


def test_a_link_out_of_the_download_is_not_followed(tmp_path):
    (tmp_path / "key.ipynb").write_text("{}")
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "hw1.ipynb").symlink_to(tmp_path / "key.ipynb")
    with open_download(tmp_path / "in") as [file], pytest.raises(InputError, match="a link"):
        file.read()


def test_a_download_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("lecture_lib.homework.limits.FILES", 1)
    for name in "ab":
        (tmp_path / name).touch()
    with pytest.raises(InputError, match="more than 1 files"), open_download(tmp_path):
        pass


@pytest.mark.parametrize(
    "value",
    [
        [1, "1", 0.1 + 0.2, True, None, float("nan"), float("inf")],
        {("a", 1): {"array": [np.float32(0.5)]}, 2: np.int64(3)},
        {frozenset("ab"), frozenset()},
        np.arange(6).reshape(2, 3),
        np.array(["yes", "no"]),
        pd.Series([0.5, np.nan]),
        Fraction(1, 3),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_value_survives_json(value):
    assert same_result(decode(json.loads(json.dumps(encode(value)))), value)


def test_an_empty_array_keeps_its_shape():
    assert decode(encode(np.empty((0, 3)))).shape == (0, 3)
