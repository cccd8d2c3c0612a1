import base64
import json
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from browse.inspection.source_maps import numbers_in, originals

LETTERS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"


def vlq(*numbers):
    text = ""
    for number in numbers:
        rest = abs(number) << 1 | (number < 0)
        while True:
            rest, digit = divmod(rest, 32)
            text += LETTERS[digit + 32 * bool(rest)]
            if not rest:
                break
    return text


BUILT = "function l(f){f()}\nfunction total(c){return c.sum}\nl(()=>total())"
MAP = {
    "version": 3,
    "sources": ["../node_modules/lib/index.js", "../src/cart.ts"],
    "sourcesContent": [None, "\r\n" * 6 + "  return cart.sum; // apiKey = 'hush'\r\nrun(total)"],
    "mappings": ";".join([vlq(0, 0, 0, 0), vlq(0, 1, 6, 2), vlq(0, 0, 1, -2)]),
}
INLINE = "data:application/json;base64," + base64.b64encode(json.dumps(MAP).encode()).decode()


@pytest.mark.parametrize("where", [INLINE, "app.js.map", "header"])
def test_an_error_has_its_frames_in_the_developers_files(browser, site, where):
    site.route("/assets/app.js.map", ")]}'\n" + json.dumps(MAP))
    if where == "header":
        site.route("/assets/app.js", BUILT, SourceMap="app.js.map")
    else:
        site.route("/assets/app.js", f"{BUILT}\n//# sourceMappingURL={where}")
    browser("tabs", "open", site.page("<script src=/assets/app.js></script>"))
    assert browser("console").splitlines()[:-1] == [
        "error \"TypeError: Cannot read properties of undefined (reading 'sum')\" {src/cart.ts:7}",
        " code \"return cart.sum; // apiKey = '•••'\"",
        ' at "total src/cart.ts:7:3"',
        ' at "src/cart.ts:8:1"',
    ]
    browser.open("Mended")
    assert "earlier page}" in browser("console")


def test_without_a_usable_map_the_built_file_is_named(browser, site):
    site.route("/far.map", json.dumps(MAP))
    site.route("/bad.map", "<!doctype html>")
    for name, where in (("a", site.url("/far.map", "localhost")), ("b", "bad.map")):
        site.route(f"/{name}.js", f"{BUILT}\n//# sourceMappingURL={where}")
    page = "<script src=/a.js></script><script src=/b.js></script><script>console.error('%cNo %s', 'color:red', 'way')</script>"
    browser("tabs", "open", site.page(page))
    said = browser("console")
    assert "{a.js:2}" in said and "{b.js:2}" in said and 'error "No way"' in said
    assert "/far.map" not in [path for path, _ in site.requests]


def test_a_map_of_sections():
    index = {"sections": [{"offset": {"line": 4, "column": 9}, "map": MAP}]}
    found = originals(json.dumps(index).encode(), [(0, 0), (5, 3)])
    assert {place: each[:3] for place, each in found.items()} == {(5, 3): ("../src/cart.ts", 6, 2)}


@given(st.lists(st.integers(-(2**31), 2**31), max_size=5))
def test_numbers_come_back(numbers):
    assert numbers_in(vlq(*numbers)) == numbers


@given(
    st.text(LETTERS + ",;,;AAAACD!", max_size=30),
    st.sampled_from([*MAP]),
    st.sampled_from([None, 1, "a", [1], {}]),
)
def test_a_damaged_map_gives_no_place_outside_its_sources(mappings, key, junk):
    for damage in ({"mappings": mappings}, {key: junk}):
        for each in originals(json.dumps(MAP | damage).encode(), [(0, 5), (1, 5)]).values():
            assert each.line >= 0 and isinstance(each.source, str)
