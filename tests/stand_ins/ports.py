"""A loopback port for a server that must know its address before it starts."""

import socket


def reserve_port() -> int:
    """The port is left in TIME_WAIT: for a minute, only who asks for it by number gets it."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port: int = probe.getsockname()[1]
        with socket.create_connection(("127.0.0.1", port)):
            probe.accept()[0].close()
    return port
