"""Reads again only those parts of a frame that have been touched, or finds that it cannot."""

from collections.abc import Iterator

from msgspec import structs

from a11y.tree import payload
from browse.capture import dom_changes, layout, merging, pseudos, roleless, sites, skeleton
from browse.capture.baseline import Baseline
from browse.capture.dom import Dom
from browse.capture.excerpt import Excerpt
from browse.capture.fingerprint import Fingerprint, FramePrint
from browse.capture.hovering import Pairs
from browse.capture.patch import Patch, patched
from browse.capture.patchwork import Patchwork
from browse.capture.reading import Reactions, Reading, Revision, changed_in_state, hide_secrets
from browse.capture.skeleton import Unfit
from browse.redaction import Secrets

_MOST_ROUNDS = 8
_EXCERPT_SIZES = 600, 12_000  # nodes. Between these, the most is a share of the document.
_SHARE = 0.4
_SMALL = 200  # nodes


async def reread(
    old: Reading, fingerprint: Fingerprint, secrets: Secrets, *, may_patch: bool
) -> Reading:
    frame, baseline, first = old.frame, old.baseline, old.first
    now = fingerprint.of(frame)
    if not baseline or now.opaque or now.has_long_text or now.setting != first.fingerprint.setting:
        raise Unfit
    if old.tree.document in secrets.fields:  # only a whole tree is cleared of them
        raise Unfit
    reactions = Reactions(frame, fingerprint, old)
    most = min(max(_EXCERPT_SIZES[0], int(len(first.dom.ids) * _SHARE)), _EXCERPT_SIZES[1])
    work = await _patchwork(old, baseline, now, most)
    listeners, revealed = await reactions.read()
    part = Excerpt(
        work, sites.find(work).union(_heard_anew(work, first, listeners, revealed.pairs)), most
    )
    if [*pseudos.numbering(part.then)] != [*pseudos.numbering(part.now)]:
        raise Unfit
    differences = dom_changes.differences(part.before, part.after)
    patch = await _patch(old, now, part, differences, secrets)
    # An earlier tree may show a password that has become known since.
    is_as_sent = not (patch.changed or secrets.pattern)
    if not (may_patch or is_as_sent):
        raise Unfit
    tree = structs.replace(old.tree, nodes=patch.nodes)
    new = old._replace(tree=tree, fingerprint=now, listeners=listeners, revealed=revealed)
    touched = _describe(first, new, baseline, part, secrets)
    touched.update(_elements_of(patch.changed, tree, old.tree))
    touched.update(old.revision.touched if old.revision else ())
    return new._replace(
        raw=old.raw if is_as_sent else old.source().then(patch.sent, patch.gone),
        revision=Revision(first, part.before, part.after, differences, touched),
    )


async def _patchwork(old: Reading, baseline: Baseline, now: FramePrint, most: int) -> Patchwork:
    """What has another size than it had is opened in the next round."""
    was = old.fingerprint
    has_new_values = (now.values, now.hidden_state) != (was.values, was.hidden_state)
    asked = {"haveFieldsChanged": has_new_values, "more": [], "most": most}
    for _ in range(_MOST_ROUNDS):
        told = await skeleton.ask(
            old.frame, baseline.ids, "skeleton", baseline.number, asked, now.styles
        )
        work = Patchwork(baseline, told, await pseudos.of(old.frame.session, told, baseline))
        if not work.wanted:
            return work
        asked["more"] = [*work.wanted.items()]
    raise Unfit


def _heard_anew(
    work: Patchwork, first: Reading, listeners: roleless.Listeners, pairs: Pairs
) -> Iterator[int]:
    """The places of the elements that listen, or show under the pointer, as they did not."""
    dom_ids = {each for pair in {*first.revealed.pairs} ^ {*pairs} for each in pair}
    if listeners != first.listeners:
        dom_ids.update(
            dom_id
            for dom_id in listeners.keys() | first.listeners.keys()
            if roleless.gist(listeners.get(dom_id)) != roleless.gist(first.listeners.get(dom_id))
        )
    for index in map(first.dom.index_of.get, filter(None, dom_ids)):
        if index is not None and (place := work.place_of(index)) is not None:
            if len(family := work.family(place)) > _SMALL:
                raise Unfit
            yield from family


async def _patch(
    old: Reading,
    now: FramePrint,
    part: Excerpt,
    differences: set[dom_changes.Fact],
    secrets: Secrets,
) -> Patch:
    last, after = old.revision, part.after
    stale = dom_changes.affected(
        [part.before, last.after] if last else [part.before],
        after,
        differences ^ last.differences if last else differences,
        await changed_in_state(old, now, part.before.ids, last.after.ids if last else ()),
        all_fields=now.hidden_state != old.fingerprint.hidden_state,
    )
    if stale is None:
        raise Unfit
    if not stale:
        return Patch(old.tree.nodes, {}, set(), set())
    generated = dom_changes.generated(after)
    patch = await patched(old.frame.session, old.tree, stale, generated, secrets.hide_in_json)
    if patch is None:
        raise Unfit
    return patch


def _describe(
    first: Reading, new: Reading, baseline: Baseline, part: Excerpt, secrets: Secrets
) -> set[int]:
    """Gives the tree its layout. Returns the ids of the elements that now read differently."""
    tallies = [baseline.tally.for_a_part(part.before.index_of) for _ in range(2)]
    described = []
    for reading, dom, tally in zip((first, new), (part.before, part.after), tallies, strict=True):
        tree = structs.replace(reading.tree, nodes=_nodes_in(reading.tree, dom))
        described.append(
            layout.describe(dom, tree, reading.listeners, reading.revealed.pairs, tally)
        )
    before, after = described
    if tallies[0].differs_elsewhere(tallies[1]):
        raise Unfit
    # A "show password" button makes it a plain field.
    passwords = after.passwords | new.tree.layout.passwords
    before.passwords = after.passwords = baseline.layout.passwords
    for password in layout.typed_passwords(part.after, passwords):
        secrets.add_found(password)
    for each in described:
        hide_secrets(each, secrets)
    new.tree.layout, changed = merging.merged(baseline.layout, before, after, part.core)
    new.tree.layout.passwords = passwords
    touched = changed | (passwords - baseline.layout.passwords)
    for dom, facts in ((part.before, before), (part.after, after)):
        for dom_id in changed:
            if str(dom_id) not in new.tree.nodes and (index := dom.index_of.get(dom_id)):
                touched.update(dom.ids[i] for i in (*dom.below(index), *dom.ancestors(index)))
            if f"g{dom_id}" in facts.grafts:
                touched.update(facts.grafts_before, facts.grafts_last)
    return touched


def _nodes_in(tree: payload.Frame, dom: Dom) -> dict[str, payload.RawNode]:
    return {node.id: node for node in filter(None, map(tree.nodes.get, map(str, dom.ids)))}


def _elements_of(names: set[str], *trees: payload.Frame) -> Iterator[int]:
    """Generated content counts as the element that it is in."""
    for tree in trees:
        for name in names:
            while name.startswith("-") and name in tree.nodes:
                name = tree.nodes[name].parent
            yield int(name or 0)
