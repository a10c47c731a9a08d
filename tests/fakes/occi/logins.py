"""The ways in which an OCCI server knows its one user."""

import base64
import hashlib
from urllib.request import parse_http_list, parse_keqv_list

from fakes.server import Refusal, Reply

USER = "ada"
PASSWORD = 'pass: "word" é'
TOKEN = "a-token-of-adas"
NONCE = "dcd98b71"


def is_user(request):
    """By her certificate, or a proxy of it."""
    subject = (request.certificate or {}).get("subject", [])
    return (("commonName", "Ada"),) in subject


def md5(*parts):
    return hashlib.md5(":".join(parts).encode()).hexdigest()


def has_digest(request):
    scheme, _, rest = request.headers.get("Authorization", "").partition(" ")
    if scheme != "Digest":
        return False
    sent = parse_keqv_list(parse_http_list(rest))
    secret, subject = md5(USER, "OCCI", PASSWORD), md5(request.method, request.target)
    return sent["response"] == md5(secret, NONCE, sent["nc"], sent["cnonce"], "auth", subject)


def authenticate(request, auth, keystone):
    """`keystone` is a FakeKeystone, for the `auth` "keystone"."""
    token = request.headers["X-Auth-Token"]
    if auth == "basic":
        wanted = "Basic " + base64.b64encode(f"{USER}:{PASSWORD}".encode()).decode()
        known, challenge = request.headers["Authorization"] == wanted, 'Basic realm="OCCI"'
    elif auth == "digest":
        known, challenge = has_digest(request), f'Digest realm="OCCI", nonce="{NONCE}", qop="auth"'
    elif auth == "keystone":
        known = keystone.tokens.get(token) in ("science", "spare")
        place = f"/{keystone.versions[0]}" if len(keystone.versions) == 1 else ""
        challenge = f"Keystone uri='{keystone.url}{place}'"
    else:
        known = {"none": True, "token": token == TOKEN, "x509": is_user(request)}[auth]
        challenge = []
    if not known:
        raise Refusal(Reply(401, "Authentication required", {"WWW-Authenticate": challenge}))
