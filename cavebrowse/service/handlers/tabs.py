"""`tabs`: list, open, switch and close."""

from a11y.render import view
from a11y.render.budget import shown_url
from browse.page.browser import Browser
from browse.page.tab import Tab
from cavebase.errors import CaveError, UsageError
from cavebase.text import quote, shorten
from cavebrowse.operations.model import Call, Reply
from cavebrowse.service.handlers import envelope, snapshot
from cavebrowse.service.session import Session
from cavebrowse.service.sessions import Service
from policies.hosts import host_of
from policies.urls import permitted_url


async def tabs(service: Service, call: Call) -> Reply:
    action, given = call.args["action"], call.args["tab"]
    if (action == "list" and given) or (action == "switch" and not given):
        raise UsageError("write `tabs`, `tabs open [URL]`, `tabs switch N` or `tabs close [N]`")
    url = permitted_url(given or "about:blank") if action == "open" else None
    async with service.using(call, opens_page=action == "open") as session:
        browser = session.browser
        if url and (host := host_of(url)):
            browser.options.domains.check(host)
        if action == "close":
            await browser.close_tab(_numbered(browser, given) if given else await browser.tab())
        if action in ("list", "close"):
            return await _listing(session, call)
        if action == "switch":
            await browser.activate(_numbered(browser, given))
        elif session.shown is not None or len(browser.tabs) > 1:
            opener = browser.active
            (await browser.new_tab()).opener = opener.id if opener else ""
        browser.journal.add("tab", str((await browser.tab()).number), "active")
        request = snapshot.Request(url, None, view.ANSWER_BUDGET, "all", None)
        return await snapshot.show(session, call, request)


def _numbered(browser: Browser, given: str) -> Tab:
    for tab in browser.tabs.values():
        if str(tab.number) == given.strip('"[] '):
            return tab
    numbers = ", ".join(str(tab.number) for tab in browser.tabs.values())
    raise CaveError(
        "cave_unknown_tab", f"there is no tab {given[:20]!r}", f"the tabs are {numbers}"
    )


async def _listing(session: Session, call: Call) -> Reply:
    browser = session.browser
    infos = {
        i["targetId"]: i for i in (await browser.root.call("Target.getTargets"))["targetInfos"]
    }
    rows = [
        (tab.number, shorten(info["title"], 80), shown_url(info["url"], 200), tab is browser.active)
        for tab in browser.tabs.values()
        if (info := infos.get(tab.id))
    ]
    if call.args["json"]:
        fields = ("tab", "title", "url", "active")
        text = envelope.dumps({"tabs": [dict(zip(fields, row, strict=True)) for row in rows]})
    else:
        text = "\n".join(
            f"tab {number} {quote(title)} {url}" + " {active}" * active
            for number, title, url, active in rows
        )
    return Reply(session.secrets.hide(text))
