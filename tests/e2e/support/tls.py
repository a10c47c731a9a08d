"""Certificates for servers on loopback."""

import subprocess


def make_identity(folder):
    """Writes a self-signed cert.pem for 127.0.0.1 and its key.pem; gives the certificate's text."""
    command = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=tutti "
        "-addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem"
    )
    folder.mkdir(exist_ok=True)
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    return (folder / "cert.pem").read_text()
