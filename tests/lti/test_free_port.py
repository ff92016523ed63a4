"""A port that was chosen for a server is still free when that server starts."""

import socket
import sys

import pytest

from autograder.lti.demo.school import free_port


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux is known to hold the port back")
def test_no_port_is_handed_out_twice_and_each_can_be_listened_on():
    ports = [free_port() for _ in range(400)]  # enough that chance would repeat one
    assert len(set(ports)) == len(ports)
    for port in ports:
        socket.create_server(("127.0.0.1", port)).close()
