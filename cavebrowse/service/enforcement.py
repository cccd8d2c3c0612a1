"""Holds a call against its policy before its handler runs, whichever door it came through."""

import os
from collections.abc import Iterator

from cavebase.errors import DeniedError
from cavebrowse.operations.browser import COMMON
from cavebrowse.operations.model import Call, Operation
from cavebrowse.service import policy_sources
from cavebrowse.service.sessions import Service, session_name
from policies.urls import looks_like_url


def enforce(service: Service, operation: Operation, call: Call) -> None:
    if "policy" not in call.args or operation.name == "policy":
        return  # a broken policy file must not stand in the way of `close`
    policy = policy_sources.for_door(call).tightened(service.policy_of(session_name(call)))
    for action in _actions(operation, call):
        policy.check_action(action)
    for path in _files(operation, call) if policy.roots else ():
        resolved = os.path.realpath(call.path(path))
        policy.check_file(resolved)
        _check_not_settings(call, call.path(path), resolved)


def _actions(operation: Operation, call: Call) -> Iterator[str]:
    args = call.args
    yield operation.name
    if subcommand := args.get("action"):
        yield f"{operation.name} {subcommand}"
    yield from (step[1].lower() for step in args.get("steps", ()) if len(step) > 1)
    if operation.name == "snapshot":
        if args["url"] or any(map(looks_like_url, args["words"][:1])):
            yield "open"
    elif subcommand == "open":
        yield "open"


def _files(operation: Operation, call: Call) -> Iterator[str]:
    """Launch options and policy flags are the operator's, so their paths are not held to roots."""
    for param in operation.params:
        if param.kind == "path" and param not in COMMON and call.args[param.name] is not None:
            yield from call.args[param.name] if param.many else [call.args[param.name]]
    for step in call.args.get("steps", ()):
        if len(step) > 1 and step[1].lower() == "upload":
            yield from step[2:]


def _check_not_settings(call: Call, given: str, resolved: str) -> None:
    """A root often holds the policy itself, which a saved screenshot must not replace."""
    sources = (*policy_sources.user_files(call), *policy_sources.project_files(call))
    is_new_source = given.lower().endswith(os.path.join(".caveman", policy_sources.FILE_NAME))
    if is_new_source or resolved in map(os.path.realpath, sources):
        raise DeniedError("cave_policy_denied", f"{resolved} is a policy file", "name another file")
