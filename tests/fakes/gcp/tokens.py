"""A service account, and the exchange of its signed assertions for access tokens."""

import base64
import functools
import json
import secrets
import time
from urllib.parse import parse_qsl

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import padding, rsa

from fakes.gcp.common import PROJECT, require
from fakes.server import Reply, route

ACCOUNT = f"deployer@{PROJECT}.iam.gserviceaccount.com"
# Google's token service answers to its older names too.
AUDIENCES = ["https://oauth2.googleapis.com/token", "https://accounts.google.com/o/oauth2/token"]


@functools.cache
def private_key(_name="the account's"):
    return rsa.generate_private_key(65537, 2048)


def pem_of(key):
    form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    return key.private_bytes(*form, serialization.NoEncryption()).decode()


def decode(part):
    assert not set(part) & set("+/"), "a JWT is written in the URL-safe alphabet"
    return base64.urlsafe_b64decode(part + "==")


class Tokens:
    def __init__(self):
        super().__init__()
        self.tokens = {}  # Those that are valid, with their scopes and expiry.
        self.token_lifetime = 3600

    def key_file(self):
        return {
            "type": "service_account",
            "project_id": PROJECT,
            "private_key_id": "key-1",
            "private_key": pem_of(private_key()),
            "client_email": ACCOUNT,
            "token_uri": f"{self.url}/token",
        }

    @route("POST", "/token|/o/oauth2/token")
    def exchange(self, request):
        assert request.headers["Content-Type"] == "application/x-www-form-urlencoded"
        form = dict(parse_qsl(request.body.decode()))
        assert form["grant_type"] == "urn:ietf:params:oauth:grant-type:jwt-bearer"
        signed, _, signature = form["assertion"].rpartition(".")
        header, claims = (json.loads(decode(part)) for part in signed.split("."))
        assert (header["alg"], header["typ"]) == ("RS256", "JWT")
        assert claims["iss"] == ACCOUNT and claims["aud"] in AUDIENCES
        assert abs(claims["iat"] - time.time()) < 300 and claims["exp"] - claims["iat"] <= 3600
        try:
            public_key = private_key().public_key()
            public_key.verify(
                decode(signature), signed.encode(), padding.PKCS1v15(), hashes.SHA256()
            )
        except InvalidSignature:
            body = {"error": "invalid_grant", "error_description": "Invalid JWT Signature."}
            return Reply(400, body)
        token = "ya29." + secrets.token_hex(16)
        self.tokens[token] = claims["scope"].split(), time.monotonic() + self.token_lifetime
        body = {"access_token": token, "expires_in": self.token_lifetime, "token_type": "Bearer"}
        return Reply(200, body)

    def authorize(self, request, scope):
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        scopes, expiry = self.tokens.get(token, ([], 0))
        require(time.monotonic() < expiry, "Invalid Credentials", 401, "authError")
        granted = f"https://www.googleapis.com/auth/{scope}" in scopes
        require(granted, "Insufficient Permission", 403, "insufficientPermissions")
