import random
import re

import pytest

import cavebrowse
from tests.support.payloads import WORDS, log, shortened, stamp


def shown(text):
    return cavebrowse.compress(text).compressed


@pytest.mark.parametrize(
    "message",
    [
        "ERROR disk full at store.py:88",
        "INFO leader changed to replica two",
        "[致命] 数据库连接被拒绝",
        "INFO kaatui odottamatta",
        "INFO job 1217 took 48211ms",
        "INFO job 1217 took -3ms",
        "INFO job 1217 took NaNms",
    ],
)
def test_one_unusual_line_survives_whole(message):
    output = shortened(log({217: message}), "log")
    assert f"{stamp(217)} {message}" in output.splitlines()
    assert len(output.splitlines()) <= 5


def test_a_marker_counts_its_lines_and_gives_their_ranges():
    assert shortened(log({0: "ERROR no config"})).splitlines()[1] == (
        "… 399 lines: 2025-03-04T{09:00:01Z to 09:06:39Z} INFO job {1001..1399} took {min 20, max 89}ms"
    )


def test_every_line_of_a_log_is_shown_or_counted():
    output = shortened(log({n: f"WARN retry {n} of upload" for n in range(5, 400, 9)}))
    counted = sum(map(int, re.findall(r"^… (\d+) (?:lines|more)", output, re.MULTILINE)))
    assert counted + sum(not line.startswith("…") for line in output.splitlines()) == 400


def test_errors_that_differ_only_in_location_all_stay():
    output = shortened(log({n: f"ERROR bad row at load.py:{n}" for n in range(10, 400, 13)}))
    assert all(f"load.py:{n}\n" in output for n in range(10, 400, 13))


def test_a_repeated_traceback_is_shown_once_and_a_new_one_too():
    trace = (
        'ERROR request failed\nTraceback (most recent call last):\n  File "{}", line 3, in f\n{}'
    )
    special = {n: trace.format("cart.py", "KeyError: 'sku'") for n in range(10, 300, 20)}
    output = shortened(log(special | {333: trace.format("tax.py", "KeyError: 'sku'")}))
    assert output.count('"cart.py", line 3') == output.count('"tax.py", line 3') == 1
    assert f"… 14 more of the same, the last at {stamp(290)}" in output


@pytest.mark.parametrize("routine", ["step {} done", "    step {} done"])
def test_routine_lines_below_an_error_are_not_part_of_it(routine):
    lines = [routine.format(n) for n in range(400)]
    lines[200] = f"{stamp(0)} ERROR disk full"
    assert len(shortened("\n".join(lines)).splitlines()) <= 5


def test_a_long_silence_keeps_the_lines_around_it():
    text = "".join(f"{stamp(n + 900 * (n > 99))} INFO tick {n}\n" for n in range(300))
    assert "INFO tick 99\n2025-03-04T09:16:40Z INFO tick 100\n" in shortened(text)


def test_a_smooth_tail_is_not_a_set_of_outliers():
    chance = random.Random(5)
    slow = {n: f"INFO job took {chance.expovariate(1 / 40):.0f}ms" for n in range(400)}
    assert len(shortened(log(slow)).splitlines()) <= 4


def test_a_rare_status_keeps_its_request():
    line = '10.0.0.{} - - [04/Mar/2025:09:00:00 +0000] "GET /items/{} HTTP/1.1" {} 512\n'
    text = "".join(line.format(n % 200, n, 502 if n == 77 else 200) for n in range(300))
    assert line.format(77, 77, 502) in shortened(text)


def test_a_diagnostic_is_said_once_with_every_location():
    report = "src/{0}.c:{1}:5: error: too few arguments\n {1} | put(x);\n    | ^~~\n"
    output = shortened("".join(report.format(word, n) for n, word in enumerate(WORDS, 1)))
    assert output.count("too few arguments") == output.count("put(x);") == 1
    assert all(f"src/{word}.c:{n}:5" in output for n, word in enumerate(WORDS, 1))


def test_diagnostics_with_one_message_keep_their_different_labels():
    report = (
        "error: mismatched types\n --> src/a.rs:{0}:2\n  |\n{0} | f(x)\n  |   ^ found `{1}`\n\n"
    )
    output = shortened("".join(report.format(n, "char" if n == 9 else "u32") for n in range(1, 30)))
    assert "src/a.rs:9:2\n  |   ^ found `char`" in output
    assert output.count("found `u32`") == 1


def test_findings_under_a_file_name_keep_that_name():
    entry = "/app/src/{}.js\n  3:1  error  Missing semicolon at the end  semi\n\n"
    output = shortened("".join(map(entry.format, WORDS)))
    assert all(f"/app/src/{word}.js:3:1" in output for word in WORDS)


def test_passing_tests_fold_and_failures_keep_their_details():
    def result(n, word):
        details = f"\n  expected: {n}\n  actual: {n + 1}" * (n % 4 == 0)
        return f"{'not ok' if details else 'ok'} {n} - {word} rejects an invalid order{details}\n"

    output = shortened("".join(result(*each) for each in enumerate(WORDS)) + "ok 49 - x # SKIP\n")
    assert all(result(n, WORDS[n]) in output for n in range(0, 48, 4))
    assert output.count("… 3 lines marked ok\n") == 11 and "# SKIP" in output


def test_a_count_of_no_errors_is_routine_and_a_count_of_some_is_not():
    lines = [f"suite {n} done in {n % 7}s, errors: {int(n == 40)}\n" for n in range(90)]
    output = shortened("".join(lines))
    assert lines[40] in output and lines[41] not in output


def test_library_frames_fold_around_our_own():
    frames = [f"    at run{n} (/app/node_modules/x/index.js:{n}:1)" for n in range(30)]
    frames[12] = "    at checkout (/app/src/cart.js:41:7)"
    output = shortened("\n".join(["TypeError: x is null", *frames]))
    assert frames[0] in output and frames[12] in output and "… 11 library frames" in output


def test_sentences_of_one_pattern_are_not_a_template():
    entry = "commit {:040x}\nAuthor: Dev <dev@example.org>\n\n    Add {} to the summary\n\n"
    hashes = [random.Random(word).getrandbits(160) for word in WORDS]
    output = shown("".join(map(entry.format, hashes, WORDS)))
    for number, word in zip(hashes, WORDS, strict=True):
        assert f"{number:040x}" in output and f"Add {word} to the summary" in output


def test_a_listing_keeps_every_name_even_beside_an_error():
    listing = "".join(f"-rw-r--r-- 1 dev staff 4096 Mar  4 2025 {word}.txt\n" for word in WORDS)
    output = shortened("ls: cannot open directory 'x': Permission denied\n" + listing)
    assert all(f"{word}.txt" in output for word in WORDS)


def test_a_progress_bar_keeps_its_last_frame_and_what_it_drew_over():
    frames = [f"\r\x1b[32mcopy {n}%|{'#' * (n // 5):20}|\x1b[0m" for n in range(101)]
    frames.insert(50, "\rskipped part 7")
    output = shortened("".join(frames), "terminal")
    assert [line.split("|")[0] for line in output.splitlines()[:-1]] == [
        "copy 49%",
        "skipped part 7",
        "copy 100%",
    ]


def test_a_very_long_line_keeps_its_ends_and_its_error():
    line = "start " + "x1 " * 9000 + "fatal: no space " + "x2 " * 9000 + "end"
    output = shortened(line)
    assert all(part in output for part in ("start", "fatal: no space", "end\n", "characters"))


def test_source_in_a_language_without_an_outline_is_left_alone():
    source = "".join(f'int {word}(void) {{\n    puts("x");\n    return 0;\n}}\n' for word in WORDS)
    assert cavebrowse.compress(source).data == source.encode()


def test_a_failing_test_is_not_taken_for_the_announcement_of_the_next():
    lines = [f"  ✔ sorts a long {word} list" for word in WORDS]
    lines.insert(20, f"  1) merges a long {WORDS[20]} list")
    assert lines[20] in shortened("\n".join(lines))


def test_announcements_and_headings_of_passing_tests_fold_with_them():
    def suite(word):
        names = [f"Test{word}/{case}" for case in ("empty", "full")]
        verdict = "FAIL" if word == WORDS[9] else "PASS"
        starts = [f"=== RUN   {name}" for name in names]
        return "\n".join([*starts, word, *(f"  --- {verdict}: {name} (0.00s)" for name in names)])

    output = shortened("\n".join(map(suite, WORDS)))
    assert suite(WORDS[9]) in output and WORDS[10] not in output


def test_a_rare_status_is_found_among_requests_of_many_clients():
    clients = [f"Agent/5.0 ({' '.join(WORDS[:n])})" for n in range(1, 30)]
    line = '10.0.0.7 [04/Mar/2025:09:00:00] "GET /a HTTP/1.1" {} "-" "{}"\n'
    lines = [line.format(502 if n == 77 else 200, clients[n % 29]) for n in range(290)]
    output = shortened("".join(lines))
    assert lines[77] in output and len(output.splitlines()) <= 4


def test_files_with_times_in_no_order_are_a_listing_and_keep_their_names():
    text = "".join(f"{stamp(n * 977 % 3000)} {900 + n} {w}.pdf\n" for n, w in enumerate(WORDS))
    output = shown(text)
    assert all(f"{900 + n} {word}.pdf" in output for n, word in enumerate(WORDS))


def test_a_line_far_from_its_like_stays_under_its_own_heading():
    def hosts(state):
        return [f"{state}: [{word}.example]" for word in WORDS]

    lines = ["TASK one", "changed: [lone.example]", *hosts("same"), "TASK two", *hosts("changed")]
    assert "TASK one\nchanged: [lone.example]\n" in shown("\n".join(lines))


def test_an_error_that_recurs_with_many_names_is_said_once_with_all_of_them():
    flood = {n * 8: f"WARN login failed for user {word} again" for n, word in enumerate(WORDS)}
    output = shortened(log(flood))
    assert output.count("login failed") == 3 and all(word in output for word in WORDS)


def test_a_failure_that_a_summary_repeats_is_shown_once():
    failure = "● the cart adds up\n" + "".join(
        f"  {w} is not in the {w} table\n" for w in WORDS[:5]
    )
    output = shortened(f"{failure}Summary\n{failure}1 failed\n")
    assert f"{failure}Summary\n● the cart adds up\n… 5 lines as under the same line above" in output


def test_notes_on_system_headers_fold_and_our_own_stay():
    note = "{}:{}:7: note: candidate {} does not fit\n  {} | f(x)\n     | ^\n"
    notes = [note.format("/usr/include/c++/12/ostream", n, w, n) for n, w in enumerate(WORDS)]
    output = shortened("m.cc:9:2: error: no match\n" + "".join(notes) + note.format("m.h", 4, 0, 4))
    assert "… 138 lines with 46 more notes" in output and "m.h:4:7: note" in output


def test_a_long_folder_is_said_once_and_an_odd_file_keeps_its_path():
    paths = [f"src/main/java/shop/{word}.java" for word in WORDS]
    paths.insert(9, "src/main/java/shop/key.pem")
    output = shortened("\n".join(paths))
    assert f"… 48 in src/main/java/shop/: {' '.join(w + '.java' for w in WORDS)}\n" in output
    assert paths[9] in output


def test_a_long_listing_says_once_what_all_its_rows_share():
    text = "".join(
        f"-rw-r--r-- 1 deploy deploy {900 + n * 7} {w}.txt\n" for n, w in enumerate(WORDS)
    )
    assert (
        f"lines: -rw-r--r-- 1 deploy deploy {{900 {WORDS[0]}.txt|907 {WORDS[1]}.txt|"
        in shortened(text)
    )


def test_a_numbered_name_keeps_its_numbers():
    rows = [f"node-{n:02} restarts {n * n % 23} disk {20 + n * 7 % 70}%" for n in range(50)]
    output = shown("\n".join(rows))
    assert all(row in output for row in rows)


def test_a_counter_with_gaps_shows_them():
    text = "".join(
        f"reply seq={n} time={1 + n * 7 % 13}.5 ms\n" for n in range(90) if n not in (20, 41)
    )
    assert "seq={0..19|21..40|42..88}" in shortened(text + "done\n")


@pytest.mark.parametrize("timed", [False, True])
def test_an_error_that_names_nothing_stays_below_the_step_that_does(timed):
    ends = ["upload complete" if n % 6 else "ERROR permission denied" for n in range(48)]
    lines = [line for w, end in zip(WORDS, ends, strict=True) for line in (f"Sending {w}.tar", end)]
    lines = [f"{stamp(n)} {line}" if timed else line for n, line in enumerate(lines)]
    output = shown("\n".join(lines))
    assert all(f"{lines[at]}\n{lines[at + 1]}" in output for at in range(0, 96, 12))


def test_a_message_that_recurs_stays_under_each_test_that_printed_it():
    failure = "--- FAIL: Test{}\n    cart_test.go:12: got one but wanted two\n"
    output = shown("".join(map(failure.format, WORDS)))
    assert all(failure.format(word) in output for word in WORDS)


def test_ticked_rows_with_different_states_are_not_merely_counted():
    rows = [f" ✔ Container {w}  {'Started' if n % 4 else 'Removed'}" for n, w in enumerate(WORDS)]
    output = shown("\n".join(rows))
    assert all(row in output for row in rows[::4])


def test_the_includes_that_lead_to_a_diagnostic_go_with_it():
    report = "In file included from {}.c:1:\nkv.h:6:12: warning: x is defined but not used\n"
    assert shortened("".join(map(report.format, WORDS))).count("included from") == 1


def test_the_smaller_of_two_fates_is_listed_however_long_its_names():
    doomed = range(1, 200, 3)
    line = "Would {} https://store.example/backups/{} now\n"
    text = "".join(line.format("delete" if n in doomed else "keep", n) for n in range(200))
    assert "delete https://store.example/backups/{1|4|7|10|" in shortened(text)


def test_many_different_codes_beside_a_usual_one_all_stay():
    rows = [f"job {n} exited with status {0 if n % 3 else 1 + n % 11}" for n in range(120)]
    output = shortened("\n".join(rows))
    assert "exited with status 0\n" in output and "{0..11}" not in output
    assert all(row.removeprefix("job ") in output for row in rows[::3])


def test_a_table_of_names_and_durations_is_a_listing():
    rows = [f"{word} took {n * 37 % 300} ms" for n, word in enumerate(WORDS)]
    output = shown("\n".join(rows))
    assert all(row.removesuffix(" ms") in output for row in rows)
