"""The browsers of a run: the caller's session, copies of it for `--jobs`, or a grid's."""

import os
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress

from msgspec import structs

from browse.chrome import webdriver
from browse.errors import Unavailable
from browse.options import Options
from cavebase.errors import DeniedError, UsageError
from cavebrowse.flows.recorded import Flow
from cavebrowse.operations.flows import FlowRun
from cavebrowse.operations.model import Call
from cavebrowse.service import launch_options
from cavebrowse.service.permits import Permits
from cavebrowse.service.session import Session
from cavebrowse.service.sessions import MOST_SESSIONS, Service


@asynccontextmanager
async def browsers(
    service: Service, call: Call[FlowRun], count: int, *, unshared: bool = False
) -> AsyncIterator[list[Call[FlowRun]]]:
    """Each as the call that reaches it. All but the caller's own are closed afterwards."""
    if len(service.sessions) + count > MOST_SESSIONS:
        raise UsageError(f"that would be over {MOST_SESSIONS} sessions; give fewer jobs")
    async with AsyncExitStack() as stack:
        if call.args.grid:
            lent = [await _from_the_grid(service, call, stack)]
            with suppress(Unavailable):  # a grid with fewer free slots does the work more slowly
                while len(lent) < count:
                    lent.append(await _from_the_grid(service, call, stack))
            yield lent
        else:
            yield [call, *[await _copy(service, call, stack, unshared) for _ in range(count - 1)]]


def reads_the_clipboard(flow: Flow) -> bool:
    """Then its jobs cannot share a Chrome, which has only one."""
    return any(
        step.do == "grant" and "clipboard" in str(step.values).lower() for step in flow.steps
    )


def _named_anew(service: Service, call: Call[FlowRun], stack: AsyncExitStack) -> Call[FlowRun]:
    name = f"flow-{os.urandom(6).hex()}"
    stack.push_async_callback(service.close, name)
    return call._replace(args=structs.replace(call.args, session=name))


async def _copy(
    service: Service, call: Call[FlowRun], stack: AsyncExitStack, unshared: bool
) -> Call[FlowRun]:
    """With the session's options, rules and cookies."""
    async with service.using(call, opens_page=True) as own:
        if own.options.cdp:
            raise UsageError("jobs need browsers of their own; leave out jobs or cdp")
        cookies = (await own.browser.root.call("Storage.getCookies"))["cookies"]
    copy = _named_anew(service, call, stack)
    copy = copy._replace(args=structs.replace(copy.args, profile=None))
    name = copy.args.session or ""
    options = own.options._replace(profile="", unshared=unshared or own.options.unshared)
    service.sessions[name] = Session(name, service.home, options, own.policy)
    async with service.using(copy, opens_page=True) as session:
        await session.browser.root.call("Storage.setCookies", cookies=cookies)
    return copy


async def _from_the_grid(
    service: Service, call: Call[FlowRun], stack: AsyncExitStack
) -> Call[FlowRun]:
    policy = Permits(service, call).policy
    if policy.domains.has_rules:
        raise DeniedError(
            "cave_policy_denied", "domain rules cannot hold in a grid's browser", "leave out grid"
        )
    endpoint = await stack.enter_async_context(
        webdriver.lent(call.args.grid or "", headed=call.args.headed)
    )
    lent = _named_anew(service, call, stack)
    lent = lent._replace(args=structs.replace(lent.args, cdp=endpoint, headed=False))
    name, options = lent.args.session or "", Options(**launch_options.requested(lent))
    service.sessions[name] = Session(name, service.home, options, policy)
    return lent
