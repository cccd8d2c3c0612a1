"""Keeping secrets: the commands, the keyring, the file and the variables."""

import json
import os
import pty
import subprocess
import time

import pytest

from cavebase.errors import CaveError
from cavebrowse.secrets import codes
from cavebrowse.secrets.vault import Vault
from tests.support.cli import PROGRAM

SITE = "https://shop.example"
RFC_SEED = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ"
BACKEND = """
import json, os, keyring.backend
FILE = os.path.join(os.path.dirname(__file__), "ring.json")
class Ring(keyring.backend.KeyringBackend):
    priority = 1
    def get_password(self, service, name):
        if os.path.exists(FILE + ".locked"):
            raise keyring.errors.KeyringLocked()
        return json.load(open(FILE)).get(name)
    def set_password(self, service, name, value):
        held = json.load(open(FILE)) | {name: value}
        with open(FILE, "w") as file:
            json.dump({k: v for k, v in held.items() if v}, file)
    def delete_password(self, service, name):
        self.set_password(service, name, None)
"""


def value_of(cli, name, **env):
    vault = Vault(cli.env["CAVEMAN_HOME"], cli.env | env)
    return vault.value(vault.find(name))


def test_set_list_and_remove(cli):
    said = cli(
        "secret", "set", "Shop-Admin", "--origin", "Shop.example/login?x=1", stdin=b"two words \n"
    )
    assert said == f"kept shop_admin for {SITE} in a file that only you can read\n"
    assert value_of(cli, "SHOP_ADMIN") == "two words "
    assert cli("secret", "list") == f"secret shop_admin {SITE} {{file}}\n(1 secret)\n"
    (file,) = (cli.home / ".caveman/private/secrets").iterdir()
    assert (file.stat().st_mode & 0o777, file.parent.stat().st_mode & 0o777) == (0o600, 0o700)
    assert json.loads(file.read_text())["version"] == 1
    cli("secret", "remove", "shop-admin")
    assert cli.json("secret", "list") == {"secrets": []}
    cli.fails("cave_unknown_secret", "secret", "remove", "shop-admin")


def test_the_prompt_does_not_echo(cli):
    ours, theirs = pty.openpty()
    command = [PROGRAM, "secret", "set", "shop", "--origin", SITE]
    with subprocess.Popen(
        command, stdin=theirs, stdout=theirs, stderr=theirs, env=cli.env, start_new_session=True
    ) as process:
        shown = os.read(ours, 200)
        os.write(ours, b"correct horse\n")
        assert process.wait(30) == 0
        shown += os.read(ours, 2000)
    os.close(ours), os.close(theirs)
    assert b"not shown" in shown and b"horse" not in shown
    assert value_of(cli, "shop") == "correct horse"


def test_a_value_as_windows_saves_it(cli):
    cli("secret", "set", "a", "--origin", SITE, stdin="\ufeffpässword\r\n".encode())
    assert value_of(cli, "a") == "pässword"


@pytest.mark.parametrize(
    ("words", "given", "cause"),
    [
        (["a", "hunter22", "--origin", SITE], b"", "never an argument"),
        (["a"], b"hunter22", "--origin"),
        (["a", "--origin", "*.example.com"], b"hunter22", "not one origin"),
        (["a", "--origin", SITE], b"hunter22\nmore", "one line"),
        (["a", "--origin", SITE], "hunter22".encode("utf-16"), "not UTF-8"),
        (["a", "--origin", SITE, "--totp"], b"hunter22", "base32"),
        (["../hunter22", "--origin", SITE], b"x", "not a name"),
    ],
)
def test_bad_input_is_refused_without_being_quoted(cli, words, given, cause):
    error = cli.fails("cave_invalid_arguments", "secret", "set", *words, stdin=given, status=2)
    assert cause in error and "hunter22" not in error
    assert Vault(cli.env["CAVEMAN_HOME"], {}).names() == []


def test_the_keyring_comes_first(cli, tmp_path):
    (tmp_path / "ring.py").write_text(BACKEND)
    (ring := tmp_path / "ring.json").write_text("{}")
    env = {"PYTHONPATH": str(tmp_path), "PYTHON_KEYRING_BACKEND": "ring.Ring"}
    for value in (b"first one", b"second one"):
        assert "keyring" in cli("secret", "set", "a", "--origin", SITE, stdin=value, env=env)
    assert list(json.loads(ring.read_text()).values()) == ["second one"]
    assert "one" not in (cli.home / ".caveman/private/secrets/a.json").read_text()
    assert value_of(cli, "a", **env) == "second one"
    with pytest.raises(CaveError, match="cannot be reached from here"):
        value_of(cli, "a")
    (lock := tmp_path / "ring.json.locked").touch()
    with pytest.raises(CaveError, match="unlock it"):
        value_of(cli, "a", **env)
    lock.unlink()
    cli("secret", "remove", "a", env=env)
    assert ring.read_text() == "{}"


def test_variables(tmp_path):
    given = {"SHOP": "pass\n", "SHOP_ORIGIN": f"{SITE}, http://localhost:3000/", "LOOSE": "word"}
    given |= {"SHOP_TOTP": RFC_SEED, "SHOP_TOTP_ORIGIN": SITE, "SHOP_TOTP_TOTP": "1"}
    vault = Vault(str(tmp_path), {f"CAVEMAN_SECRET_{name}": value for name, value in given.items()})
    assert vault.names() == ["loose", "shop", "shop_totp"]
    assert vault.find("shop")[1:] == ((SITE, "http://localhost:3000"), False, "variable")
    assert vault.value(vault.find("shop")) == "pass" and vault.find("shop-totp").is_totp
    with pytest.raises(CaveError, match="set CAVEMAN_SECRET_LOOSE_ORIGIN"):
        vault.find("loose")


@pytest.mark.parametrize(("content", "cause"), [("{", "damaged"), ('{"version": 2}', "newer")])
def test_a_file_that_cannot_be_read_is_named(cli, content, cause):
    (folder := cli.home / ".caveman/private/secrets").mkdir(parents=True)
    (folder / "a.json").write_text(content)
    assert cause in cli("secret", "list")


@pytest.mark.parametrize(
    ("seed", "code"),
    [
        (RFC_SEED, "287082"),
        ("gezd gnbv gy3t qojq-gezd gnbv gy3t qojq==", "287082"),
        (f"otpauth://totp/Shop:a%40b.example?secret={RFC_SEED}&issuer=Shop&digits=8", "94287082"),
    ],
)
def test_codes_match_rfc_6238(seed, code):
    assert codes.generator(seed).at(59) == code


def test_a_code_that_is_about_to_end_is_not_used(monkeypatch):
    waits = []
    for now in (31, 58.5):
        monkeypatch.setattr(time, "time", lambda now=now: now)
        waits.append(codes.wait_for(codes.generator(RFC_SEED)))
    assert waits == [0, 1.5]
