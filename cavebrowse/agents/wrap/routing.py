"""Gives each of the agent's addresses a path at the proxy, which leads where that address led."""

import re
from collections.abc import Mapping

from cavebase.errors import NotFoundError
from cavebrowse.agents.wrap.gateways import codex, unclear
from cavebrowse.agents.wrap.profile import Profile
from cavebrowse.operations.model import load
from cavebrowse.operations.proxy import AgentCall
from cavebrowse.proxy.routes import Routes

# Clients choose what to append by how an address ends, so ours must end as the user's does.
_ENDING = re.compile(r"(.+?//.+?)((?:/v\d\w*)*(?:/messages)?)")


class _AgentRoutes(Routes):
    def url(self, path: str, headers: Mapping[str, str]) -> str:
        url = super().url(path, headers)
        is_assumed = not url.startswith(tuple(self.named.values()))
        is_signed_in = "chatgpt-account-id" in headers
        if is_assumed and is_signed_in and codex.is_regional(headers.get("authorization", "")):
            why = "this ChatGPT workspace is bound to a region"
            raise NotFoundError("cave_route_not_found", unclear("chatgpt", why).message)
        return url


def routes_of(profile: Profile, call: AgentCall) -> tuple[Routes, dict[str, str]]:
    """The upstreams, and the proxy's path for each variable or setting that is to be set."""
    routes = _AgentRoutes(call.args.upstream)
    told = profile.addresses.keys() if "" in routes.named else routes.named.keys()
    untold = {name: address for name, address in profile.addresses.items() if name not in told}
    find = load(f"agents.wrap.gateways.{profile.gateways}:find")
    own = find(untold, call) if untold else {}
    paths: dict[str, str] = {}
    for provider, address in profile.addresses.items():
        for place in filter(None, (*address.variables, address.setting)):
            if parts := _ENDING.fullmatch(own.get(place, "")):
                name = f"own-{provider}-{len(paths)}"
                routes.named[name], paths[place] = parts[1], f"/compat/{name}{parts[2]}"
            elif place in own or provider not in untold:
                paths[place] = f"/{provider}{address.path}"
    return routes, paths
