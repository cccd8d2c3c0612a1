"""`watch`."""

from cavebrowse.operations.access import Watch
from cavebrowse.operations.model import Call
from cavebrowse.operations.results import Listing
from cavebrowse.service.people import live_view
from cavebrowse.service.sessions import Service, session_name


async def watch(service: Service, call: Call[Watch]) -> Listing:
    first = session_name(call) if call.args.session else ""
    address = (await live_view(service)).address(first, is_limited=False)
    return Listing(address, {"url": address})
