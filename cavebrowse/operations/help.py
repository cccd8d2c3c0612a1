"""Help texts, derived from the table of operations."""

from cavebrowse.operations import OPERATIONS
from cavebrowse.operations.model import Operation, Param
from cavebrowse.operations.options import LAUNCH, POLICY

_INTRODUCTION = """\
cavebrowse: a browser for AI agents, in few tokens and calls

  cavebrowse snapshot example.com pricing    the matching part of a page, with uids
  cavebrowse act 7 click                     act on a uid and see what changed
  cavebrowse COMMAND --help                  one command in full"""


def by_group() -> dict[str, list[Operation]]:
    groups: dict[str, list[Operation]] = {}
    for operation in OPERATIONS.values():
        groups.setdefault(operation.group, []).append(operation)
    return groups


def overview() -> str:
    sections = [
        f"{group}:\n" + _columns([(operation.name, operation.summary) for operation in operations])
        for group, operations in by_group().items()
    ]
    return "\n\n".join([_INTRODUCTION, *sections])


def command_help(operation: Operation, *, launch_options: bool = True) -> str:
    params = [param for param in operation.params if not param.hidden]
    usage = ["cavebrowse", operation.name, *(_spelling(p) for p in params if p.positional)]
    sections = [" ".join(usage) + "\n" + operation.summary, operation.details]
    sections.append(describe([param for param in params if param not in LAUNCH + POLICY]))
    if launch_options and (launch := [param for param in params if param in LAUNCH]):
        sections.append("With a session's first command:\n" + describe(launch))
    if launch_options and (policy := [param for param in params if param in POLICY]):
        sections.append("Rules that last until `close`:\n" + describe(policy))
    return "\n\n".join(filter(None, sections))


def describe(params: list[Param]) -> str:
    return _columns([(_spelling(p), p.help) for p in params if p.kind != "steps"])


def _spelling(param: Param) -> str:
    value = param.metavar or "|".join(param.choices) or param.name.upper()
    if param.positional:
        return value
    return param.flag if param.kind == "flag" else f"{param.flag} {value}"


def _columns(rows: list[tuple[str, str]]) -> str:
    width = min(26, max((len(left) for left, _ in rows), default=0))
    return "\n".join(f"  {left:{width}}  {right}" for left, right in rows)
