"""Cloud Storage: one bucket, named after the project, with resumable uploads."""

import base64
import hashlib
import re

from fakes.gcp.common import PROJECT, require
from fakes.server import Reply, route

OBJECT = r"/storage/v1/b/(?P<bucket>[^/]+)/o/(?P<name>[^/]+)"
UPLOAD = r"/upload/storage/v1/b/(?P<bucket>[^/]+)/o"
CHUNK_UNIT = 256 * 1024


class Storage:
    def __init__(self):
        super().__init__()
        self.buckets = {PROJECT: {}}  # Each object is its description and its bytes.
        self.uploads = []
        self.kept_of_a_chunk = None  # Google may store less than it was sent.

    def _bucket(self, name):
        require(name in self.buckets, "The specified bucket does not exist.", 404, "notFound")
        return self.buckets[name]

    @route("GET|DELETE", OBJECT)
    def object(self, request, bucket, name):
        require(name in self._bucket(bucket), f"No such object: {bucket}/{name}", 404, "notFound")
        if request.method == "GET":
            return Reply(200, self.buckets[bucket][name][0])
        del self.buckets[bucket][name]
        return Reply(204)

    @route("POST", UPLOAD)
    def begin_upload(self, request, bucket):
        self._bucket(bucket)
        assert request.query["uploadType"] == "resumable"
        self.uploads.append([request.json() | {"bucket": bucket}, b""])
        session = f"{request.path}?uploadType=resumable&upload_id={len(self.uploads) - 1}"
        return Reply(200, headers={"Location": self.url + session})

    @route("PUT", UPLOAD)
    def continue_upload(self, request, bucket):
        upload = self.uploads[int(request.query["upload_id"])]
        span = re.fullmatch(r"bytes (?:\*|(\d+)-(\d+))/(\d+)", request.headers["Content-Range"])
        total = int(span[3])
        if span[1]:
            first, end = int(span[1]), int(span[2]) + 1
            assert end - first == len(request.body) and first <= len(upload[1])
            assert end == total or len(request.body) % CHUNK_UNIT == 0
            upload[1] = upload[1][:first] + request.body[: self.kept_of_a_chunk]
        stored, content = upload
        if len(content) < total:
            return Reply(308, headers={"Range": f"bytes=0-{len(content) - 1}"} if content else {})
        digest = base64.b64encode(hashlib.md5(content).digest()).decode()
        require(stored.get("md5Hash", digest) == digest, "The MD5 hash doesn't match the content.")
        stored |= {"kind": "storage#object", "size": str(total), "md5Hash": digest}
        self.buckets[bucket][stored["name"]] = stored, content
        return Reply(200, stored)
