"""Check `fill`, `type`, `select` and the view in real editors and custom selects.

Each trial is judged by what the widget's own API says that it holds. Give a node_modules folder:

  npm install esbuild codemirror5@npm:codemirror@5 codemirror @codemirror/lang-javascript \\
    monaco-editor prosemirror-example-setup prosemirror-schema-basic react react-dom \\
    react-select tom-select choices.js
"""

import argparse
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from bundling import bundle, can_bundle
from driving import Command, Lost, controls, driving

LINES_IN_VIEW = 10

Trial = Callable[[Command], None]


def require(what: str, got: object, wanted: object) -> None:
    if got != wanted:
        raise Lost(f"{what} {got!r:.80}")


def write(command: Command, *steps: tuple[str, str]) -> None:
    wanted = "old text"
    for action, text in steps:
        said = command("act", "textbox", action, "--", text)
        wanted = text if action == "fill" else wanted + text
        require("it holds", command.evaluate("held()"), wanted)
        require("a false note:", "changed the text" in said, False)
    (field,) = controls(command("snapshot", "--full"), "textbox")
    if wanted.count("\n") < LINES_IN_VIEW:
        require("the view shows", field.value, wanted)


def choose(command: Command, *names: str) -> None:
    field = controls(command("snapshot", "--full"), "combobox")[0]
    for name in names:
        command("act", field.uid, "select", name)
    require("it holds", command.evaluate("held()"), names[-1])
    require("the view shows it:", names[-1] in command("snapshot", "--full"), True)


def choose_two(command: Command) -> None:
    field = controls(command("snapshot", "--full"), "combobox")[0]
    command("act", field.uid, "select", "Ana", "Gita Tanaka")
    require("it holds", command.evaluate("held()"), "Ana,Gita Tanaka")


def choose_nobody(command: Command) -> None:
    before = command.evaluate("held()")
    try:
        choose(command, "Gita")
    except Lost as refusal:
        require("the refusal is", "has no option" in str(refusal) or refusal, True)
    require("it holds", command.evaluate("held()"), before)


def writing(*steps: tuple[str, str]) -> Trial:
    return lambda command: write(command, *steps)


EDITING: dict[str, Trial] = {
    "view": writing(),
    "fill": writing(("fill", "new words")),
    "fill nothing": writing(("fill", "")),
    "fill indented": writing(("fill", "def f(x):\n    if x:\n        return 1\n\n    return 2")),
    "fill brackets": writing(("fill", 'f([{"a": \'b\'}], "<i>(')),
    "fill scripts": writing(("fill", "山田 Zoë 🦊")),
    "fill 300 lines": writing(("fill", "\n".join(f"line {n}" for n in range(300))), ("fill", "x")),
    "type": writing(("type", " and more")),
    "type brackets": writing(("fill", ""), ("type", 'f("a", [1])')),
    "type lines": writing(("type", ";\nnext")),
}
CHOOSING: dict[str, Trial] = {
    "select": lambda command: choose(command, "Ana"),
    "select far": lambda command: choose(command, "Gita Tanaka"),
    "select again": lambda command: choose(command, "Ana Lima", "Ana", "Ana"),
    "select missing": choose_nobody,
}
TRIALS: dict[str, dict[str, Trial]] = {
    **dict.fromkeys(("codemirror5", "codemirror6", "monaco", "monaco?textarea"), EDITING),
    "prosemirror": EDITING,
    **dict.fromkeys(("react-select", "react-select?plain", "tom-select", "choices"), CHOOSING),
    **{
        f"{name}?multiple": {"select two": choose_two}
        for name in ("react-select", "tom-select", "choices")
    },
}


def loss(command: Command, widget: str, trial: Trial) -> str:
    name, mark, variant = widget.partition("?")
    try:
        command("snapshot", f"{command.site}/{name}.html{mark}{variant}")
        trial(command)
    except (Lost, LookupError, ValueError) as why:
        return str(why)
    return ""


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("node_modules", type=Path)
    parser.add_argument("--only", action="append", choices=TRIALS, metavar="WIDGET")
    args = parser.parse_args()
    if not can_bundle(args.node_modules):
        parser.error(f"{args.node_modules} holds no esbuild; see --help for what to install")
    widgets = args.only or list(TRIALS)
    lost = 0
    with tempfile.TemporaryDirectory() as folder, driving(Path(folder)) as command:
        bundle(args.node_modules, {w.partition("?")[0] for w in widgets}, Path(folder))
        print("| Widget | Passed | Losses |\n|---|---|---|")
        for widget in widgets:
            trials, run = TRIALS[widget], partial(loss, command, widget)
            losses = [f"{name}: {why}" for name, trial in trials.items() if (why := run(trial))]
            lost += len(losses)
            passed = f"{len(trials) - len(losses)}/{len(trials)}"
            print(f"| {widget} | {passed} | {'; '.join(losses)} |", flush=True)
    return 1 if lost else 0


if __name__ == "__main__":
    sys.exit(main())
