"""Gives each of the agent's addresses a path at the proxy, which leads where that address led."""

import re
from collections.abc import Mapping
from importlib import import_module

from cavebase.errors import NotFoundError
from cavebrowse.agents.wrap.gateways import codex, unclear
from cavebrowse.agents.wrap.profile import Profile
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
    finder = import_module(f"cavebrowse.agents.wrap.gateways.{profile.gateways}")
    addresses = {
        provider: address
        for provider, address in profile.addresses.items()
        if provider in routes.named or all(map(call.env.get, address.needs))
    }
    if "" in routes.named and hasattr(finder, "in_use"):
        used = {*finder.in_use(addresses, call), *routes.named}
        addresses = {name: each for name, each in addresses.items() if name in used}
    untold = {name: each for name, each in addresses.items() if not _is_told(name, routes)}
    own = finder.find(untold, call) if untold else {}
    paths: dict[str, str] = {}
    for provider, address in addresses.items():
        for place in filter(None, (*address.variables, address.setting)):
            if parts := _ENDING.fullmatch(own.get(place, "")):
                name = f"own-{provider}-{len(paths)}"
                routes.named[name], paths[place] = parts[1], f"/compat/{name}{parts[2]}"
            elif place in own or provider not in untold:
                paths[place] = f"/{provider}{address.path}"
    return routes, paths


def upstreams_of(profile: Profile, routes: Routes, paths: Mapping[str, str]) -> dict[str, str]:
    """Where we believe that the agent's requests went so far, for the settings that take that."""
    return {
        address.upstream_setting: routes.url(paths[address.setting], {})
        for provider, address in profile.addresses.items()
        if address.upstream_setting and not _is_told(provider, routes)
    }


def _is_told(provider: str, routes: Routes) -> bool:
    return provider in routes.named or "" in routes.named
