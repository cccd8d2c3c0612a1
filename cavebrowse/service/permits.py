"""Holds calls, steps and files against the policy, whichever front end they came through."""

import os

from msgspec import structs

from browse.network.mocks import Rule, read_rule
from cavebase.errors import DeniedError
from cavebase.steps import Step
from cavebrowse.operations.model import Call
from cavebrowse.operations.options import OPTIONS, Ruled
from cavebrowse.secrets.files import FOLDER
from cavebrowse.service import policy_sources
from cavebrowse.service.sessions import Service, session_name


class Permits:
    def __init__(self, service: Service, call: Call) -> None:
        self._call = call
        own = policy_sources.for_frontend(call)
        self.policy = own.tightened(service.policy_of(session_name(call)))

    def step(self, step: Step) -> Step:
        self.policy.check_action(step.action)
        if step.action in ("upload", "har"):
            return structs.replace(step, values=list(map(self.file, step.values)))
        if step.action == "mock":
            return structs.replace(step, values=self._mock(read_rule(step.values)).words())
        return step

    def _mock(self, rule: Rule) -> Rule:
        """A page may run what it is given, and may send a file on."""
        if rule.body:
            self.policy.check_action("eval")
        if not rule.body.startswith("@"):
            return rule
        self.policy.check_action("upload")
        return rule._replace(body="@" + self.file(rule.body[1:]))

    def file(self, given: str) -> str:
        """The absolute path. A root often holds the policy itself, which must not be replaced."""
        call, path = self._call, self._call.path(given)
        private = os.path.realpath(os.path.join(call.home, FOLDER))
        if os.path.realpath(path).lower().startswith(private.lower() + os.sep):
            cause = f"{private} holds secrets and logins"
            raise DeniedError("cave_policy_denied", cause, "name another file")
        if not self.policy.roots:
            return path
        self.policy.check_file(resolved := os.path.realpath(path))
        sources = (*policy_sources.user_files(call), *policy_sources.project_files(call))
        is_new_source = path.lower().endswith(os.path.join(".caveman", policy_sources.FILE_NAME))
        if is_new_source or resolved in map(os.path.realpath, sources):
            cause = f"{resolved} is a policy file"
            raise DeniedError("cave_policy_denied", cause, "name another file")
        return path


def check_call(service: Service, call: Call) -> None:
    request = call.args
    if not (request.change() or isinstance(request, Ruled)):
        return  # a broken policy file must not stand in the way of `close`
    permits = Permits(service, call)
    if change := request.change():
        permits.policy.check_change(change)
    permits.policy.check_action(request.operation.name)
    # Launch options and policy flags are the operator's, so their paths are not held to roots.
    for param in request.operation.params:
        if param.kind == "path" and param not in OPTIONS:
            given = getattr(request, param.name)
            for path in given if param.many else [given] * (given is not None):
                permits.file(path)
