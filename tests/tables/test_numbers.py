import pytest

from workup.tables.numbers import UnreadableNumber, parse_number, parse_percentage


@pytest.mark.parametrize(
    ("text", "value"),
    [("1.5", 1.5), (" 1,5 ", 1.5), ("0,125", 0.125), (",5", 0.5), ("−2", -2), ("1e3", 1000)],
)
def test_numbers_as_typed(text, value):
    assert parse_number(text) == value


@pytest.mark.parametrize("text", ["", "nan", "inf", "1e999", "1_000", "1.2.3", "1,250", "12 mg"])
def test_what_is_no_number_or_ambiguous_is_refused(text):
    with pytest.raises(UnreadableNumber):
        parse_number(text)


def test_a_percentage_gives_the_float_that_a_setup_file_would():
    assert parse_percentage("57,3 %") == 0.573
