"""The address in links and QR codes, on a laptop with made-up network interfaces."""

import socket
from types import SimpleNamespace

import psutil
import pytest

from regviz.core.checks import InputError
from regviz.visit import room_address
from regviz.visit.room_address import RoomAddress, find_room_address, read_address

LOCAL = "http://localhost:8501/a/"


@pytest.fixture
def interfaces(monkeypatch):
    """The address of each by its name. The one called "unplugged" is down."""
    made = {
        "lo": "127.0.0.1",
        "docker0": "172.17.0.1",
        "unplugged": "10.9.9.9",
        "en1": "169.254.3.4",
        "en0": "192.168.1.20",
    }

    def addresses():
        ipv6 = SimpleNamespace(family=socket.AF_INET6, address="fe80::1")
        return {
            name: [ipv6, SimpleNamespace(family=socket.AF_INET, address=address)]
            for name, address in made.items()
        }

    states = {name: SimpleNamespace(isup=name != "unplugged") for name in made}
    monkeypatch.setattr(psutil, "net_if_addrs", addresses)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
    return made


@pytest.mark.parametrize("host", ["localhost", "127.0.0.1", "[::1]", "0.0.0.0", "app.localhost"])
@pytest.mark.parametrize("listens_on", ["", "0.0.0.0", "::"])
def test_a_name_for_this_computer_becomes_its_address_on_the_network(interfaces, host, listens_on):
    assert find_room_address(f"http://{host}:8501/a/", listens_on) == RoomAddress(
        "http://192.168.1.20:8501/a/", alternatives=("http://172.17.0.1:8501/a/",)
    )


def test_a_hosted_app_keeps_its_address_and_tells_of_no_other(interfaces):
    hosted = "https://regviz.example.edu/"
    assert find_room_address(hosted, "127.0.0.1") == RoomAddress(hosted)


def test_an_address_that_no_phone_can_open_comes_with_the_cause(interfaces):
    assert find_room_address(LOCAL, "localhost") == RoomAddress(LOCAL, room_address.LOOPBACK_ONLY)
    del interfaces["en0"], interfaces["docker0"]
    assert find_room_address(LOCAL, "") == RoomAddress(LOCAL, room_address.NO_NETWORK)


def test_listing_the_real_interfaces_opens_no_python_socket(monkeypatch):
    monkeypatch.delattr(socket, "socket")
    assert "127.0.0.1" not in room_address.network_addresses()


@pytest.mark.parametrize(
    ("typed", "home"),
    [
        (" 10.0.0.7 ", "http://10.0.0.7:8501/a/"),
        ("laptop.local:9000", "http://laptop.local:9000/a/"),
        ("example.edu/regviz", "http://example.edu/regviz/"),
        ("https://example.edu", "https://example.edu/"),
        ("", ""),
    ],
)
def test_a_typed_address_is_completed(typed, home):
    assert read_address(typed, LOCAL) == home


@pytest.mark.parametrize(
    "typed", ["my laptop", "javascript:alert(1)", "a.edu/?poll=B", "localhost:8501", "a" * 3000]
)
def test_a_typed_address_that_cannot_work_is_refused(typed):
    with pytest.raises(InputError):
        read_address(typed, LOCAL)
