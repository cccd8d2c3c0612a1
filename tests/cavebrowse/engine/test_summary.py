import pytest

from cavebrowse.engine.folding.summary import describe, members


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ("3;4;5;6;7", "{3..7}"),
        ("4;6;10;14;34", "{min 4, max 34}"),
        ("n08;n09;n10;n11;n12", "n{08..12}"),
        ("v1.0.6;v1.10.5;v2.14.2", "v*"),
        ("1.9;1.10;1.12", "*"),
        ("v1.9;v1.11;v1.12", "v*"),
        ("802;1.093;1.400", "*"),
        ("1.093;1.400;12.050", "{min 1.093, max 12.050}"),
        ("802;1.093;1.400.000", "{min 802, max 1.400.000}"),
        ("802,00;1.093,10;1.400,50", "{min 802,00, max 1.400,50}"),
        ("802.00;1,093.10;1,400.50", "{min 802.00, max 1,400.50}"),
        ("802,00;1 093,10;1\u202f400,50", "{min 802,00, max 1\u202f400,50}"),
        ("CHF 802.00;CHF 1'093.10;CHF 1'400.50", "CHF {min 802.00, max 1'400.50}"),
        ("99,000.5;1,20,000;12,00,000", "{min 99,000.5, max 12,00,000}"),
        ("0.125;3;2.375", "{min 0.125, max 3}"),
        ("-3dB;-40dB;-9dB", "{min -40, max -3}dB"),
        ("28/01/2025;05/03/2025;13/12/2024", "{13/12/2024 to 05/03/2025}"),
        ("02/01/2025;01/03/2025;03/02/2025", "*"),
        ("2025-03-04T09:00:00+02:00;2025-03-04T08:00:00+00:00;2025-03-04T08:30:00+00:00", "*"),
        ("11:00:00 PM;12:30:00 PM;02:00:00 PM", "*"),
    ],
)
def test_numbers_and_times_are_read_as_written_or_given_no_range(values, expected):
    assert describe(values.split(";")) == expected


def test_members_are_all_given_and_a_range_has_none_missing():
    assert members(["n[4]", "n[6]", "n[10]"]) == "{n[4]|n[6]|n[10]}"
    assert members([f"n[{n}]" for n in (*range(9), 11, *range(20, 26))]) == "n[{0..8|11|20..25}]"
    assert members(["07", "8", "9", "10", "11"]) == "{07|8|9|10|11}"
