import pytest

from spacy_scripts import ScriptsError
from spacy_scripts.report.groups import Groups


def groups(values):
    return Groups.by("my column", [{"My Column": value} for value in values])


def named(values):
    found = groups(values)
    return [found.names[n] if n >= 0 else None for n in found.of_story]


@pytest.mark.parametrize(
    ("values", "names"),
    [
        (
            ["no", "no", "no", "No ", "yes", "[]", "", None, "N/A"],
            [*["no"] * 4, "yes", *[None] * 4],
        ),
        ([1, "1.0", "2 stars", "10/10", 4.5], ["1", "1", "2", "10", "4.5"]),
        (["Café", "Cafe\u0301.", "Café", "Café", "Bar"], [*["Café"] * 4, "Bar"]),
        (["1.0E+00", "2", "#DIV/0!"], ["1", "2", None]),
        (["1", "1", "1", "2", "3+", "3+"], ["1", "1", "1", "2", "3+", "3+"]),
        (["−3.5", "(2)", "1-", "-$4", "5"], ["-3.5", "-2", "-1", "-4", "5"]),
        (["1 250,75", "2'000", "3,5"], ["1250.75", "2000", "3.5"]),
        (["4,5", "3"], ["4.5", "3"]),
        (["$1,200", "30"], ["1200", "30"]),
        (["2024-03-01T10:00:00Z", "1st April 2024", "May 2024"], ["2024-03", "2024-04", "2024-05"]),
        (["31.01.2024", "01.02.2024"], ["2024-01-31", "2024-02-01"]),
        (["1/31/2024 9:30 PM", "1/2/2024"], ["2024-01-31", "2024-01-02"]),
        ([True, True, True, False], ["True", "True", "True", "False"]),
    ],
)
def test_values_are_read_as_people_write_them(values, names):
    assert named(values) == names


@pytest.mark.parametrize(
    ("column", "names"),
    [("Date Flown", ["2024-01-15", "2024-02-03"]), ("postcode", ["45306", "45325"])],
)
def test_excels_numbers_for_dates_are_dates_in_a_column_named_for_them(column, names):
    assert Groups.by(column, [{column: 45325}, {column: 45306}]).names == names


def test_many_numbers_fall_into_ranges_and_many_days_into_periods():
    assert groups(range(1, 51)).names == ["1 to 10", "11 to 20", "21 to 30", "31 to 40", "41 to 50"]
    days = [f"{year}-{month:02}-15" for year in (2024, 2023) for month in range(1, 13)]
    assert groups(days).names[::7] == ["2023 Q1", "2024 Q4"]


def test_ratings_are_also_cut_in_two_and_tiny_groups_are_not_compared():
    values = [1] * 5 + [2] * 5 + [3] + [4] * 4 + [5] * 4
    contrasts = groups(values).contrasts(list(range(len(values))))
    assert [contrast.name for contrast in contrasts] == ["1 to 2", "3 to 5", "1", "2", "4", "5"]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (["01/02/2024", "03/04/2024"], "'01/02/2024' may have the day or the month first"),
        (["a"] * 5, "no groups to compare"),
        (list("abcde"), "no groups to compare"),
        ([None, ""], "no groups to compare"),
    ],
)
def test_a_column_that_makes_no_sure_groups_is_refused(values, message):
    with pytest.raises(ScriptsError, match=message):
        groups(values)


@pytest.mark.parametrize("values", [["1", "2"], ["2024-01-02", "2024-01-03"]])
def test_a_stray_value_is_named_and_not_compared(values):
    with pytest.warns(UserWarning, match="'soon' is not one"):
        assert named([*values, "soon"]) == [*values, None]


def test_an_unknown_column_lists_the_others():
    with pytest.raises(ScriptsError, match="Give --by one of: 'Stars'"):
        Groups.by("star", [{"Stars": 1}])
