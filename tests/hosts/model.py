"""A scripted model on loopback, in whichever format a host asks it."""

import json
import sys
import threading
import traceback
from http.server import ThreadingHTTPServer

from cavebrowse.llm.bodies import text_of
from tests.support.llm.formats import Malformed, format_of
from tests.support.llm.provider import KEY, Handler, Seen

PROMPT = "Do the scripted task."


class Model(ThreadingHTTPServer):
    """A script is a generator. It yields each reply's one part, and is sent the next request."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.play(iter(()))
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def play(self, script, needs_tools=True):
        self.script, self.needs_tools = script, needs_tools
        self.seen = []  # the task's requests
        self.others = []  # for titles, routing and the like
        self.faults = []
        self.is_done = False

    def answer(self, seen):
        try:
            self.seen.append(seen)
            return next(self.script) if len(self.seen) == 1 else self.script.send(seen)
        except StopIteration:
            self.is_done = True
        except Exception:  # noqa: BLE001 - the test raises it
            self.faults.append(traceback.format_exc())
        return "All done."

    def is_of_the_task(self, seen):
        has_tools = seen.body.get("tools") or b'"additional_tools"' in seen.raw
        return PROMPT.encode() in seen.raw and (has_tools or not self.needs_tools)

    def handle_error(self, *_):
        if not isinstance(sys.exception(), ConnectionError):  # hosts drop them as they exit
            self.faults.append(traceback.format_exc())

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(Handler):
    def do_POST(self):
        model, form = self.server, format_of(self.path)
        raw = text_of(self.sent(), self.headers.get("content-encoding", "")).encode()
        seen = Seen(self.path, {k.lower(): v for k, v in self.headers.items()}, raw)
        if not (form and raw and model.is_of_the_task(seen)):
            model.others.append(seen)
            if form and raw:
                return self.reply(form.reply(["{}"], 1, seen.body), seen.body)
            return self.whole(426 if self.headers["upgrade"] else 404, b"{}")
        try:
            form.check_history(seen.body, {})
            if KEY not in f"{self.headers}{self.path}":
                raise Malformed("no key")
        except Malformed as error:
            model.faults.append(f"the provider refused a request: {error}")
            model.others.append(seen)
            refusal = {"type": "invalid_request_error", "message": str(error)}
            return self.whole(400, json.dumps({"type": "error", "error": refusal}).encode())
        return self.reply(form.reply([model.answer(seen)], len(raw) // 4, seen.body), seen.body)

    do_GET = do_HEAD = do_POST
