import csv
import io
import json
import tomllib

import pytest
import yaml

import cavebrowse
from tests.support.payloads import WORDS, orders, shortened, stamp


@pytest.mark.parametrize(
    "oddity",
    [
        {"status": "chargeback"},
        {"status": None},
        {"amount": 91000},
        {"amount": -5},
        {"note": "call first"},
        {"items": [{"state": "failed"}]},
    ],
)
def test_the_odd_record_stays_whole_in_valid_json(oddity):
    rows = orders({117: oddity})
    document = json.loads(shortened(json.dumps({"next": "cur_9", "data": rows}), "json"))
    assert document["next"] == "cur_9"
    assert document["data"][:2] == [rows[0], rows[117]]
    assert document["data"][2].startswith(
        "… 198 more items: id=ord_{7001..7116|7118..7199}; status=paid;"
    )


def test_an_identifier_that_stands_twice_keeps_both_records():
    rows = orders({150: {"id": "ord_7030"}})
    kept = json.loads(shortened(json.dumps(rows)))
    assert rows[30] in kept and rows[150] in kept


def test_a_long_incident_keeps_its_start_and_its_peak():
    rows = orders({n: {"amount": 50000 + n * 37 % 101} for n in range(100, 140)})
    kept = json.loads(shortened(json.dumps(rows)))
    assert rows[100] in kept and max(rows, key=lambda row: row["amount"]) in kept


def test_numbers_stay_as_spelled_in_records_and_in_ranges():
    rows = ",".join(f'{{"id":{2**64 + n},"rate":1.10}}' for n in range(99))
    output = shortened(f'{{"total":1E-7,"rows":[{rows}]}}')
    assert '"total":1E-7' in output and '"rate":1.10' in output
    assert f"id={{{2**64 + 1}..{2**64 + 98}}}; rate=1.10" in output


def test_a_list_of_named_things_keeps_every_name_and_version():
    rows = [{"name": w, "version": f"1.{n}.0", "about": "x " * 90} for n, w in enumerate(WORDS)]
    output = shortened(json.dumps(rows))
    assert all(f"{row['name']} {row['version']}" in output for row in rows[1:])


def test_findings_keep_every_location():
    rows = [
        {
            "file": f"{n % 3}.py",
            "line": n,
            "message": f"undefined x{n}",
            "url": "https://a.org/" * 9,
        }
        for n in range(1, 400)
    ]
    output = shortened(json.dumps(rows))
    assert all(f"undefined x{n} at {n % 3}.py:{n}" in output for n in range(2, 400))


def test_a_map_of_records_folds_like_a_list():
    packages = {word: {"license": "MIT", "resolved": "x" * 90} for word in WORDS}
    packages[WORDS[30]]["license"] = "AGPL-3.0"
    assert json.loads(shortened(json.dumps(packages)))[WORDS[30]] == packages[WORDS[30]]


def test_an_outlier_among_plain_numbers_keeps_its_position():
    numbers = [9000 if n == 612 else 40 + n * 7 % 23 for n in range(1000)]
    kept = json.loads(shortened(json.dumps(numbers)))
    assert kept[:2] == [40, 9000] and "… shown are items 0,612" in kept


def test_json_after_a_warning_is_still_folded_as_records():
    rows = orders({117: {"status": "held"}})
    lines = shortened(f"warning: old flag\n{json.dumps(rows, indent=2)}\ndone\n").splitlines()
    assert (lines[0], json.loads(lines[1])[1], lines[2]) == ("warning: old flag", rows[117], "done")


def test_a_few_large_records_show_their_shared_fields_once():
    rows = [{"spec": {"n": n, **dict.fromkeys(WORDS, "default")}} for n in range(6)]
    first, note, *rest, _ = json.loads(shortened(json.dumps(rows)))
    assert first == rows[0] and note.startswith("… the next 5 items omit")
    assert rest == [{"spec": {"n": n}} for n in range(1, 6)]


def test_a_short_table_becomes_toon_and_loses_nothing():
    result = cavebrowse.compress(json.dumps(orders(count=12), indent=2))
    assert (result.method, result.lossless_to_model) == ("toon", True)
    assert all(f"{r['id']},paid,{r['amount']}" in result.compressed for r in orders(count=12))


def test_toon_is_not_used_where_it_would_respell_a_number():
    text = json.dumps(orders(count=12), indent=2).replace('"paid"', "1.50")
    assert shortened(text).count('"status":1.50') == 12


def test_ndjson_keeps_each_distinct_error_and_lines_that_are_not_json():
    failures = {n: {"status": "error", "msg": "cache down"} for n in range(5, 200, 7)}
    rows = orders(failures | {99: {"status": "error", "msg": "deadlock"}})
    output = shortened("\n".join([*map(json.dumps, rows), "Killed"]), "ndjson").splitlines()
    output.remove("Killed")
    values = list(map(json.loads, output))
    assert rows[5] in values and rows[99] in values and len(values) < 12


def test_a_rare_message_among_many_varied_ones_keeps_its_record():
    rows = [{"n": n, "msg": f"09:00:00 user {WORDS[n % 48]} logged in"} for n in range(400)]
    rows[222]["msg"] = "09:00:00 feature flags were reset"
    assert json.dumps(rows[222], separators=",:") in shortened("\n".join(map(json.dumps, rows)))


@pytest.mark.parametrize("separator", ",;\t|")
def test_a_table_keeps_its_title_header_and_odd_rows(separator):
    text = io.StringIO()
    writer = csv.DictWriter(text, ["id", "status", "amount"], delimiter=separator)
    writer.writeheader()
    writer.writerows(orders({50: {"amount": 70000}, 90: {"status": 'held,\n"why"'}}))
    output = shortened("March orders\n\n" + text.getvalue(), "tabular")
    assert output.startswith(f"March orders\nid{separator}status{separator}amount\n")
    assert f"ord_7050{separator}paid{separator}70000" in output and 'held,\n""why""' in output
    assert "… 197 more rows" in output


@pytest.mark.parametrize("dump", [lambda rows: yaml.dump({"items": rows}), yaml.dump_all])
def test_yaml_stays_valid_and_keeps_the_odd_entry(dump):
    rows = orders({77: {"status": "held"}})
    documents = list(yaml.safe_load_all(shortened(dump(rows), "config")))
    assert documents in ([{"items": [rows[0], rows[77]]}], [rows[0], rows[77]])


def test_toml_stays_valid_and_keeps_the_odd_entry():
    entry = '[[order]]\nid = "{id}"\namount = {amount}\n[order.meta]\nstatus = "{status}"\n\n'
    text = "".join(entry.format(**row) for row in orders({77: {"status": "held"}}))
    kept = tomllib.loads(shortened(text, "config"))["order"]
    assert [(row["id"], row["meta"]["status"]) for row in kept] == [
        ("ord_7000", "paid"),
        ("ord_7077", "held"),
    ]


def test_yaml_aliases_are_not_expanded():
    levels = "".join(f"k{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(30))
    text = "k0: &a0 [x]\n" + levels
    assert cavebrowse.compress(text).data == text.encode()


def day(n):
    return f"2025-{n % 12 + 1:02}-{n % 28 + 1:02}"


@pytest.mark.parametrize(
    ("usual", "odd"),
    [
        (lambda n: f"{n * 37 % 900},{n % 90 + 10}", "1.204.000,00"),
        (day, "2019-03-02"),
        (lambda n: ".".join(reversed(day(n).split("-"))), "03.04.1925"),
        (lambda n: f"00:0{n % 5}:{n * 7 % 60:02}", "07:41:09"),
        (lambda n: 10 + n * 371 % 9000, 0),
        (lambda n: 400 + n * 371 % 500, 90),
        (lambda n: n * 371 % 900, "412"),
        (lambda n: f"{WORDS[n % 48]} {WORDS[n % 47]}", ""),
        (lambda n: f"10.0.{n % 3}.{n}", "203.0.113.9"),
        (lambda n: f"{WORDS[n % 48]}_{WORDS[n % 47]}.png", "giftlist_payrate.exe"),
        (lambda n: f"AB-{1000 + n * 371 % 9000}", "AB-20"),
        (lambda n: round(20 + n * 171.37 % 300, 2), 120.005),
        (lambda n: [{"scheme": "bearer"}], []),
        (lambda n: 1000 + 10 * n + n % 7, 1003),  # a counter that starts again
        (lambda n: abs(100 - n) * 10 + n % 3, 900),  # a spike within the curve's range
        (lambda n: 50 + n * 7 % 31 if n % 2 else 5000 + n * 371 % 9000, 6000),  # for its zone
    ],
)
def test_a_value_that_is_odd_in_its_column_keeps_its_record(usual, odd):
    rows = [{"id": f"r{n}", "zone": "ab"[n % 2], "value": usual(n)} for n in range(200)]
    rows[117]["value"] = odd
    kept = [row for row in json.loads(shortened(json.dumps(rows))) if isinstance(row, dict)]
    assert rows[117] in kept and len(kept) <= 4


def test_a_record_that_lacks_a_field_stays():
    rows = orders()
    del rows[117]["status"]
    assert json.loads(shortened(json.dumps(rows)))[1] == rows[117]


def test_a_gap_in_regular_samples_keeps_the_rows_around_it():
    rows = [f"{stamp(60 * n)},{40 + n * 7 % 23}\n" for n in range(300) if n != 140]
    assert rows[139] + rows[140] in shortened("time,load\n" + "".join(rows), "tabular")


def test_findings_that_are_listed_by_file_fold_across_the_files():
    def findings(n):
        return [{"line": n * 3 + at, "message": text} for at, text in enumerate(("no-var", "eq"))]

    files = [{"path": w, "found": findings(n), "source": "x; " * 50} for n, w in enumerate(WORDS)]
    broken = {"path": "z.js", "found": [], "crash": "cannot parse"}
    output = shortened(json.dumps([*files, broken]))
    assert all(f" {word}:{n * 3 + 1}" in output for n, word in enumerate(WORDS))
    assert broken in json.loads(output) and "with no other field but path" in output


def test_padded_columns_with_several_words_to_a_cell_are_a_table():
    rows = [(f"job-{n}", WORDS[n % 3], ("done", "in progress")[n % 2]) for n in range(200)]
    rows[117] = ("job-117", "<none>", "done")
    text = "".join(f"{a:12}{b:16}{c}\n" for a, b, c in [("NAME", "OWNER", "STATE"), *rows])
    header, *rest = shortened(text).splitlines()
    kept = [line.split() for line in rest if not line.startswith("…")]
    assert header.startswith("NAME") and ["job-117", "<none>", "done"] in kept and len(kept) < 6
    assert f"{200 - len(kept)} more rows" in rest[len(kept)] and "in progress×" in rest[len(kept)]


def test_records_that_are_not_finite_are_told_from_the_others():
    rows = [{"run": n, "loss": n / 7 if n % 3 else float("nan"), "set": "train"} for n in range(90)]
    rows[50]["loss"] = float("-inf")
    output = shortened(json.dumps(rows), "json")
    assert '"loss":-Infinity' in output and "where loss=NaN: {3|6|9|" in output


def test_a_name_keeps_its_states_however_many_there_are():
    flags = ("admin", "mfa", "paid", "staff", "locked")
    rows = [
        {"login": w} | {f: bool(n >> at & 1) for at, f in enumerate(flags)}
        for n, w in enumerate(WORDS[:40])
    ]
    markers = json.loads(shortened(json.dumps(rows, indent=1)))
    assert "… unless a name says otherwise, staff=false, locked=false" in markers
    (line,) = (each for each in markers if f"{WORDS[21]} (locked=true)" in each)
    assert line.startswith("… their login where admin=true, mfa=false, paid=true: ")


def test_a_line_of_spaces_does_not_part_a_table():
    rows = [f"{row['id']},paid,{row['amount']}\n" for row in orders()]
    rows.insert(90, "   \n")
    assert "… 199 more rows" in shortened("id,status,amount\n" + "".join(rows), "tabular")


def test_a_list_of_versions_keeps_them_all():
    tags = [f"release-{n % 7}.{n * 5 % 31}.{n}" for n in range(150)]
    output = cavebrowse.compress(json.dumps(tags, indent=1)).compressed
    assert all(tag in output for tag in tags)
