"""Launch options and policy flags. They take effect with a session's first command."""

from typing import Annotated

from cavebrowse.operations.model import R, Request, arg, own_params


class Ruled(Request[R], kw_only=True):
    """Each of these can only tighten what the policy files say."""

    allow_domain: Annotated[
        list[str],
        arg("reach only these hosts, as in example.com or '*.example.com'", metavar="HOST"),
    ] = []
    deny_domain: Annotated[list[str], arg("never reach these hosts", metavar="HOST")] = []
    read_only: Annotated[bool, arg("refuse act, eval and `state load`")] = False
    deny_action: Annotated[
        list[str], arg("refuse one of act's actions, or eval or state", metavar="ACTION")
    ] = []
    root: Annotated[
        list[str], arg("upload and write files only in here", "path", metavar="DIR")
    ] = []
    policy: Annotated[
        str | None, arg("read such rules from a TOML file", "path", metavar="FILE")
    ] = None


class Launching(Ruled[R], kw_only=True):
    cdp: Annotated[
        str | None, arg("attach to a running browser; auto finds your Chrome", metavar="URL|auto")
    ] = None
    headed: Annotated[bool, arg("show the browser's window")] = False
    profile: Annotated[
        str | None, arg("keep cookies and storage in this directory", "path", metavar="DIR")
    ] = None
    unshared: Annotated[bool, arg("start a Chrome that no other session shares")] = False
    login: Annotated[
        str | None, arg("start signed in, as `cavebrowse login NAME` left it", metavar="NAME")
    ] = None
    state: Annotated[
        str | None, arg("start from a Playwright storage-state file", "path", metavar="FILE")
    ] = None
    viewport: Annotated[str | None, arg("the page's size (default 1280x720)", metavar="WxH")] = None
    header: Annotated[
        list[str], arg("send a header to each origin that you open by URL", metavar="'NAME: VALUE'")
    ] = []
    proxy: Annotated[
        str | None, arg("send the browser's traffic through a proxy", metavar="URL")
    ] = None
    auth: Annotated[
        str | None,
        arg("answer HTTP authentication for each origin opened by URL", metavar="USER:PASSWORD"),
    ] = None
    insecure: Annotated[bool, arg("accept self-signed and other bad certificates")] = False
    no_sandbox: Annotated[
        bool, arg("where Chrome's sandbox cannot start; only for pages that you trust")
    ] = False


LAUNCH, POLICY = own_params(Launching), own_params(Ruled)
OPTIONS = (*LAUNCH, *POLICY)
