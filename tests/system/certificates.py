"""A private authority, and a server's certificate that it has signed."""

import ssl
import subprocess

from tests import needs


class Certificates:
    def __init__(self, folder, name="IP:127.0.0.1"):
        self.authority = folder / "authority.pem"
        self.certificate = folder / "server.pem"
        self.key = folder / "server.key"
        authority_key = folder / "authority.key"
        _issue("authority", self.authority, authority_key, "-addext", "keyUsage=keyCertSign")
        signed = ["-CA", self.authority, "-CAkey", authority_key]
        extensions = ["-addext", f"subjectAltName={name}", "-addext", "basicConstraints=CA:FALSE"]
        _issue("server", self.certificate, self.key, *signed, *extensions)

    def server_context(self):
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        context.load_cert_chain(self.certificate, self.key)
        return context


def _issue(subject, certificate, key, *options):
    command = [needs.program("openssl"), "req", "-x509", "-nodes", "-subj", f"/CN={subject}"]
    command += ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-keyout", key, "-out", certificate]
    subprocess.run([*command, *options], check=True, capture_output=True)
