"""A TCP relay on loopback, for bringing about the faults of a network."""

import socket
import threading
from contextlib import suppress
from dataclasses import dataclass, field


@dataclass
class Connection:
    client: socket.socket
    server: socket.socket
    requests: bytearray = field(default_factory=bytearray)  # All that the client has sent.

    def cut(self):
        for end in (self.client, self.server):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)


class Relay:
    """Passes everything on. A subclass holds something back in `on_request` or `on_reply`."""

    def __init__(self, server_port):
        self.server_port = server_port

    def __enter__(self):
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port = self.listener.getsockname()[1]
        _in_background(self._accept)
        return self

    def __exit__(self, *_):
        with self.listener, suppress(OSError):
            self.listener.shutdown(socket.SHUT_RDWR)  # Closing alone would leave `accept` waiting.

    def on_request(self, connection, chunk):
        connection.server.sendall(chunk)

    def on_reply(self, connection, chunk):
        connection.client.sendall(chunk)

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self.listener.accept()
                _in_background(self._serve, client)

    def _serve(self, client):
        with suppress(OSError), client, socket.create_connection(("127.0.0.1", self.server_port)) as server:
            connection = Connection(client, server)
            _in_background(self._pass_requests, connection)
            while chunk := server.recv(65536):
                self.on_reply(connection, chunk)
            connection.cut()

    def _pass_requests(self, connection):
        with suppress(OSError):
            while chunk := connection.client.recv(65536):
                connection.requests += chunk
                self.on_request(connection, chunk)
        connection.cut()


def _in_background(function, *arguments):
    threading.Thread(target=function, args=arguments, daemon=True).start()
