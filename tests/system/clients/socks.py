"""A SOCKS 5 proxy on loopback. Whatever it is asked for, it speaks TLS itself and leads to one local site."""

import socket
import ssl
import subprocess
from contextlib import suppress
from select import select

from tests import needs
from tests.system.relay import Relay

HOST = "bakeoff.localhost"  # The client takes it for a remote site, and it can only mean this machine.


class Socks(Relay):
    def __init__(self, server_port, folder, account=b""):
        super().__init__(server_port)
        self.account = account  # As NAME:PASSWORD.
        self.hosts = []
        self.certificate = folder / "certificate.pem"
        key = folder / "key.pem"
        command = [needs.program("openssl"), "req", "-x509", "-nodes", "-subj", f"/CN={HOST}"]
        command += ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1"]
        command += ["-addext", f"subjectAltName=DNS:{HOST}", "-keyout", key, "-out", self.certificate]
        subprocess.run(command, check=True, capture_output=True)
        self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.tls.load_cert_chain(self.certificate, key)

    def _serve(self, client):
        with suppress(OSError, IndexError), client:
            if self._admits(client):
                self._pass_on(self.tls.wrap_socket(client, server_side=True))

    def _admits(self, client):
        client.recv(256)
        client.sendall(b"\x05\x02" if self.account else b"\x05\x00")
        if self.account:
            given = client.recv(512)
            name_end = 2 + given[1]
            is_right = given[2:name_end] + b":" + given[name_end + 1 :] == self.account
            client.sendall(b"\x01\x00" if is_right else b"\x01\x01")
            if not is_right:
                return False
        request = client.recv(512)
        self.hosts.append(request[5 : 5 + request[4]].decode())
        client.sendall(b"\x05\x00\x00\x01" + bytes(6))
        return True

    def _pass_on(self, client):
        with client, socket.create_connection(("127.0.0.1", self.server_port)) as server:
            while True:
                source = select([client, server], [], [])[0][0]
                if not (chunk := source.recv(65536)):
                    return
                if source is client:
                    server.sendall(chunk.replace(f"Host: {HOST}".encode(), b"Host: 127.0.0.1"))
                else:
                    client.sendall(chunk)
