"""`tabs`: list, open, switch and close."""

from a11y.render import view
from a11y.render.budget import shown_url
from browse.page.browser import Browser
from browse.page.tab import Tab
from cavebase.errors import CaveError, UsageError
from cavebase.text import quote, shorten
from cavebrowse.flows.recorded import FlowStep, Taken
from cavebrowse.operations.browser import Snapshot, Tabs
from cavebrowse.operations.model import Call
from cavebrowse.operations.results import Listing, View
from cavebrowse.service.handlers import snapshot
from cavebrowse.service.permits import Permits
from cavebrowse.service.session import Session
from cavebrowse.service.sessions import Service
from policies.hosts import host_of
from policies.urls import permitted_url


async def tabs(service: Service, call: Call[Tabs]) -> Listing | View:
    action, given = call.args.action, call.args.tab or ""
    if (action == "list" and given) or (action == "switch" and not given):
        raise UsageError("write `tabs`, `tabs open [URL]`, `tabs switch N` or `tabs close [N]`")
    if action == "open":
        Permits(service, call).policy.check_action("open")
    url = permitted_url(given or "about:blank") if action == "open" else None
    async with service.using(call, opens_page=action == "open") as session:
        browser = session.browser
        if url and (host := host_of(url)):
            browser.options.domains.check(host)
        if action in ("close", "switch"):
            tab = _numbered(browser, given) if given else await browser.tab()
            title = (await titles(browser)).get(tab, "")
            await (browser.close_tab if action == "close" else browser.activate)(tab)
            session.recording.add(Taken(FlowStep(do="tab", values=[action, title])))
        if action in ("list", "close"):
            return await _listing(session)
        if action == "open" and (session.shown is not None or len(browser.tabs) > 1):
            session.recording.add(
                Taken(FlowStep(do="tab", values=["open"])), (await browser.tab()).url
            )
            await open_beside(browser)
        browser.journal.add("tab", str((await browser.tab()).number), "active")
        asked = snapshot.Asked(url, None, view.ANSWER_BUDGET, "all", None)
        return await snapshot.show(session, Call(Snapshot(json=call.args.json), *call[1:]), asked)


async def open_beside(browser: Browser) -> None:
    opener = browser.active
    (await browser.new_tab()).opener = opener.id if opener else ""


async def titles(browser: Browser) -> dict[Tab, str]:
    infos = (await browser.root.call("Target.getTargets"))["targetInfos"]
    return {browser.tabs[i["targetId"]]: i["title"] for i in infos if i["targetId"] in browser.tabs}


def _numbered(browser: Browser, given: str) -> Tab:
    for tab in browser.tabs.values():
        if str(tab.number) == given.strip('"[] '):
            return tab
    numbers = ", ".join(str(tab.number) for tab in browser.tabs.values())
    raise CaveError(
        "cave_unknown_tab", f"there is no tab {given[:20]!r}", f"the tabs are {numbers}"
    )


async def _listing(session: Session) -> Listing:
    browser = session.browser
    infos = {
        i["targetId"]: i for i in (await browser.root.call("Target.getTargets"))["targetInfos"]
    }
    rows = [
        (tab.number, shorten(info["title"], 80), shown_url(info["url"], 200), tab is browser.active)
        for tab in browser.tabs.values()
        if (info := infos.get(tab.id))
    ]
    fields = [dict(zip(("tab", "title", "url", "active"), row, strict=True)) for row in rows]
    lines = (f"tab {n} {quote(title)} {url}" + " {active}" * on for n, title, url, on in rows)
    return Listing("\n".join(lines), {"tabs": fields})
