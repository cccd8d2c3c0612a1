"""`install.py DIR UV`: puts each pinned host in a folder of its own, and links it in DIR/bin."""

import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

PINS = tomllib.loads(Path(__file__).with_name("pins.toml").read_text())
LEAST_NODE = (24, 16)  # OpenClaw's


def run(*command):
    subprocess.run(list(map(str, command)), check=True, timeout=1800)


def link(program, folder):
    (folder / program.name).unlink(missing_ok=True)
    (folder / program.name).symlink_to(program)


def node():
    program = shutil.which("node")
    version = subprocess.check_output([program, "-v"], text=True) if program else "v0"
    if tuple(map(int, version[1:].split("."))) < LEAST_NODE:
        sys.exit("the hosts need Node.js 24.16 or later; put it first on PATH")
    return Path(program)


def install(name, pin, folder, uv):
    """No package's own script runs here, outside the namespace. `isolated.sh` runs those needed."""
    stamp = folder / "pin"
    if not stamp.exists() or stamp.read_text() != str(pin):
        print("installing", *pin.values(), flush=True)
        if "npm" in pin:
            flags = ["--silent", "--no-audit", "--no-fund", "--ignore-scripts"]
            run("npm", "install", *flags, "--prefix", folder, pin["npm"])
        else:
            run(uv, "venv", "-q", "--allow-existing", "--python", sys.executable, folder)
            run(uv, "pip", "install", "-q", "--compile-bytecode", "--python", folder, pin["pip"])
        if script := pin.get("then"):
            package = folder / "node_modules" / pin["npm"].rpartition("@")[0]
            run(Path(__file__).with_name("isolated.sh"), folder.parent, "node", package / script)
        stamp.write_text(str(pin))
    return folder / ("node_modules/.bin" if "npm" in pin else "bin") / name


if __name__ == "__main__":
    root, uv = Path(sys.argv[1]).resolve(), sys.argv[2]
    if root.is_relative_to(Path(__file__).parents[2].resolve()):
        sys.exit("give a DIR outside the project")
    (programs := root / "bin").mkdir(parents=True, exist_ok=True)
    link(node().resolve(), programs)
    for name, pin in PINS.items():
        link(install(name, pin, root / name, uv), programs)
