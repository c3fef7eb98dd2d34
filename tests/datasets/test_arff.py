"""ARFF as Weka's specification describes it."""

import io

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from lecture_lib.datasets import read_table
from lecture_lib.inputs import InputError

HEADER = """% towns
@RELATION 'two towns'
@ATTRIBUTE 'head count' INTEGER % in thousands
@attribute "town"\tstring
@attribute kind{x, 'y z', 0}
@DATA
"""
TOWNS = pd.DataFrame({"head count": [7, 0], "town": ["Perth, WA", "Ayr"], "kind": ["y z", "x"]})
SAME = {
    "commas": "7,'Perth, WA','y z'\n0,Ayr,x",
    "tabs": "7\t'Perth, WA'\t'y z'\n0\t Ayr\tx",
    "both, and spaces": "7 \"Perth, WA\",\t'y z',\n\n  0,,Ayr x",
    "comments": "% it's here\n7,'Perth, WA','y z'%a, b\n0,Ayr,x%note",
    "leading zeros": "007,'Perth, WA','y z'\n00,'Ayr',\"x\"",
    "weights of one": "7,'Perth, WA','y z',{1}\n0,Ayr,x {1.0}",
    "sparse": "{0 7, 1 'Perth, WA', 2 'y z'}\n{1 Ayr}",
}


def read(content, **options):
    return read_table(io.BytesIO(content.encode()), **options)


@pytest.mark.parametrize("rows", SAME.values(), ids=SAME)
def test_ways_to_write_the_same_rows(rows):
    assert_frame_equal(read(HEADER + rows), TOWNS)


@pytest.mark.parametrize(
    "rows", ["7,'Perth, WA','y z',{5}\n0,Ayr,x", "{0 7,1 'Perth, WA',2 'y z'}, {5}\n{1 Ayr}"]
)
def test_weights_are_kept_beside_the_table_and_announced(rows):
    with pytest.warns(UserWarning, match="sample_weight"):
        table = read(HEADER + rows)
    assert_frame_equal(table, TOWNS)
    assert table.attrs["sample_weight"] == [5, 1]


def test_only_a_bare_question_mark_is_missing():
    table = read(HEADER + "?,'?',?\n1e3,NA,0\n-.5,'',x\n1.234,' it\\'s\\t5%\\n{} ',x\n{}")
    expected = {
        "head count": [np.nan, 1000, -0.5, 1.234, 0],
        "town": ["?", "NA", "", " it's\t5%\n{} ", np.nan],
        "kind": [np.nan, "0", "x", "x", "x"],
    }
    assert_frame_equal(table, pd.DataFrame(expected))


def test_a_date_stays_as_it_is_written():
    content = '@relation r\n@attribute at DATE "yyyy-MM-dd HH:mm"\n@data\n"2001-04-03 12:12"'
    assert read(content)["at"].tolist() == ["2001-04-03 12:12"]


def test_options_overrule_the_header():
    table = read(HEADER + "007,Ayr,none\n-1,Ayr,x", missing="none", text="head count")
    assert table["head count"].tolist() == ["007", "-1"]
    assert table["kind"].isna().tolist() == [True, False]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (HEADER + "1,Ayr,x\n2,New York,x", "Line 8 has 4"),
        (HEADER + "1,,x", "Line 7 has 2"),
        (HEADER + "1,'Ayr,x", "Line 7 has a quote"),
        (HEADER + "1,Ayr,x\n1,Ayr,X", "Line 8 .* 'X'"),
        (HEADER + "'1,5',Ayr,x", "Line 7 .* '1,5'"),
        (HEADER + "1,Ayr,x,{heavy}", "weight"),
        (HEADER + "{3 x}", "sparse"),
        (HEADER + "{0 1, 0 2}", "sparse"),
        (HEADER + "{0}", "sparse"),
        (HEADER, "no rows"),
        (HEADER.replace("string", "relational"), "Line 4 .* 'relational'"),
        (HEADER.replace("'head count'", "head count"), "Quote a name"),
        (HEADER.replace("kind", "town") + "1,a,x", "Two columns"),
        (HEADER.replace("@DATA", ""), "@data"),
    ],
)
def test_a_file_that_breaks_the_rules_is_refused(content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


@pytest.mark.filterwarnings("ignore:This file gives its rows weights")
def test_random_damage_never_crashes():
    rng, refused = np.random.default_rng(0), 0
    for _ in range(300):
        letters = list(HEADER + rng.choice(list(SAME.values())))
        for place in rng.integers(len(letters), size=2):
            letters[place] = rng.choice([*",\t\n{}%'\"\\?1", "", "{2}"])
        try:
            assert len(read("".join(letters)))
        except InputError:
            refused += 1
    assert 100 < refused < 300
