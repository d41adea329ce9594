"""A scripted OpenAI-compatible server on loopback. It can fail in the ways that real ones do."""

import json
import re
import socket
import struct
import threading
from collections import deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

REPLY = "What have you tried so far?"
SUMMARY = "SUMMARY: The student is working through the exercise.\nSTYLE: Short and informal."
USAGE = {"prompt_tokens": 11, "completion_tokens": 7, "total_tokens": 18}
REVIEWER = "reviewer"
HANG, RESET = object(), object()


@dataclass
class Raw:
    """This body, whatever was asked."""

    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Stream:
    """These server-sent events. A callable among them is run at that point, to hold the stream."""

    events: list


@dataclass
class Received:
    path: str
    headers: dict
    body: dict
    data: bytes

    @property
    def system(self):
        return self.body["messages"][0]["content"]

    @property
    def text(self):
        return "\n".join(message.get("content") or "" for message in self.body["messages"])

    @property
    def offered(self):
        return [tool["function"]["name"] for tool in self.body.get("tools", ())]

    @property
    def observations(self):
        return [message["content"] for message in self.body["messages"] if message["role"] == "tool"]

    @property
    def is_summary(self):
        return "SUMMARY:" in self.system

    @property
    def is_understanding(self):
        return '"at_risk"' in self.system

    @property
    def is_review(self):
        return self.body["model"] == REVIEWER

    @property
    def asks_verdict(self):
        return self.is_review and '{"verdict"}' in self.system


def completion(content, finish="stop", **fields):
    message = {"role": "assistant", "content": content, **fields}
    choice = {"index": 0, "message": message, "finish_reason": finish}
    return {
        "id": "c",
        "object": "chat.completion",
        "created": 0,
        "model": "m",
        "choices": [choice],
        "usage": USAGE,
    }


def chunk(content=None, finish=None, **fields):
    choice = {"index": 0, "delta": {"content": content, **fields}, "finish_reason": finish}
    return {"id": "c", "object": "chat.completion.chunk", "created": 0, "model": "m", "choices": [choice]}


@dataclass
class Calls:
    tool_calls: list
    fields: dict


def calls(*wanted, **fields):
    """Tool calls, each a name and its arguments, whole or streamed as the request asks."""
    return Calls(
        [
            {
                "id": f"call{n}",
                "type": "function",
                "function": {
                    "name": name,
                    "arguments": given if isinstance(given, str) else json.dumps(given),
                },
            }
            for n, (name, given) in enumerate(wanted)
        ],
        {"content": None, **fields},
    )


def error(status, message="failed", headers=None, **fields):
    return Raw({"error": {"message": message, **fields}}, status, headers or {})


class ModelServer(ThreadingHTTPServer):
    daemon_threads = True
    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.env = {"OPENAI_BASE_URL": self.url, "OPENAI_API_KEY": "sk-dummy-key", "OPENAI_MODEL": "scripted"}
        # A script cannot judge a draft, so a test that wants reviews asks for them.
        self.reviewing = self.env | {"GROUNDLING_REVIEW_MODEL": REVIEWER}
        self.env |= {"GROUNDLING_REVIEW_MODEL": "none"}
        self.received = []
        self.delay = 0
        self.reply, self.summary = REPLY, SUMMARY
        # The review of a draft's verdict runs beside the others, so it cannot share their queue.
        self.verdict = '{"verdict": "none"}'
        self.closing = threading.Event()
        self.abandoned = threading.Event()
        self._script, self._readings, self._verdicts = deque(), deque(), deque()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def say(self, *answers):
        """Queue answers for the next reply calls. A callable is given the call, and returns the answer."""
        self._script.extend(answers)

    def understand(self, *requests, at_risk=False):
        """Queue what the next messages are read as: a request, or a skill's name and its request."""
        for one in requests:
            read = (
                {"choice": {"skill": one[0], "request": one[1]}}
                if isinstance(one, tuple)
                else {"request": one}
            )
            self._readings.append(
                json.dumps(read | {"at_risk": at_risk}) if isinstance(one, tuple | dict) else one
            )

    def review(self, *verdicts):
        """Queue verdicts. As with `understand`, what is not an object is the raw answer."""
        self._verdicts.extend(json.dumps(one) if isinstance(one, dict) else one for one in verdicts)

    @property
    def replies(self):
        return [
            call for call in self.received if not (call.is_summary or call.is_understanding or call.is_review)
        ]

    @property
    def readings(self):
        return [call for call in self.received if call.is_understanding]

    @property
    def reviews(self):
        return [call for call in self.received if call.is_review]

    @property
    def summaries(self):
        return [call for call in self.received if call.is_summary]

    def answer_to(self, call):
        self.received.append(call)
        queue = (
            self._readings if call.is_understanding else self._verdicts if call.is_review else self._script
        )
        if call.asks_verdict:
            answer = self.verdict
        else:
            answer = self.summary if call.is_summary else queue.popleft() if queue else self.reply
        return answer(call) if callable(answer) else answer

    def handle_error(self, request, client_address):
        self.abandoned.set()

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(data := self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        answer = self.server.answer_to(Received(self.path, headers, body, data))
        if self.server.delay:
            self.server.closing.wait(self.server.delay)
        if isinstance(answer, str):
            answer = as_stream(answer) if body.get("stream") else Raw(completion(answer))
        if isinstance(answer, Calls) and body.get("stream"):
            pieces = [chunk(tool_calls=[{"index": n, **one}]) for n, one in enumerate(answer.tool_calls)]
            answer = Stream([chunk(**answer.fields), *pieces, chunk(finish="tool_calls"), "[DONE]"])
        elif isinstance(answer, Calls):
            answer = Raw(completion(finish="tool_calls", tool_calls=answer.tool_calls, **answer.fields))
        if answer is HANG:
            self.rfile.read(1)
            self.server.abandoned.set()
            self.close_connection = True
        elif answer is RESET:
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self.close_connection = True
        elif isinstance(answer, bytes):
            self.wfile.write(answer)
            self.close_connection = True
        elif isinstance(answer, Stream):
            self._stream(answer.events)
        else:
            data = answer.body if isinstance(answer.body, bytes) else json.dumps(answer.body).encode()
            headers = {"Content-Type": "application/json", "Content-Length": len(data), **answer.headers}
            self.wfile.write(_head(answer.status, headers) + data)

    def _stream(self, events):
        self.wfile.write(_head(200, {"Content-Type": "text/event-stream", "Transfer-Encoding": "chunked"}))
        for event in events:
            if callable(event):
                event()
            elif isinstance(event, bytes):
                self.wfile.write(event)
            elif event is RESET:
                self.close_connection = True
                return
            else:
                data = f"data: {event if isinstance(event, str) else json.dumps(event)}\n\n".encode()
                self.wfile.write(b"%x\r\n%b\r\n" % (len(data), data))
        self.wfile.write(b"0\r\n\r\n")

    def log_message(self, *_):
        pass


def _head(status, headers):
    lines = [f"HTTP/1.1 {status} -", *(f"{name}: {value}" for name, value in headers.items())]
    return "\r\n".join([*lines, "", ""]).encode()


def as_stream(text):
    tokens = [chunk(token) for token in re.findall(r"[\s\S]{1,3}", text)]
    return Stream([*tokens, chunk(finish="stop"), {"choices": [], "usage": USAGE}, "[DONE]"])
