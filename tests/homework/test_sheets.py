"""Class lists as the sites write them, and finding the same student in two of them."""

import pytest

from lecture_lib.homework.roster import Directory, roster_of
from lecture_lib.homework.sheets import read_sheet
from lecture_lib.inputs import InputError
from tests.homework import sites

EMAILS = [email.lower() for *_, email in sites.PEOPLE]
NAMES = [f"{first} {last}" for first, last, *_ in sites.PEOPLE]


@pytest.fixture
def read(tmp_path):
    def read(text, *id_column):
        (tmp_path / "list.csv").write_bytes(text.encode())
        return roster_of(read_sheet(tmp_path / "list.csv", *id_column))

    return read


def test_canvas_gives_logins_and_no_test_student(read):
    roster = read(sites.CANVAS)
    assert list(roster) == ["alovelace", "hpoincare", "enoether", "eve"]
    ada = {"name": "Lovelace, Ada", "canvas_id": "501", "login": "alovelace", "number": "0071"}
    assert roster["alovelace"] == ada
    translated = sites.CANVAS.replace("Student, Test", "Testperson").replace("9c1e5d", "9c1e" * 10)
    assert read(translated) == roster
    assert list(read(sites.CANVAS, "ID")) == ["501", "502", "503", "504"]


def test_canvas_with_split_names_and_without_sis_ids(read):
    text = "LastName;FirstName;ID;SIS Login ID;Section\n    Points Possible;;;;\nRoy;Zoë;7;zr;A"
    assert read(text) == {"zr": {"name": "Zoë Roy", "canvas_id": "7", "login": "zr"}}


@pytest.mark.parametrize(
    "text",
    [
        *(sites.worksheet(language) for language in sites.WORDS),
        sites.worksheet("de", first=900, separator=";"),
        sites.worksheet().replace(",-,-,\r\n", ',-,-,"' + "a;" * 30 + '\nb"\r\n', 1),
        sites.worksheet().replace("(", "").replace(")", ""),
        sites.moodle_gradebook(),
        sites.moodle_gradebook("Prénom|Nom|Numéro d'identification|Institution|Courriel|Devoir"),
    ],
    ids=range(8),
)
def test_moodle_gives_the_same_students_in_any_list_and_language(read, text):
    assert {s: row["name"] for s, row in read(text).items()} == dict(zip(EMAILS, NAMES))


@pytest.mark.parametrize(
    "text, cause",
    [
        (sites.worksheet(blind=True), "email addresses, as under blind marking"),
        (sites.worksheet("de", blind=True), "gradebook export"),
        (sites.worksheet().replace("Status", "Group"), "Group submissions"),
        (sites.moodle_gradebook().replace("Henri@example.org", ""), "Line 3 .* has no email"),
        ("Matrikel,Name\n1,Ada", "--id-column. Its columns are: Matrikel, Name"),
        ("ada@example.org\nbob@example.org", "names its columns"),
        (sites.worksheet().replace("10.00", "", 1), "same maximum grade"),
        (sites.worksheet() + "Mean,,,,7.5", "rows added"),
        (sites.worksheet("ja") + "Mean,,,,7.5", "rows added"),
        ("PK\3\4", "as CSV"),
    ],
    ids=range(10),
)
def test_a_list_that_will_not_do_says_what_it_needs(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@pytest.mark.parametrize("language", ["en", "de", "ja"])
@pytest.mark.parametrize(
    "columns",
    [
        [1, 0, 2, 3, 4, 5, 6, 7, 8, 9],
        [1, 2, 3, 4, 5, 6, 7, 8, 9],
        [0, 1, 2, 3, 5, 6, 7, 8, 9],
        [0, 1, 2, 3, 5, 4, 6, 7, 8, 9],
        [0, 4, 1, 2, 3, 5, 6, 7, 8, 9],
        [9, 8, 7, 6, 5, 4, 3, 2, 1, 0],
    ],
    ids=lambda columns: "".join(map(str, columns)),
)
def test_a_rearranged_worksheet_is_no_plain_list(read, language, columns):
    with pytest.raises(InputError, match="columns moved"):
        read(sites.rearranged(sites.worksheet(language), columns))


@pytest.mark.parametrize("language", ["en", "de"])
def test_an_empty_column_is_not_taken_for_the_grade(read, language):
    with pytest.raises(InputError, match="columns moved"):
        read(sites.rearranged(sites.worksheet(language), [0, 1, 2, 3, 4, 9, 5, 6, 7, 8]))


@pytest.mark.parametrize(
    "text",
    [
        "id,Year,Quiz (a),Quiz (b),Seat\nstu1,2,,,Seat 1\nstu2,2,,,Seat 1",
        "id,Year,Quiz (10),moodle_id\nstu1,2,,Participant 7\nstu2,2,,Participant 8",
    ],
)
def test_a_list_of_ones_own_is_no_worksheet(read, text):
    assert list(read(text)) == ["stu1", "stu2"]


def test_a_list_with_some_of_canvass_headings_loses_nobody(read):
    assert read("Student,ID,Section\nAda,007,A") == {"007": {}}
    with pytest.raises(InputError, match=r"Line 2 .* has no id"):
        read("Student,ID,Section\nBob,,A\nAda,007,A")


def test_any_column_can_be_the_id(read):
    assert read("Matrikel,Name\n007,Ada", "matrikel") == {"007": {"name": "Ada"}}


@pytest.mark.parametrize(
    "people, students",
    [
        ([{"number": "71", "name": "Lovelace, Ada"}], ["71"]),
        ([{"canvas_id": "71", "name": "Lovelace, Ada"}], ["71"]),
        ([{"canvas_id": "71", "name": "Eve Jones"}], [""]),
        ([{"name": "Lovelace, Ada", "email": "a@x.org"}], ["71"]),
        ([{"name": "Ada Lovelace"}, {"name": "Ada Lovelace"}], ["", ""]),
        ([{"name": "Kim Lee"}], [""]),
        ([{"name": "Kim Park", "email": "k2@x.org"}], ["k2"]),
        ([{"name": "Bo Ek", "email": "new@x.org", "moodle_id": "5"}], ["bo"]),
        ([{"name": "Bo Ek", "email": "new@x.org", "moodle_id": "6"}], [""]),
    ],
)
def test_a_student_is_found_again_or_not_at_all(people, students):
    roster = {
        "71": {"name": "Ada Lovelace"},
        "k1": {"name": "Kim Lee", "email": "k1@x.org"},
        "k2": {"name": "Kim Lee", "email": "k2@x.org"},
        "bo": {"name": "Bo Ek", "email": "bo@x.org", "moodle_id": "5"},
    }
    assert Directory(roster).link(people) == students
