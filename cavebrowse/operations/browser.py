"""The browser's operations. They run in the service."""

from functools import partial
from typing import Annotated

from cavebase.steps import Step
from cavebrowse.operations import results
from cavebrowse.operations.model import Handle, Json, R, Request, arg, operation, word
from cavebrowse.operations.options import Launching

MAX_QUERY_BYTES = 4096
MOST_ROWS = 10_000
QUERY = arg("show only what answers this", maximum=MAX_QUERY_BYTES, metavar="Q")._replace(
    name="query"
)
BUDGET = arg("the most tokens to print", "int", minimum=50, metavar="N")._replace(name="budget")
_TIMEOUT = arg("the call's deadline (default 26000)", minimum=1, maximum=600_000, metavar="MS")

Query = Annotated[str | None, QUERY]
Budget = Annotated[int | None, BUDGET]
Full = Annotated[bool, arg("print everything, with no budget")]
Timeout = Annotated[int | None, _TIMEOUT]
Name = Annotated[str | None, arg("separate cookies, tabs and uids under this name", metavar="NAME")]

_browse = partial(operation, group="Browse", runs="service")
_inspect = partial(operation, group="Inspect and manage the browser", runs="service")


class InSession(Launching[R], kw_only=True):
    json: Json = False
    session: Name = None


@_browse("snapshot", "service.handlers.snapshot:snapshot", read_only=True)
class Snapshot(InSession[results.View]):
    """open a URL or look at the current page, whole or by query

    The first word is a URL if it has a scheme or looks like host[:port][/path].
    A page takes at most 2000 tokens by default, and a query's answer 600.
    """

    words: Annotated[
        list[str], word("a URL to open, then the words of a query", "[URL] [QUERY...]")
    ] = []
    url: Annotated[str | None, arg("the URL to open", hidden=True)] = None
    stray_flags: Annotated[list[str], arg("query words that look like flags", hidden=True)] = []
    query: Query = None
    full: Full = False
    budget: Budget = None
    under: Annotated[
        str | None,
        arg("only this fold, element or section: a uid or a description", metavar="TARGET"),
    ] = None
    interactive: Annotated[bool, arg("only controls, alerts and errors")] = False
    text: Annotated[bool, arg("a reading view, as Markdown")] = False
    urls: Annotated[bool, arg("show where links lead")] = False
    diff: Annotated[bool, arg("only what changed since the last look")] = False
    wait: Annotated[
        int | None, arg("wait this long before looking", maximum=30_000, metavar="MS")
    ] = None
    timeout: Timeout = None


@_browse("act", "service.handlers.act:act")
class Act(InSession[results.Changes]):
    """act on an element or the page, and print what changed

    Chain as far as you can guess, also onto pages that you have not seen. The first failure stops
    the chain and prints what is there:
      cavebrowse act open localhost:3000 --then Settings click --then Plan select Pro

    TARGET is a uid (7), `page`, or a description that matches one element: a whole name (Save,
    'button "Save"'), a field's label, or either with its place. '"Edit" in "Order 147"' names a
    row, card or section, and '"Save" in dialog' a landmark. A guess may end with ~, and then fits
    any name that has its words: Save~ finds "Save changes".

    On an element:
      click | dblclick | rightclick [KEYS] [X,Y]   KEYS as in Control+Shift; X,Y from its corner
      hover [X,Y]    focus    check    uncheck
      fill TEXT      replace the text          type TEXT     append it key by key
      press KEY...   as in Enter or Control+a  select OPTION...
      scroll [up|down|left|right|top|bottom] [PIXELS]
      drag TARGET | drag DX,DY                 upload FILE...
      fill-secret NAME   a password or one-time code from `secret list`, which you never see
    On the page, where `page` may be left out:
      back    forward    reload    open URL    press KEY...    type TEXT    scroll ...    click X,Y
      wait TEXT    wait gone TEXT    wait      accept [TEXT]    dismiss    (any dialog)
      ask TEXT       wait for a person to do it and press Done; `watch` prints their address
    To check a page:
      resize 390x844    reload hard    grant clipboard|location|notifications
      emulate dark|light|reduced-motion|print|touch|iphone|pixel|ipad|offline|slow|reset...
      emulate de-DE Asia/Tokyo 52.52,13.40         a locale, a time zone, a location
      mock [METHOD] PATTERN STATUS|fail [BODY|@FILE]    mock off    har FILE
      [TARGET] inspect [PROPERTY...]               as the command of that name

    Words after `--` are never read as flags.
    """

    steps: Annotated[
        list[Step],
        word(
            "the steps to take; the first failure stops them",
            "TARGET ACTION [VALUE...] [--then TARGET ACTION ...]",
            "steps",
        ),
    ]
    query: Query = None
    full: Full = False
    budget: Budget = None
    timeout: Annotated[
        int | None, _TIMEOUT._replace(help="how long each step waits for its target or text")
    ] = None


@_browse("rows", "service.handlers.rows:rows")
class Rows(InSession[results.Rows]):
    """get a table, grid or list of cards as data, from all of its pages

    With no TARGET it takes the page's main list and names the others. TARGET is a uid, a heading,
    or a handle that `rows` printed, which needs no browser. In --sql the table is named `rows`, and
    amounts are numbers: --sql "SELECT sum(Total) FROM rows WHERE Status = 'Unpaid'".
    """

    words: Annotated[list[str], word("a URL to open, and which list", "[URL] [TARGET]")] = []
    url: Annotated[str | None, arg("the URL to open", hidden=True)] = None
    target: Annotated[str | None, arg("a uid, a description or a handle", hidden=True)] = None
    all: Annotated[bool, arg("follow pages, load-more buttons and scrolling to the end")] = False
    max_rows: Annotated[
        int | None,
        arg(f"stop after this many (default {MOST_ROWS})", minimum=1, maximum=500_000, metavar="N"),
    ] = None
    sql: Annotated[
        str | None, arg("print only the answer to this", maximum=2**16, metavar="SELECT")
    ] = None
    urls: Annotated[bool, arg("add a column for each column's links")] = False
    output: Annotated[str | None, arg("save as .csv, .json or .jsonl", "path", metavar="FILE")] = (
        None
    )
    numbers: Annotated[bool, arg("also return the cells with amounts as numbers", hidden=True)] = (
        False
    )
    full: Full = False
    budget: Budget = None
    timeout: Annotated[
        int | None, _TIMEOUT._replace(help="the deadline (default 26000; with --all 570000)")
    ] = None

    def change(self) -> str:
        return "rows with all" if self.all else ""


@_browse("eval", "service.handlers.evaluate:evaluate")
class Eval(InSession[results.Value]):
    """run JavaScript in the page and print its value"""

    expression: Annotated[list[str], word("promises are awaited", "EXPRESSION")]
    on: Annotated[str | None, arg("run it with this element as `el` and `this`", metavar="UID")] = (
        None
    )
    full: Full = False
    budget: Budget = None
    timeout: Timeout = None


@_browse(
    "recover",
    "service.handlers.recover:recover",
    read_only=True,
    without_service="service.handlers.recover:recover_alone",
)
class Recover(Request[results.Bytes]):
    """print what a handle holds, byte for byte, or query it"""

    handle: Handle
    words: Annotated[list[str], word("answer this from the stored page", "[QUERY...]")] = []
    query: Query = None
    full: Full = False
    budget: Budget = None
    session: Name = None


@_browse(
    "close",
    "service.handlers.lifecycle:close",
    read_only=True,
    without_service="service.handlers.idle:close",
)
class Close(Request[results.Closed]):
    """end the session and its browser"""

    all: Annotated[bool, arg("end every session")] = False
    json: Json = False
    session: Name = None


@_inspect("screenshot", "service.handlers.screenshot:screenshot", read_only=True)
class Screenshot(InSession[results.Screenshot | results.Bytes]):
    """save a PNG of the viewport, the whole page or one element"""

    target: Annotated[str | None, word("an element", "[UID]")] = None
    full: Annotated[bool, arg("the whole page, not only the viewport")] = False
    marks: Annotated[bool, arg("draw the uids on the controls")] = False
    output: Annotated[
        str | None, arg("where to save it (default: under CAVEMAN_HOME)", "path", metavar="FILE")
    ] = None
    inline: Annotated[bool, arg("return the PNG itself and save nothing", hidden=True)] = False


@_inspect("inspect", "service.handlers.inspect:inspect", read_only=True)
class Inspect(InSession[results.Listing]):
    """list what looks broken on the page, or show an element's box and style rules

    On the page it finds sideways scroll, covered or cut-off controls, cut-off text, unreadable
    contrast, broken images and controls with no name. TARGET is a uid, a description, a CSS
    selector or a part of a text, also of a hidden element.
    """

    target: Annotated[str, word("an element (default: page)", "[TARGET]")] = "page"
    properties: Annotated[
        list[str], word("CSS properties, with the rules that win and lose", "[PROPERTY...]")
    ] = []
    full: Full = False
    budget: Budget = None


@_inspect("console", "service.handlers.console:console", read_only=True)
class Console(InSession[results.Listing]):
    """print the tab's console, errors first, with their places in your own files"""

    words: Annotated[list[str], word("only messages with these words", "[WORD...]")] = []
    full: Full = False
    budget: Budget = None


@_inspect("network", "service.handlers.network:network", read_only=True)
class Network(InSession[results.Listing]):
    """print the tab's requests, failures first, or save or mock them

    A mock's PATTERN is a whole path or URL, with * for any text, or words from anywhere in the URL.
    A method may come first: --mock 'POST /api/orders' --status 422 --body '{"error":"sold out"}'.
    """

    words: Annotated[
        list[str], word("only requests with these words, also in a body", "[WORD...]")
    ] = []
    request: Annotated[int | None, arg("show one request's headers and bodies", metavar="N")] = None
    har: Annotated[str | None, arg("save them as a HAR", "path", metavar="FILE")] = None
    mock: Annotated[
        str | None, arg("answer these in the server's place; `off` ends all", metavar="PATTERN")
    ] = None
    status: Annotated[
        str | None, arg("the mock's status, `fail` for no connection, or `off`", metavar="N")
    ] = None
    body: Annotated[str | None, arg("the mock's body", maximum=2**20, metavar="TEXT")] = None
    file: Annotated[str | None, arg("the mock's body, from here", "path", metavar="FILE")] = None
    full: Full = False
    budget: Budget = None

    def change(self) -> str:
        return "network with mock" if self.mock else ""


@_inspect("tabs", "service.handlers.tabs:tabs", read_only=True)
class Tabs(InSession[results.Listing | results.View]):
    """list, open, switch or close tabs"""

    action: Annotated[
        str,
        word("what to do", "[list|open|switch|close]", choices=("list", "open", "switch", "close")),
    ] = "list"
    tab: Annotated[str | None, word("a URL to open, or a tab's number", "[URL|N]")] = None


@_inspect("state", "service.handlers.state:state")
class State(InSession[results.State]):
    """save or load cookies and localStorage, in Playwright's storage-state format"""

    action: Annotated[str, word("what to do", "save|load", choices=("save", "load"))]
    file: Annotated[str, word("the state's file", kind="path")]

    def change(self) -> str:
        return "" if self.action == "save" else "state load"


@_inspect("policy", "service.handlers.policy:show", read_only=True)
class Policy(InSession[results.Rules]):
    """check and print the rules that a session would have, without starting a browser"""


@_inspect(
    "status",
    "service.handlers.lifecycle:status",
    read_only=True,
    without_service="service.handlers.idle:status",
)
class Status(Request[results.Listing]):
    """list the running sessions"""

    json: Json = False
