"""A client that keeps its connection and parses nothing, so that little of a time is its own."""

import http.client
import json
from urllib.parse import urlsplit


class Connection:
    def __init__(self, url, authorization):
        self._connection = http.client.HTTPConnection(urlsplit(url).netloc)
        self._headers = {"Authorization": authorization, "Content-Type": "application/json"}

    def ask(self, path, body=None):
        """The bytes of the reply to a GET, or to a POST if there is a body."""
        method, text = ("POST", json.dumps(body).encode()) if body else ("GET", None)
        self._connection.request(method, "/api/v3.1" + path, text, self._headers)
        reply = self._connection.getresponse()
        content = reply.read()
        assert reply.status == 200, content
        return content

    def close(self):
        self._connection.close()
