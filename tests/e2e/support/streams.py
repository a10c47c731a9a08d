"""A reader of server-sent events."""

import http.client
import json
from dataclasses import dataclass
from urllib.parse import urlencode, urlsplit

from support.waiting import PATIENCE


@dataclass
class Message:
    type: str
    data: dict
    last_id: str


class Stream:
    """GET /stream. Iterating gives its messages, until the server ends it."""

    def __init__(self, api, headers=None, **query):
        self._connection = http.client.HTTPConnection(urlsplit(api.url).netloc, timeout=PATIENCE)
        sent = {k: v for k, v in (api.headers | (headers or {})).items() if v is not None}
        self._connection.request("GET", "/api/v3.1/stream?" + urlencode(query, True), None, sent)
        self.reply = self._connection.getresponse()
        assert self.reply.status == 200, self.reply.read()
        self._last_id = sent.get("Last-Event-ID")

    def __iter__(self):
        fields = {}
        for line in self.reply:
            name, _, value = line.decode().rstrip("\n").partition(": ")
            if name:
                fields[name] = value
                continue
            self._last_id = fields.get("id", self._last_id)
            if "data" in fields:
                yield Message(fields["event"], json.loads(fields["data"]), self._last_id)
            fields = {}

    def until(self, type, **fields):
        """The messages up to the first of this type whose data has these fields."""
        messages = []
        for message in self:
            messages.append(message)
            if message.type == type and fields.items() <= message.data.items():
                return messages
        raise AssertionError(f"the stream ended after {messages[-5:]}")

    def close(self):
        self.reply.close()
        self._connection.close()
