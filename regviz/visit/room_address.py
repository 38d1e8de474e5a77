"""The app's address for the phones in the room, which cannot open the presenter's `localhost`."""

import re
import socket
from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit

import psutil

from regviz.core.checks import InputError

# The names that containers, virtual machines and VPNs give to their network interfaces.
VIRTUAL = re.compile(
    r"docker|br-|bridge|veth|virbr|vmnet|vmware|vbox|virtualbox|u?tun|tap|ppp|wg|tailscale|.*vpn",
    re.IGNORECASE,
)
ADDRESS = re.compile(
    r"(?P<scheme>https?://)?(?P<host>[\w-]+(\.[\w-]+)*|\[[0-9a-f:]+\])(?P<port>:\d{1,5})?"
    r"(?P<path>/[\w.~+%/-]*)?",
    re.IGNORECASE,
)
LONGEST = 200  # characters of an address
LOOPBACK_ONLY = (
    "Phones cannot open this address, because regviz accepts connections only from this computer. "
    "Stop regviz, and start it again without the option server.address."
)
NO_NETWORK = (
    "Phones cannot open this address, because this computer is not on a network. "
    "Connect it to the same Wi-Fi as the phones, and reload this page."
)


@dataclass(frozen=True)
class RoomAddress:
    """Each address is that of the app's first page, and ends with a slash."""

    home: str
    warning: str = ""  # why no phone can open it, and what to do
    alternatives: tuple[str, ...] = ()  # on this computer's other networks


def find_room_address(opened_at: str, listens_on: str, chosen: str = "") -> RoomAddress:
    """`opened_at` is the browser's address, and `listens_on` the server's, if it has just one."""
    if not _is_this_computer(urlsplit(opened_at).hostname or ""):
        return RoomAddress(chosen or opened_at)
    if _is_loopback(listens_on):  # a chosen address may still be that of a proxy or a tunnel
        return RoomAddress(chosen) if chosen else RoomAddress(opened_at, LOOPBACK_ONLY)
    found = [read_address(host, opened_at) for host in network_addresses()]
    if not (chosen or found):
        return RoomAddress(opened_at, NO_NETWORK)
    home = chosen or found[0]
    return RoomAddress(home, alternatives=tuple(each for each in found if each != home))


def network_addresses() -> list[str]:
    """This computer's IPv4 addresses, with those of virtual networks last. Nothing is sent."""
    interfaces, states = psutil.net_if_addrs(), psutil.net_if_stats()
    working = [name for name in interfaces if name in states and states[name].isup]
    addresses = [
        ip_address(each.address)
        for name in sorted(working, key=lambda name: bool(VIRTUAL.match(name)))
        for each in interfaces[name]
        if each.family == socket.AF_INET
    ]
    return [str(each) for each in addresses if not (each.is_loopback or each.is_link_local)]


def read_address(text: str, opened_at: str) -> str:
    """A typed address in full. A host's name alone keeps the port and the path of `opened_at`."""
    if not (text := text.strip()):
        return ""
    parts = ADDRESS.fullmatch(text) if len(text) <= LONGEST else None
    if parts is None:
        raise InputError(
            f"“{text[:40]}” is not an address of the app. Write one such as 192.168.1.20:8501 "
            "or https://regviz.example.edu, with no spaces and no question mark."
        )
    if _is_this_computer(parts["host"].strip("[]").lower()):
        raise InputError(
            f"On a phone, “{parts['host']}” means the phone itself. "
            "Write the address that this computer has on the room's network."
        )
    if not parts["scheme"]:
        opened = urlsplit(opened_at)
        port = parts["port"] or (f":{opened.port}" if opened.port and not parts["path"] else "")
        text = f"{opened.scheme}://{parts['host']}{port}{parts['path'] or opened.path}"
    return text.rstrip("/") + "/"


def _is_this_computer(host: str) -> bool:
    """Whether each device takes this name to mean itself."""
    return _is_loopback(host) or host in ("0.0.0.0", "::")


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.rpartition(".")[2] == "localhost"
