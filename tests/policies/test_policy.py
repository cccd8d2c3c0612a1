import pytest
from hypothesis import given
from hypothesis import strategies as st

from cavebase.errors import DeniedError, UsageError
from policies.policy import Policy, read_policy

HOSTS = ("a.example", "b.a.example", "c.example", "169.254.0.1")
ACTIONS = ("click", "upload", "eval")
FILES = ("/a/file", "/a/b/file", "/ab/file", "/c/file")


def policy(**settings):
    return read_policy(settings, ACTIONS, str)


def some(*choices):
    return st.lists(st.sampled_from(choices), max_size=3)


POLICIES = st.fixed_dictionaries(
    {},
    optional={
        "allow_domain": some(*HOSTS, "*", "*.a.example"),
        "deny_domain": some(*HOSTS, "*.a.example"),
        "read_only": st.booleans(),
        "deny_action": some(*ACTIONS),
        "root": some("/", "/a", "/a/b", "/c"),
    },
).map(lambda settings: policy(**settings))


def permitted(rules):
    found = set()
    for check, cases in (
        (rules.domains.check, HOSTS),
        (rules.check_action, ACTIONS),
        (rules.check_change, ["act"]),
        (rules.check_file, FILES),
    ):
        for case in cases:
            try:
                check(case)
            except DeniedError:
                continue
            found.add(case)
    return found


@given(POLICIES, POLICIES)
def test_a_project_never_loosens_the_users_policy(user, project):
    both = permitted(user.tightened(project.untrusted()))
    assert both <= permitted(user)
    assert both - {HOSTS[3]} <= permitted(project)  # the user may have lifted the default


def test_what_each_rule_takes_away():
    def lost(**settings):
        return permitted(Policy()) - permitted(policy(**settings))

    assert lost(read_only=False, deny_domain=[]) == set()
    assert lost(read_only=True) == {"act"}
    assert lost(deny_action="Upload, eval") == {"upload", "eval"}
    assert lost(root="/a") == {"/ab/file", "/c/file"}
    assert lost(root=[]) == set(FILES)
    assert lost(allow_domain=[]) == set(HOSTS[:3])
    assert lost(allow_domain="*.a.example", deny_domain="a.example") == {"a.example", "c.example"}


def test_only_its_exact_name_lifts_the_denial_of_a_reserved_host():
    assert HOSTS[3] in permitted(policy(allow_domain=["*", HOSTS[3]]))
    assert HOSTS[3] not in permitted(policy(allow_domain=["*", "169.254.*"]))
    assert HOSTS[3] not in permitted(policy(allow_domain=HOSTS[3], deny_domain="169.254.*"))


@pytest.mark.parametrize(
    "settings",
    [
        {"chrome": "/bin/sh"},
        {"allow_domains": ["a.example"]},
        {"read_only": "false"},
        {"deny_domain": [1]},
        {"deny_domain": {"a": "b"}},
        {"allow_domain": ""},
        {"root": [" "]},
        {"deny_domain": ["a"] * 1001},
    ],
)
def test_a_mistake_names_its_key(settings):
    with pytest.raises(UsageError, match=next(iter(settings))):
        policy(**settings)
