"""The providers' documented formats: what each refuses, and how it replies and streams.

A reply is written as a list of parts: a string is text, and a pair is a tool's name and arguments.
"""

import hashlib
import json
from itertools import count

_ids = count()
BY_AN_OLDER_MODEL = "sig4"  # which is bound to nothing
UNBOUND = "Invalid `signature` in `thinking` block. The block is bound to a different conversation."


class Malformed(Exception):
    pass


def require(condition, message):
    if not condition:
        raise Malformed(message)


def check_tools(names, called):
    require(len(set(names)) == len(names), "tool names must be unique")
    require(not names or set(called) <= set(names), "a call names an undefined tool")


def halves(text):
    return [text[: len(text) // 2], text[len(text) // 2 :]]


def blocks(message, kind):
    content = message["content"]
    return [b for b in content if b["type"] == kind] if isinstance(content, list) else []


def essence(value):
    """Without what may differ from turn to turn: cache marks, and a text's two spellings."""
    if isinstance(value, list):
        return list(map(essence, value))
    if not isinstance(value, dict):
        return value
    kept = {key: essence(inner) for key, inner in value.items() if key != "cache_control"}
    if isinstance(kept.get("content"), str):
        kept["content"] = [{"type": "text", "text": kept["content"]}]
    return kept


def loaded_tools(body):
    return [tool for tool in body.get("tools", ()) if not tool.get("defer_loading")]


def signature(body, position):
    """Anthropic binds a thinking block to the system prompt, the tools and all earlier messages."""
    if body.get("thread"):
        return "kept"
    prefix = essence([body.get("system"), loaded_tools(body), body["messages"][:position]])
    return hashlib.sha256(json.dumps(prefix, sort_keys=True).encode()).hexdigest()[:16]


class Format:
    def check(self, body, kept):
        self.check_history(body, kept)
        check_tools(*self.tools_and_calls(body, kept))


class Messages(Format):
    history = "messages"

    def tools_and_calls(self, body, kept):
        require(all(t["input_schema"] for t in body.get("tools", ())), "input_schema is required")
        called = [b["name"] for message in body["messages"] for b in blocks(message, "tool_use")]
        return [tool["name"] for tool in body.get("tools", ())], called

    def check_history(self, body, kept):
        has_model = body.get("model") or body.get("anthropic_version")  # a cloud's is in the path
        require(has_model and body["max_tokens"], "model and max_tokens are required")
        waiting = []
        if previous := body.get("thread", {}).get("previous_message_id"):
            require("tools" not in body, "a thread's tools are given only when it is created")
            waiting = [b["id"] for b in blocks(kept[previous], "tool_use")]
        for position, message in enumerate(body["messages"]):
            if message["role"] == "system" and position:
                continue
            require(message["role"] in ("user", "assistant") and message["content"], "bad message")
            answered = [b["tool_use_id"] for b in blocks(message, "tool_result")]
            require(sorted(answered) == sorted(waiting), "tool_use needs its tool_result next")
            waiting = [b["id"] for b in blocks(message, "tool_use")]
            for b in blocks(message, "thinking"):
                require(b["thinking"] == "Hmm.", "thinking was changed")
                is_bound = b["signature"] in (signature(body, position), BY_AN_OLDER_MODEL)
                require(is_bound, f"messages.{position}: {UNBOUND}")
        require(not waiting, "tool_use needs its tool_result next")

    def reply(self, parts, size, body):
        signed = signature(body, len(body["messages"]))
        content = [{"type": "thinking", "thinking": "Hmm.", "signature": signed}] + [
            {"type": "text", "text": p}
            if isinstance(p, str)
            else {"type": "tool_use", "id": f"toolu_{next(_ids)}", "name": p[0], "input": p[1]}
            for p in parts
        ]
        usage = {"input_tokens": size, "output_tokens": 7}
        usage |= {"cache_read_input_tokens": 30, "cache_creation_input_tokens": 20}
        stop = "tool_use" if content[-1]["type"] == "tool_use" else "end_turn"
        about = {"id": f"msg_{next(_ids)}", "type": "message", "role": "assistant", "model": "m"}
        about["model"] = body.get("model", "m")
        return {**about, "content": content, "stop_reason": stop, "usage": usage}

    def events(self, reply):
        start = {"content": [], "stop_reason": None, "usage": reply["usage"] | {"output_tokens": 1}}
        yield {"type": "message_start", "message": reply | start}
        yield {"type": "ping"}
        for index, block in enumerate(reply["content"]):
            empty = {key: type(block[key])() for key in block.keys() - {"type", "id", "name"}}
            yield {"type": "content_block_start", "index": index, "content_block": block | empty}
            for key in sorted(empty, reverse=True):
                kind, field = ("input_json", "partial_json") if key == "input" else (key, key)
                whole = json.dumps(block[key]) if key == "input" else block[key]
                for piece in [whole] if key == "signature" else halves(whole):
                    delta = {"type": f"{kind}_delta", field: piece}
                    yield {"type": "content_block_delta", "index": index, "delta": delta}
            yield {"type": "content_block_stop", "index": index}
        delta = {"stop_reason": reply["stop_reason"], "stop_sequence": None}
        yield {"type": "message_delta", "delta": delta, "usage": {"output_tokens": 7}}
        yield {"type": "message_stop"}


class Chat(Format):
    history = "messages"

    def tools_and_calls(self, body, kept):
        calls = [call for message in body["messages"] for call in message.get("tool_calls") or ()]
        return ([each["function"]["name"] for each in of] for of in (body.get("tools", ()), calls))

    def check_history(self, body, kept):
        waiting = []
        for message in body["messages"]:
            if message["role"] == "tool":
                require(message["tool_call_id"] in waiting, "a tool message answers no call")
                require(isinstance(message["content"], str | list), "content must be text")
                waiting.remove(message["tool_call_id"])
            else:
                require(not waiting, "tool_calls must be followed by tool messages")
                require(message.get("tool_calls") != [], "tool_calls must not be empty")
                waiting = [call["id"] for call in message.get("tool_calls") or ()]
        require(not waiting, "tool_calls must be followed by tool messages")

    def reply(self, parts, size, body):
        functions = [
            {"name": p[0], "arguments": json.dumps(p[1])} for p in parts if isinstance(p, tuple)
        ]
        calls = [{"id": f"call_{next(_ids)}", "type": "function", "function": f} for f in functions]
        text = "".join(part for part in parts if isinstance(part, str)) or None
        message = {"role": "assistant", "content": text, **({"tool_calls": calls} if calls else {})}
        choice = {
            "index": 0,
            "message": message,
            "finish_reason": "tool_calls" if calls else "stop",
        }
        usage = {"prompt_tokens": size + 30, "completion_tokens": 7, "total_tokens": size + 37}
        usage["prompt_tokens_details"] = {"cached_tokens": 30}
        about = {"id": f"chatcmpl-{next(_ids)}", "object": "chat.completion", "model": "m"}
        return {**about, "created": 1, "choices": [choice], "usage": usage}

    def events(self, reply):
        def chunk(delta, finish=None):
            return about | {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}

        about = reply | {"object": "chat.completion.chunk", "usage": None}
        [choice] = reply["choices"]
        yield chunk({"role": "assistant"})
        for piece in filter(None, halves(choice["message"]["content"] or "")):
            yield chunk({"content": piece})
        for index, call in enumerate(choice["message"].get("tool_calls", ())):
            opening = {"index": index, "function": call["function"] | {"arguments": ""}}
            yield chunk({"tool_calls": [call | opening]})
            for piece in halves(call["function"]["arguments"]):
                yield chunk({"tool_calls": [{"index": index, "function": {"arguments": piece}}]})
        yield chunk({}, choice["finish_reason"])
        yield about | {"choices": [], "usage": reply["usage"]}
        yield "[DONE]"


class Responses(Format):
    history = "input"

    def tools_and_calls(self, body, kept):
        calls = [item for item in self._items(body, kept) if item.get("type") == "function_call"]
        return ([each["name"] for each in of] for of in (body.get("tools", ()), calls))

    def _items(self, body, kept):
        items = [] if isinstance(body["input"], str) else body["input"]
        if "previous_response_id" in body:
            items = kept[body["previous_response_id"]]["output"] + items
        return items

    def check_history(self, body, kept):
        items = self._items(body, kept)
        calls = [item for item in items if item.get("type") == "function_call"]
        answered = [i["call_id"] for i in items if i.get("type") == "function_call_output"]
        require(sorted(answered) == sorted(c["call_id"] for c in calls), "no output for a call")
        ids = [item["id"] for item in items if "id" in item]
        require(len(set(ids)) == len(ids), "duplicate item")

    def reply(self, parts, size, body):
        def item(part):
            about = {"id": f"item_{next(_ids)}", "status": "completed"}
            if isinstance(part, str):
                content = [{"type": "output_text", "text": part, "annotations": []}]
                return about | {"type": "message", "role": "assistant", "content": content}
            if isinstance(part, dict):  # a call of another kind
                return about | {"call_id": f"call_{next(_ids)}", **part}
            call = {"call_id": f"call_{next(_ids)}", "arguments": json.dumps(part[1])}
            return about | {"type": "function_call", "name": part[0], **call}

        reasoning = {"type": "reasoning", "id": f"rs_{next(_ids)}", "summary": []}
        usage = {"input_tokens": size + 30, "output_tokens": 7, "total_tokens": size + 37}
        usage["input_tokens_details"] = {"cached_tokens": 30}
        about = {"id": f"resp_{next(_ids)}", "object": "response", "status": "completed"}
        output = [reasoning, *map(item, parts)]
        return {**about, "output": output, "tools": body.get("tools", []), "usage": usage}

    def events(self, reply):
        for number, (kind, event) in enumerate(self._events(reply)):
            yield {"type": f"response.{kind}", "sequence_number": number, **event}

    def _events(self, reply):
        yield (
            "created",
            {"response": reply | {"status": "in_progress", "output": [], "usage": None}},
        )
        for index, item in enumerate(reply["output"]):
            empty = {key: type(item[key])() for key in item.keys() & {"content", "arguments"}}
            yield "output_item.added", {"output_index": index, "item": item | empty}
            at = {"output_index": index, "item_id": item["id"]}
            is_function = item["type"] == "function_call"
            for piece in filter(None, halves(item["arguments"] if is_function else "")):
                yield "function_call_arguments.delta", at | {"delta": piece}
            for part in item.get("content", ()):
                yield "content_part.added", at | {"content_index": 0, "part": part | {"text": ""}}
                for piece in halves(part["text"]):
                    yield (
                        "output_text.delta",
                        at | {"content_index": 0, "delta": piece, "logprobs": []},
                    )
            yield "output_item.done", {"output_index": index, "item": item}
        yield "completed", {"response": reply}


class Gemini(Format):
    history = "contents"

    def tools_and_calls(self, body, kept):
        parts = [part for content in body["contents"] for part in content["parts"]]
        names = [each["name"] for t in body.get("tools", ()) for each in t["functionDeclarations"]]
        return names, [part["functionCall"]["name"] for part in parts if "functionCall" in part]

    def check_history(self, body, kept):
        waiting = []
        for content in body["contents"]:
            require(content["role"] in ("user", "model") and content["parts"], "bad content")
            results = [p["functionResponse"] for p in content["parts"] if "functionResponse" in p]
            require([r["name"] for r in results] == waiting, "responses must match the calls")
            require(all(isinstance(r["response"], dict) for r in results), "response is an object")
            calls = [part for part in content["parts"] if "functionCall" in part]
            require(not calls or calls[0].get("thoughtSignature"), "missing thought_signature")
            waiting = [call["functionCall"]["name"] for call in calls]
        require(not waiting, "responses must match the calls")

    def reply(self, parts, size, body):
        parts = [
            {"text": p} if isinstance(p, str) else {"functionCall": {"name": p[0], "args": p[1]}}
            for p in parts
        ]
        next((part for part in parts if "functionCall" in part), {})["thoughtSignature"] = "c2ln"
        candidate = {"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}
        usage = {"promptTokenCount": size + 30, "cachedContentTokenCount": 30}
        usage |= {"candidatesTokenCount": 4, "thoughtsTokenCount": 3}
        return {"candidates": [candidate], "usageMetadata": usage}

    def events(self, reply):
        *parts, last = reply["candidates"][0]["content"]["parts"]
        for part in parts:
            yield reply | {"candidates": [{"content": {"role": "model", "parts": [part]}}]}
        ending = {"content": {"role": "model", "parts": [last]}, "finishReason": "STOP"}
        yield reply | {"candidates": [ending]}


_FORMATS = {
    "/messages": Messages(),
    ":rawPredict": Messages(),
    ":streamRawPredict": Messages(),
    "/invoke": Messages(),
    "/chat/completions": Chat(),
    "/responses": Responses(),
    ":generateContent": Gemini(),
    ":streamGenerateContent": Gemini(),
}


def format_of(path):
    endings = (form for end, form in _FORMATS.items() if path.partition("?")[0].endswith(end))
    return next(endings, None)
