"""A certificate authority, with a server, a user and her proxies, as files in a folder."""

import datetime
import ipaddress
import ssl
import subprocess

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import pkcs12

PEM = serialization.Encoding.PEM
# RFC 3820's proxyCertInfo, with the policy of inheriting all rights.
PROXY = x509.UnrecognizedExtension(
    x509.ObjectIdentifier("1.3.6.1.5.5.7.1.14"), bytes.fromhex("300c300a06082b06010505071501")
)


class Identity:
    def __init__(self, name, issuer, extension, hours=1):
        """A proxy's name is its issuer's and one more part."""
        self.key = ec.generate_private_key(ec.SECP256R1())
        parts = list(issuer.certificate.subject) if extension is PROXY else []
        subject = x509.Name([*parts, x509.NameAttribute(x509.NameOID.COMMON_NAME, name)])
        now = datetime.datetime.now(datetime.timezone.utc)
        self.certificate = (
            x509.CertificateBuilder()
            .subject_name(subject)
            .issuer_name(issuer.certificate.subject if issuer else subject)
            .public_key(self.key.public_key())
            .serial_number(x509.random_serial_number())
            .not_valid_before(now - datetime.timedelta(days=1))
            .not_valid_after(now + datetime.timedelta(hours=hours))
            .add_extension(extension, critical=True)
            .sign((issuer or self).key, hashes.SHA256())
        )

    def pem(self, *chain, password=None):
        """In the order of a grid proxy: certificate, key, chain."""
        lock = serialization.NoEncryption()
        if password:
            lock = serialization.BestAvailableEncryption(password.encode())
        key = self.key.private_bytes(PEM, serialization.PrivateFormat.PKCS8, lock)
        first, *rest = (each.certificate.public_bytes(PEM) for each in (self, *chain))
        return b"".join([first, key, *rest])


class Pki:
    PASSWORD = "opens-the-key"

    def __init__(self, folder):
        self.folder = folder
        authority = Identity("Test CA", None, x509.BasicConstraints(True, None))
        loopback = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
        user = Identity("Ada", authority, x509.BasicConstraints(False, None))
        lock = serialization.BestAvailableEncryption(self.PASSWORD.encode())
        files = {
            "authorities/ca.pem": authority.certificate.public_bytes(PEM),
            "server.pem": Identity("server", authority, loopback).pem(),
            "locked.pem": user.pem(password=self.PASSWORD),
            "user.p12": pkcs12.serialize_key_and_certificates(
                b"Ada", user.key, user.certificate, None, lock
            ),
            "proxy.pem": Identity("1", user, PROXY).pem(user),
            "expired.pem": Identity("2", user, PROXY, hours=-1).pem(user),
        }
        (folder / "authorities").mkdir(parents=True)
        for name, content in files.items():
            (folder / name).write_bytes(content)
        subprocess.run(["openssl", "rehash", folder / "authorities"], check=True)

    def __getitem__(self, name):
        return str(self.folder / name)

    def server_context(self):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self["server.pem"])
        context.load_verify_locations(self["authorities/ca.pem"])
        context.verify_mode = ssl.CERT_OPTIONAL
        context.verify_flags |= ssl.VERIFY_ALLOW_PROXY_CERTS
        return context
