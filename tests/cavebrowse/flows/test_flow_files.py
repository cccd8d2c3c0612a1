import random

import pytest

from cavebase.errors import CaveError
from cavebrowse.flows import data_file, format
from cavebrowse.flows.placeholders import filled, filled_url, template_of
from cavebrowse.flows.recorded import Flow, FlowStep

START = 'version = 1\nurl = "a.test"\n\n[[steps]]\ndo = "back"\n\n[[steps]]\n'
LETTERS = "ab {}\"'\\\n#=é[]TK-20"


@pytest.mark.parametrize(
    ("text", "line", "problem"),
    [
        ('version = 2\nurl = "a.test"\nnew = 1', 1, "upgrade"),
        (START + 'do = "click', 8, "string"),
        (START + 'on = "Save"\ndo = "clack"', 9, "no action"),
        (START + 'on = "7"\ndo = "click"', 9, "uid"),
        (START + 'on = "Qty"\ndo = "fill"\nwith = [1.50]', 10, "quotes"),
        (START + 'do = "back"\nshow = "x"', 9, "unknown field show"),
        (START + 'do = "tab"\nwith = "switch"', 8, "title"),
    ],
)
def test_a_malformed_flow_is_refused_with_its_line(text, line, problem):
    with pytest.raises(CaveError, match=f"line {line}: .*{problem}"):
        format.read(text.encode(), "f.toml")


def test_texts_survive_templates_and_the_file():
    chance = random.Random(1)
    for _ in range(300):
        text, value = ("".join(chance.choices(LETTERS, k=chance.randint(1, n))) for n in (30, 5))
        template = template_of(text, {"p": value})
        assert filled(template, {"p": value}) == text
        flow = Flow(
            1, "a.test", [], {"p": value}, [FlowStep(on='"A"', do="fill", values=[template])]
        )
        assert format.read(b"\xef\xbb\xbf" + format.written(flow), "f") == flow


def test_a_value_is_replaced_only_whole_and_stays_in_its_place():
    assert template_of("TK-204 and TK-20", {"t": "TK-20"}) == "TK-204 and {t}"
    assert (
        filled_url("{site}/find?q={q}", {"site": "http://a.test", "q": "a&b/c"})
        == "http://a.test/find?q=a%26b%2Fc"
    )
    locator = format.locator_of('button "Close" in "{t}"', [], {"t": '" in "x'})
    assert (locator.name, locator.within) == ("Close", '" in "x')


@pytest.mark.parametrize(
    "data",
    [
        'first_name,note\nZoë,"a, b"\n'.encode(),
        "First Name;NOTE\r\n\r\nZoë;a, b\r\n;\r\n".encode("utf-8-sig"),
        "People, 2026\n\nnote\tfirst name\tage\na, b\tZoë\n".encode("utf-16"),
        'first_name,note\nZoë\0,"a, b"\nFIRST NAME,Note'.encode(),
        "sep=;\nfirst-name; note\nZoë ; a, b".encode(),
    ],
)
def test_data_is_read_as_people_save_it(data):
    rows = data_file.read(data, "d.csv", ["first_name", "note"]).rows
    assert [row.values for row in rows] == [{"first_name": "Zoë", "note": "a, b"}]


@pytest.mark.parametrize(
    ("data", "problem"),
    [
        (b"name,town\nA,B", 'no column note .it has "name", "town"'),
        (b"name,note\nA,b,c", "3 cells in line 2"),
        (b"name,note,Note\nA,b,c", "two columns"),
        (b'name,note\nA,"b\nC,d', "well-formed"),
        (b"name,note\n", "0 rows"),
        (b"name,note,sum\nA,b,2\nTotal:,,2", "a total in line 3"),
        (b"name,note\n,(kg)\nA,2", "units in line 2"),
        (b"name,note,sum\nA,b,2\n,,2\nC,d,1", "no value for any parameter in line 3"),
        (b"PK\x03\x04", "workbook"),
    ],
)
def test_data_that_is_unclear_is_refused(data, problem):
    with pytest.raises(CaveError, match=problem):
        data_file.read(data, "d.csv", ["name", "note"])
