import copy
import dataclasses
import inspect
import pickle
import re
from importlib import import_module
from pathlib import Path

import pytest

import cavebrowse
from tests.released.pins import assert_kept, members, shape

MODULES = (
    "cavebrowse",
    "cavebrowse.middleware",
    "cavebrowse.middleware.langchain",
    "cavebrowse.middleware.pydantic_ai",
)
PROTOCOLS = ("__enter__", "__exit__", "__aenter__", "__aexit__")
OPTIONS = (
    {"cdp": "http://127.0.0.1:9"},
    {"headed": True, "profile": Path("profile"), "viewport": "800x600", "insecure": True},
    {"header": ["A: b"], "proxy": "http://127.0.0.1:9", "auth": "a:b"},
    {"allow_domain": ["a.test"], "deny_domain": ["b.test"], "deny_action": ["eval"]},
    {"read_only": True, "root": [Path("files")], "policy": Path("policy.toml")},
)
ERRORS = {
    "cave_policy_denied": "DeniedError",
    "cave_browser_url_denied": "DeniedError",
    "cave_unknown_uid": "NotFoundError",
    "cave_unknown_handle": "NotFoundError",
    "cave_unknown_tab": "NotFoundError",
    "cave_unknown_request": "NotFoundError",
    "cave_unknown_memory": "NotFoundError",
    "cave_browser_snapshot_failed": "PageError",
    "cave_browser_action_failed": "PageError",
    "cave_browser_eval_failed": "PageError",
    "cave_browser_timeout": "PageError",
    "cave_browser_unavailable": "UnavailableError",
    "cave_service_unavailable": "UnavailableError",
    "cave_of_my_own": "CaveError",
}


def type_name(annotation):
    """Without modules, since those are not public."""
    text = annotation if isinstance(annotation, str) else inspect.formatannotation(annotation)
    return re.sub(r"(?:\w+\.)+(?=\w)|'", "", text)


def signature(function):
    found = inspect.signature(function)
    params = [p for p in found.parameters.values() if p.name != "self"]
    named = [p for p in params if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    facts = {
        "async": inspect.iscoroutinefunction(function),
        "order": [p.name if p in named else "*" for p in params if p.kind < p.KEYWORD_ONLY],
        "keywords": members(p.name for p in named if p.kind != p.POSITIONAL_ONLY),
        "rest": members(p.kind.name for p in params if p not in named),
        "required": " ".join(p.name for p in named if p.default is p.empty),
        "defaults": {p.name: repr(p.default) for p in named if p.default is not p.empty},
        # A parameter may come to accept more types, and a result may not.
        "accepts": {
            p.name: members(re.findall(r"\w+", type_name(p.annotation)))
            for p in named
            if p.annotation is not p.empty
        },
    }
    if found.return_annotation is not found.empty:
        facts["returns"] = type_name(found.return_annotation)
    return facts


def described_class(kind):
    ours = [base for base in kind.__mro__ if base.__module__.startswith(("cavebrowse", "cavebase"))]
    names = {name for base in ours for name in vars(base)}
    facts = {"()": signature(kind.__init__)}
    facts["bases"] = members(
        base.__name__
        for base in kind.__mro__[1:]
        if base not in ours or base.__name__ in cavebrowse.__all__
        if base.__module__ == "builtins" or base in ours or base in kind.__bases__
    )
    for name in sorted(names):
        if name in PROTOCOLS:
            facts[name] = True
        elif not name.startswith("_"):
            member = getattr(kind, name)
            facts[name] = signature(member) if inspect.isfunction(member) else True
    if dataclasses.is_dataclass(kind):
        facts["fields"] = [[f.name, type_name(f.type)] for f in dataclasses.fields(kind)]
        facts["frozen"] = kind.__dataclass_params__.frozen
    return facts


def described(value):
    if inspect.isclass(value):
        return described_class(value)
    return signature(value) if callable(value) else type(value).__name__


def test_names_and_signatures():
    modules = map(import_module, MODULES)
    assert_kept(
        "python",
        {
            f"{m.__name__}.{name}": described(getattr(m, name))
            for m in modules
            for name in m.__all__
        },
    )


@pytest.mark.parametrize(("code", "name"), ERRORS.items())
def test_a_code_chooses_its_class(code, name):
    error = cavebrowse.CaveError(code, "two\nlines")
    assert type(error) is getattr(cavebrowse, name)
    assert (error.code, error.message, error.status, error.output) == (code, "two\nlines", 1, "")
    assert error.args == (code, "two\nlines") and str(error) == f"{code}: two\\nlines"


def test_usage_and_internal_errors_have_their_own_constructors():
    usage, internal = cavebrowse.UsageError("why"), cavebrowse.InternalError(KeyError("k"))
    assert (usage.code, usage.message, usage.status) == ("cave_invalid_arguments", "why", 2)
    assert cavebrowse.UsageError("why", "cave_other").code == "cave_other"
    assert (internal.code, internal.status) == ("cave_internal_error", 70)
    assert "KeyError" in internal.message


def test_errors_survive_pickling_and_copying():
    errors = [cavebrowse.CaveError(code, "why") for code in ERRORS]
    errors += [cavebrowse.UsageError("why"), cavebrowse.InternalError(KeyError("k"))]
    for error in errors:
        error.output = "step 1 ran"
        for twin in (pickle.loads(pickle.dumps(error)), copy.copy(error)):
            assert type(twin) is type(error) and str(twin) == str(error)
            assert (twin.code, twin.message, twin.output) == (
                error.code,
                error.message,
                "step 1 ran",
            )


@pytest.mark.parametrize("kind", [cavebrowse.Browser, cavebrowse.AsyncBrowser])
def test_the_options_of_a_browser(kind):
    for options in OPTIONS:
        kind(**options)
    with pytest.raises(cavebrowse.UsageError):
        kind(no_such_option=True)


def test_what_the_engine_and_memory_return():
    text = "INFO request was served\n" * 400
    short = cavebrowse.compress(text)
    memory = cavebrowse.Memory()
    fact = memory.supersede(memory.remember("The port is 8080").id, "The port is 9090")
    returned = {
        "compress": dataclasses.asdict(short),
        "detect": cavebrowse.detect(text),
        "retrieve": cavebrowse.retrieve(short.recovery_handle),
        "supersede": dataclasses.asdict(fact),
        "history": list(map(dataclasses.asdict, memory.history(fact.id))),
        "recall": dataclasses.asdict(memory.recall("port")),
        "forget": memory.forget(fact.id),
    }
    memory.close()
    assert_kept("python_results", shape(returned))


def test_results_are_plain_values():
    for make in (
        lambda: cavebrowse.Snapshot("text", None, 9, 1),
        lambda: cavebrowse.Changes("text", True, 1),
    ):
        result = make()
        assert str(result) == "text" and hash(result) == hash(make())
        assert pickle.loads(pickle.dumps(result)) == make()
