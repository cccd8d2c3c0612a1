"""`policy`: the rules in force, checked and printed without a browser."""

import json

from cavebrowse.operations.browser import Policy
from cavebrowse.operations.model import Call
from cavebrowse.operations.results import Rules
from cavebrowse.service import launch_options, policy_sources
from cavebrowse.service.permits import Permits
from cavebrowse.service.sessions import Service


async def show(service: Service, call: Call[Policy]) -> Rules:
    policy = Permits(service, call).policy
    launch_options.check_enforceable(launch_options.requested(call), policy.domains)
    rules = Rules(
        "no rules; link-local and cloud-metadata addresses are denied",
        sorted(map(sorted, policy.domains.allow)),
        sorted(policy.domains.deny),
        policy.read_only,
        sorted(policy.deny_action),
        sorted(map(sorted, policy.roots)),
        [*policy_sources.user_files(call), *policy_sources.project_files(call)],
    )
    lines = [
        f"{key} = {json.dumps(each)}"
        for key, value in rules.fields().items()
        if value
        for each in (value if key in ("allow_domain", "root") else [value])
    ]
    rules.text = "\n".join(lines) or rules.text
    return rules
