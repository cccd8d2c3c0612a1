"""The browser's operations."""

from cavebrowse.operations.model import JSON, Operation, Param

BROWSE = "Browse"
INSPECT = "Inspect and manage the browser"
MAX_QUERY_BYTES = 4096

SESSION = Param(
    "session", "text", "separate cookies, tabs and uids under this name", metavar="NAME"
)
# These take effect with a session's first command, and last until `close`.
LAUNCH = (
    Param("cdp", "text", "attach to a running browser", metavar="URL"),
    Param("headed", "flag", "show the browser's window"),
    Param("profile", "path", "keep cookies and storage in this directory", metavar="DIR"),
    Param("viewport", "text", "the page's size (default 1280x720)", metavar="WxH"),
    Param(
        "header",
        "text",
        "send a header to each origin that you open by URL",
        many=True,
        metavar="'NAME: VALUE'",
    ),
    Param("proxy", "text", "send the browser's traffic through a proxy", metavar="URL"),
    Param(
        "auth",
        "text",
        "answer HTTP authentication for each origin that you open by URL",
        metavar="USER:PASSWORD",
    ),
    Param("insecure", "flag", "accept self-signed and other bad certificates"),
)
# So do these. Each can only tighten what the policy files say.
POLICY = (
    Param(
        "allow_domain",
        "text",
        "reach only these hosts, as in example.com or '*.example.com'",
        many=True,
        metavar="HOST",
    ),
    Param("deny_domain", "text", "never reach these hosts", many=True, metavar="HOST"),
    Param("read_only", "flag", "refuse act, eval and `state load`"),
    Param(
        "deny_action",
        "text",
        "refuse one of act's actions, or eval or state",
        many=True,
        metavar="ACTION",
    ),
    Param("root", "path", "upload and write files only in here", many=True, metavar="DIR"),
    Param("policy", "path", "read such rules from a TOML file", metavar="FILE"),
)
COMMON = (SESSION, *LAUNCH, *POLICY)

QUERY = Param("query", "text", "show only what answers this", maximum=MAX_QUERY_BYTES, metavar="Q")
BUDGET = Param("budget", "int", "the most tokens to print", minimum=50, metavar="N")
FULL = Param("full", "flag", "print everything, with no budget")
TIMEOUT = Param(
    "timeout",
    "int",
    "the call's deadline (default 30000)",
    minimum=1,
    maximum=600_000,
    metavar="MS",
)

_ACT_DETAILS = """\
TARGET is a uid (7 or [7]), a description that matches one element ('button "Save"', '"Save"'),
or `page`.

On an element:
  click | dblclick | rightclick [KEYS] [X,Y]   KEYS as in Shift or Control+Alt; X,Y from its corner
  hover [X,Y]    focus    check    uncheck
  fill TEXT      replace the text          type TEXT     append it key by key
  press KEY...   as in Enter or Control+a  select OPTION...
  scroll [up|down|left|right|top|bottom] [PIXELS]
  drag TARGET | drag DX,DY                 upload FILE...
On the page:
  back    forward    reload    open URL    press KEY...    type TEXT    scroll ...    click X,Y
  wait TEXT    wait gone TEXT    wait      accept [TEXT]    dismiss

Words after `--` are never read as flags."""


def _operation(
    name: str,
    summary: str,
    *params: Param,
    handler: str,
    group: str = BROWSE,
    read_only: bool = False,
    without_service: str = "",
    details: str = "",
) -> Operation:
    return Operation(
        name,
        summary,
        params,
        f"cavebrowse.service.handlers.{handler}",
        group,
        read_only,
        "service",
        without_service and f"cavebrowse.service.handlers.{without_service}",
        details,
    )


def _words(name: str, help: str, metavar: str, *, required: bool = False) -> Param:
    return Param(name, "text", help, positional=True, many=True, required=required, metavar=metavar)


OPERATIONS = (
    _operation(
        "snapshot",
        "open a URL or look at the current page, whole or by query",
        _words("words", "a URL to open, then the words of a query", "[URL] [QUERY...]"),
        Param("url", "text", "the URL to open", hidden=True),
        Param("stray_flags", "text", "query words that look like flags", many=True, hidden=True),
        QUERY,
        FULL,
        BUDGET,
        Param("under", "text", "open a fold, or show one element's part", metavar="UID"),
        Param("interactive", "flag", "only controls, alerts and errors"),
        Param("text", "flag", "a reading view, as Markdown"),
        Param("urls", "flag", "show where links lead"),
        Param("diff", "flag", "only what changed since the last look"),
        Param("wait", "int", "wait this long before looking", maximum=30_000, metavar="MS"),
        TIMEOUT,
        JSON,
        *COMMON,
        handler="snapshot:snapshot",
        read_only=True,
        details="The first word is a URL if it has a scheme or looks like host[:port][/path].\n"
        "A page takes at most 2000 tokens by default, and a query's answer 600.",
    ),
    _operation(
        "act",
        "act on an element or the page, and print what changed",
        Param(
            "steps",
            "steps",
            "the steps to take; the first failure stops them",
            positional=True,
            required=True,
            metavar="TARGET ACTION [VALUE...] [--then TARGET ACTION ...]",
        ),
        QUERY,
        FULL,
        BUDGET,
        TIMEOUT._replace(help="how long each step waits for its target or text"),
        JSON,
        *COMMON,
        handler="act:act",
        details=_ACT_DETAILS,
    ),
    _operation(
        "eval",
        "run JavaScript in the page and print its value",
        _words("expression", "promises are awaited", "EXPRESSION", required=True),
        Param("on", "text", "run it with this element as `el` and `this`", metavar="UID"),
        FULL,
        BUDGET,
        TIMEOUT,
        JSON,
        *COMMON,
        handler="evaluate:evaluate",
    ),
    _operation(
        "recover",
        "print what a handle holds, byte for byte, or query it",
        Param("handle", "text", "as in ccr_a265268d4c36", positional=True, required=True),
        _words("words", "answer this from the stored page", "[QUERY...]"),
        QUERY,
        FULL,
        BUDGET,
        SESSION,
        handler="recover:recover",
        read_only=True,
        without_service="recover:recover_alone",
    ),
    _operation(
        "close",
        "end the session and its browser",
        Param("all", "flag", "end every session"),
        JSON,
        SESSION,
        handler="lifecycle:close",
        without_service="idle:close",
    ),
    _operation(
        "screenshot",
        "save a PNG of the viewport, the whole page or one element",
        Param("target", "text", "an element", positional=True, metavar="[UID]"),
        FULL._replace(help="the whole page, not only the viewport"),
        Param("marks", "flag", "draw the uids on the controls"),
        Param("output", "path", "where to save it (default: under CAVEMAN_HOME)", metavar="FILE"),
        Param("inline", "flag", "return the PNG itself and save nothing", hidden=True),
        JSON,
        *COMMON,
        handler="screenshot:screenshot",
        group=INSPECT,
        read_only=True,
    ),
    _operation(
        "console",
        "print the tab's console, errors first",
        _words("words", "only messages with these words", "[WORD...]"),
        FULL,
        BUDGET,
        JSON,
        *COMMON,
        handler="logs:console",
        group=INSPECT,
        read_only=True,
    ),
    _operation(
        "network",
        "print the tab's requests, failures first",
        _words("words", "only requests with these words", "[WORD...]"),
        Param("request", "int", "show one request's headers and store its body", metavar="N"),
        FULL,
        BUDGET,
        JSON,
        *COMMON,
        handler="logs:network",
        group=INSPECT,
        read_only=True,
    ),
    _operation(
        "tabs",
        "list, open, switch or close tabs",
        Param(
            "action",
            "text",
            "what to do",
            positional=True,
            default="list",
            choices=("list", "open", "switch", "close"),
            metavar="[list|open|switch|close]",
        ),
        Param(
            "tab", "text", "a URL to open, or a tab's number", positional=True, metavar="[URL|N]"
        ),
        JSON,
        *COMMON,
        handler="tabs:tabs",
        group=INSPECT,
    ),
    _operation(
        "state",
        "save or load cookies and localStorage, in Playwright's storage-state format",
        Param(
            "action",
            "text",
            "what to do",
            positional=True,
            required=True,
            choices=("save", "load"),
            metavar="save|load",
        ),
        Param("file", "path", "the state's file", positional=True, required=True),
        JSON,
        *COMMON,
        handler="state:state",
        group=INSPECT,
    ),
    Operation(
        "policy",
        "check and print the rules that a session would have, without starting a browser",
        (JSON, *COMMON),
        "cavebrowse.service.policy:show",
        INSPECT,
        read_only=True,
        runs="service",
    ),
    _operation(
        "status",
        "list the running sessions",
        JSON,
        handler="lifecycle:status",
        group=INSPECT,
        read_only=True,
        without_service="idle:status",
    ),
)
