"""The live view, driven in a second real browser."""

import json
import re

import httpx2
import psutil

from tests.support.doors import stdio_host
from tests.support.leaks import leaks, written_under
from tests.support.person import Person, address_in, waiting

PUZZLE = """<form onsubmit="event.preventDefault(); said.innerText = `Solved with ${word.value} and ${pw.value}`; pw.remove(); report(word.value)">
<input id=word aria-label=Word style="position:fixed; left:900px; top:500px; width:100px; height:40px">
<input id=pw type=password aria-label=Key><button>Send</button></form><p id=said></p>"""


def entered(address):
    """A client with the key that the page is given."""
    key = re.search(r'data-key="(\w+)"', httpx2.get(address, trust_env=False).text)[1]
    return httpx2.Client(
        base_url=address.partition("?")[0],
        headers={"Authorization": f"Bearer {key}"},
        trust_env=False,
    )


def state(client, session=""):
    with client.stream("GET", "feed", params={"session": session}) as feed:
        return json.loads(next(feed.iter_lines()))["state"]


def test_a_person_takes_over_types_and_presses_done(cli, browser, site):
    cli("snapshot", site.page(PUZZLE))
    with waiting(cli, "act", "page", "ask", "Please solve <b>the</b> puzzle") as (asking, address):
        person = Person(browser)
        person.open(address)
        person.wait("Please solve <b>the</b> puzzle")
        person.take_over()
        assert "act page ask" in cli.fails("cave_person_in_control", "act", "Send", "click")
        person.click(950, 520)
        person.type("Tulip é")
        browser.act("page", "press", "Tab")
        person.type("bluebell\n")
        assert site.reported(1) == ["Tulip é"] and asking.poll() is None
        person.finish()
        changes = asking.communicate(timeout=30)[0]
    assert asking.returncode == 0 and "Solved with Tulip é and •••" in changes
    person.wait("The agent has control")
    assert not leaks(changes + cli("snapshot") + written_under(cli.home), "bluebell")


def test_it_shows_steps_and_sessions_as_text(cli, browser, site):
    markup = "<img src=x onerror=alert(1)>"
    cli(
        "snapshot",
        site.page(
            "<input type=password aria-label=Key><button onclick=\"this.innerText = confirm('&lt;i>Sure?')\">&lt;img src=x onerror=alert(1)></button>"
        ),
    )
    cli("snapshot", site.page("Second", "/second"), "--session", "other")
    person = Person(browser)
    person.open(cli("watch").strip())
    cli.run(
        "act",
        "Key",
        "fill",
        "admin",
        "--then",
        "Nothing",
        "click",
        "--then",
        "Key",
        "fill",
        "later",
        "--timeout",
        1,
    )
    cli("act", markup, "click")
    person.wait("<i>Sure?")
    shown = browser(
        "eval",
        "calls.innerText + [...calls.querySelectorAll('.step')].map(s => s.className)",
        "--full",
    )
    assert 'fill \\"Key\\" •••' in shown and "admin" not in shown and "later" not in shown
    assert "step done,step done,step failed,step skipped,step done" in shown and " tokens" in shown
    assert (
        markup in shown and browser("eval", "document.querySelectorAll('img, i').length") == "1\n"
    )
    person.take_over()
    browser.act("OK", "click", "--then", "page", "wait", "gone", "Sure?")
    person.finish()
    person.wait("The agent has control")
    assert 'button "true"' in cli("snapshot")
    browser.act("reload", "--then", "other", "click", "--then", "page", "wait", "/second")


def test_it_is_guarded_and_costs_nothing_until_asked_for(cli, site):
    cli("snapshot", site.page("Private"))
    service = psutil.Process(cli.json("status")["pid"])
    assert not service.net_connections("inet")
    address = cli("watch").strip()
    assert [each.laddr.ip for each in service.net_connections("inet")] == ["127.0.0.1"]
    assert (
        httpx2.get(address, headers={"Host": "rebound.example"}, trust_env=False).status_code == 403
    )
    with entered(address) as client:
        again = httpx2.get(address, trust_env=False)
        assert again.status_code == 401 and 'data-key=""' in again.text
        assert state(client)["control"] == "agent"
        order = {"session": "default", "do": "take over"}
        for headers, status in (
            ({"Authorization": "Bearer 0"}, 401),
            ({"Origin": site.url()[:-1]}, 403),
        ):
            assert client.post("order", json=order, headers=headers).status_code == status
            assert client.get("feed", headers=headers).status_code == status
        typing = {"session": "default", "do": "input", "gestures": [{"type": "key", "key": "a"}]}
        assert client.post("order", json=typing).status_code == 403
        assert client.post("order", content=b"{").status_code == 400


def test_over_mcp_the_question_outlasts_the_call(cli, site):
    cli("snapshot", "about:blank", "--session", "somebody-elses")
    with stdio_host(cli) as host:
        host("browser_snapshot", url=site.page("<button>Go</button>"))
        steps = [["page", "ask", "Please approve it"], ["Go", "click"]]
        address = address_in(host.fails("cave_waiting_for_person", "browser_act", steps=steps))
        host.fails("cave_browser_url_denied", "browser_snapshot", url=address, session="sly")
        host("browser_act", action="close", session="sly")
        assert address in host.fails(
            "cave_waiting_for_person", "browser_act", action="ask", timeout=100
        )
        with entered(address) as client:
            now = state(client, "somebody-elses")
            assert now["question"] == "Please approve it" and len(now["sessions"]) == 1
            assert (
                client.post(
                    "order", json={"session": "somebody-elses", "do": "take over"}
                ).status_code
                == 409
            )
            client.post("order", json={"session": now["session"], "do": "done"})
        assert "the person pressed Done" in host("browser_act", action="ask")
        host.fails("cave_waiting_for_person", "browser_act", action="ask", text="Please approve it")
