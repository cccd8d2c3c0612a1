"""One request of a client, and the requests to the provider that it takes. No sockets."""

import json
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from functools import reduce

from cavebrowse import tokens
from cavebrowse.llm import bodies, overhead, recovery, usage
from cavebrowse.llm.blocks import digest
from cavebrowse.llm.dialects import Endpoint
from cavebrowse.llm.dialects.base import Json, ToolCall
from cavebrowse.llm.journal import USAGE
from cavebrowse.llm.ledger import Hidden
from cavebrowse.llm.rewrite import Options, Rewrite
from cavebrowse.llm.shortener import Decision, Shortener
from cavebrowse.llm.splice import Splice, dumped
from cavebrowse.store import StoreError

OPT_OUT = "x-cave-transforms"
_ROUNDS = 3
_BOUND_ROUNDS = 8  # where there is no way back to the original
_REFUSALS = (400, 404, 422)
_MOST_HANDLES = 20  # clients limit the size of headers


class Exchange:
    """Send `body`. While `intercepts` holds, show the replies to `digest` and not to the client."""

    def __init__(self, shortener: Shortener, endpoint: Endpoint, body: bytes) -> None:
        self.dialect = endpoint.dialect
        self.body = self._original = body
        self.intercepts = False
        self._shortener = shortener
        self._endpoint = endpoint
        self._decision = Decision([], "unreadable")
        self._hidden: list[Json] = []
        self._rounds = 0
        self._usages: list[Json] = []
        self._counts: Counter[str] = Counter()
        self._is_closed = False
        self._is_bound = False
        self._has_given_up = False
        self._server = ""
        self._answered: list[tuple[bytes, int]] = []  # each body, and the tokens that it saved

    @property
    def is_changed(self) -> bool:
        return self.body is not self._original

    def prepare(self, headers: Mapping[str, str], options: Options) -> None:
        """Whatever goes wrong here, the original is sent."""
        try:
            text = bodies.text_of(self._original, headers.get("content-encoding", ""))
            self._rewrite = Rewrite(self._shortener, self._endpoint, text, options)
        except Exception:  # noqa: BLE001
            return
        self._server, self._is_bound = options.server, self._rewrite.is_bound
        is_signed = headers.get("authorization", "").startswith("AWS4-")
        reason = "record" if options.record else "opted_out" * (is_signed or _opts_out(headers))
        try:
            if is_signed or (reason and not self._is_bound):
                self._rewrite.leave_whole(reason)
                self._give_up(reason)
            else:
                body, self._decision = self._rewrite.apply(reason)
                self.body, self.intercepts = body or self._original, self._rewrite.adds_tool
        except Exception:  # noqa: BLE001
            self._give_up("failure")

    def retries(self, status: int) -> bool:
        """After an error: whether our tool may be its cause, so the original is to be sent."""
        if self.intercepts and status in _REFUSALS and not self._is_bound:
            self._give_up("rejected")
            return True
        return False

    def digest(self, reply: Json, shown: Json | None = None) -> bool:
        """True if this reply ends the exchange; otherwise send `body` again.

        `shown` is the reply as a joined stream has given it to the client.
        """
        self.count(self.dialect.usage_in(reply))
        if not self.intercepts:
            self._note_kept(reply, shown or reply, [])
            return True
        turn = self.dialect.turn(reply)
        signatures = self.dialect.signatures(turn)
        self._rewrite.offer.bind(signatures)
        self._is_bound |= bool(signatures and shown)  # a stream's client has them already
        calls = self._rewrite.history.calls(turn)
        ours = [call for call in calls if call.is_ours]
        if ours and (not self.dialect.awaits_tools(reply) or self._rounds >= _BOUND_ROUNDS):
            self._recall_as_far_as_it_went(turn, shown or reply)
            return True
        if ours and len(ours) == len(calls):
            self._go_on(turn, ours)
            return False
        self._remember(reply, calls, shown or reply)
        return True

    def finish(self, content: bytes, encoding: str = "") -> bytes | None:
        """The client's copy of a whole reply, or None if `body` is to be sent again."""
        is_plain = False
        try:
            text = bodies.text_of(content, encoding)
            is_plain = not self._usages and recovery.NAME not in text
            reply = json.loads(text)
            if not self.digest(reply):
                return None
            if is_plain:
                return content
            if self.intercepts:
                self.dialect.remove_our_calls(reply)
            if total := self.usage():
                reply[self.dialect.usage_key] = total
            return dumped(reply).encode()
        except Exception:  # noqa: BLE001 - whatever goes wrong, the original is sent
            if is_plain or not self.intercepts:
                return content
            self._give_up("failure")
            return None

    @property
    def has_rounds(self) -> bool:
        return bool(self._usages)

    def count(self, reported: Json) -> None:
        """Note one successful request to the provider."""
        self._usages.append(reported)
        counts = self._decision.counts()
        self._answered.append((self.body, counts["tokens_before"] - counts["tokens_after"]))

    def usage(self) -> Json:
        """Of all rounds, since all of them are billed."""
        return reduce(usage.added, self._usages, {})

    def report(self) -> dict[str, str]:
        """Headers for the client."""
        handles = list(dict.fromkeys(form.handle for form in self._decision.forms if form))
        counts = self._decision.counts()
        before, after = counts["tokens_before"], counts["tokens_after"]
        fields = {
            "tokens-before": before,
            "tokens-after": after,
            "compression-ratio": tokens.ratio(before, after),
            "recovery-handle": ",".join(handles[-_MOST_HANDLES:]),
            "basis": tokens.BASIS,
        }
        return {f"x-caveman-{name}": str(value) for name, value in fields.items() if handles}

    def close(self) -> None:
        if self._is_closed:
            return
        self._is_closed = True
        if self._has_given_up and self._endpoint.answers:
            with suppress(StoreError):
                self._keep_to_the_original()
        self._counts.update(self._decision.counts())
        for reported in self._usages if self._endpoint.answers else ():
            self._counts.update(dict(zip(USAGE, self.dialect.usage(reported), strict=True)))
            self._counts.update(requests_sent=1, without_usage=int(not reported))
        with suppress(ValueError, LookupError, TypeError, AttributeError):
            self._counts["tokens_added"] = self._tokens_added()
        self._shortener.journal.add(self._counts)

    def _tokens_added(self) -> int:
        if not self._endpoint.answers or self._decision.outcome == "record":
            return 0
        # The decision's saving is counted for the first round alone.
        return sum(
            overhead.added(self.dialect, body.decode(), self._server, 0 if n else saved)
            for n, (body, saved) in enumerate(self._answered)
        )

    def _keep_to_the_original(self) -> None:
        """Once the original is answered, later turns must build on it."""
        outcome, ledger = self._decision.outcome, self._shortener.ledger
        is_answered = any(body is self.body for body, _ in self._answered)
        if is_answered and (outcome == "rejected" or self.dialect.binds_thinking):
            ledger.withdraw(self._rewrite.keys)
            self._rewrite.offer.settle(False)
        elif is_answered or outcome == "failure":  # if it was refused too, it was no better
            ledger.withdraw(self._rewrite.new_keys)

    def _go_on(self, turn: list[Json], calls: list[ToolCall]) -> None:
        self._rounds += 1
        if self._rounds > _ROUNDS and not self._is_bound:
            return self._give_up("rejected")
        items = [*turn, *self.dialect.answering([self._answer(call) for call in calls])]
        splice, path = Splice(self.body.decode()), (self.dialect.history,)
        if isinstance(self._rewrite.request.get(path[0]), str) and not self._hidden:
            splice.replace(path, [*self.dialect.items(self._rewrite.request), *items])
        else:
            splice.extend(path, items)
        if self._rounds == _BOUND_ROUNDS:
            splice.put("tool_choice", {"type": "none"})  # which thinking is not bound to
        self.body = splice.result()
        self._hidden += items
        return None

    def _remember(self, reply: Json, calls: list[ToolCall], shown: Json) -> None:
        """Calls of ours beside the client's are answered when its own results come back."""
        answers: list[tuple[int, Json]] = []
        for position, call in enumerate(calls):
            if call.is_ours:
                answers.append((position - len(answers), self._answer(call)))
        history, ledger = self._rewrite.history, self._shortener.ledger
        if self._hidden or answers:
            hidden = Hidden([*self._hidden, *self.dialect.turn(reply)], answers)
            ledger.hide(history.keys(-1, self.dialect.turn(shown))[0], hidden)
        self._note_kept(reply, shown, answers)

    def _recall_as_far_as_it_went(self, turn: list[Json], shown: Json) -> None:
        """A reply that ends in a call of ours still has thinking that follows the hidden rounds."""
        if self._hidden and self.dialect.signatures(turn):
            reply = {"content": turn[0]["content"]}
            self.dialect.remove_our_calls(reply)
            self._remember(reply, [], shown)

    def _note_kept(self, reply: Json, shown: Json, answers: list[tuple[int, Json]]) -> None:
        if kept := self.dialect.kept_as(reply):
            self._shortener.ledger.hide(digest(shown["id"]), Hidden([], answers, kept))

    def _answer(self, call: ToolCall) -> Json:
        self._counts["retrievals"] += 1
        return self.dialect.answer(call, recovery.answer(call.arguments, self._shortener.store))

    def _give_up(self, reason: str) -> None:
        self._has_given_up = True
        self.body = self._rewrite.fallback or self._original
        self.intercepts, self._decision = False, Decision([], reason)


def _opts_out(headers: Mapping[str, str]) -> bool:
    return "caveman.pass-through.v1" in headers.get(OPT_OUT, "").lower()
