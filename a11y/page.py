"""One look at a page, with everything that is derived from it."""

from functools import cached_property
from typing import Any

from a11y.lines.flow import lay_out
from a11y.lines.line import Line, LineKey, keys_of
from a11y.tree.build import build
from a11y.tree.hints import name_the_unnamed
from a11y.tree.links import merge_card_links
from a11y.tree.node import Key, Node
from a11y.tree.omissions import gestures, omissions
from a11y.tree.payload import Frame


class Page:
    def __init__(self, frames: list[Frame], status: int = 0) -> None:
        self.root = build(frames)
        self.documents = [frame.document for frame in frames]
        self.title = self.root.name
        self.url = self.root.url
        self.status = status
        controls = [node for node in self.root.walk() if node.control]
        merge_card_links(controls)
        controls = [node for node in controls if node.control]
        name_the_unnamed(controls)
        self.controls: dict[Key, Node] = {control.key: control for control in controls}
        self.lines = lay_out(self.root)
        layouts = [frame.layout for frame in frames]
        self.omissions, self.gestures = omissions(layouts), gestures(layouts)
        self.derived: dict[str, Any] = {}  # indexes, kept for as long as this look is

    @cached_property
    def line_keys(self) -> dict[Line, LineKey]:
        return keys_of(self.lines)

    @cached_property
    def line_of(self) -> dict[Key, Line]:
        """The line on which each control stands."""
        return {control.key: line for line in self.lines.walk() for control in line.controls()}

    @cached_property
    def elements(self) -> dict[Key, Node]:
        return {node.key: node for node in self.root.walk() if node.children} | self.controls
