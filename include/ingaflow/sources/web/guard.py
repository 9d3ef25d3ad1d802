"""Which network addresses a request may go to.

A page leads only to public addresses and to the zone that it came from. Only the user's lists lead into a zone that
is not public, and only by a host that says so itself: anyone can point a public name at a private address.
"""

import ipaddress
import socket
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Literal

from ingaflow.sources.web.failures import FetchError
from ingaflow.sources.web.urls import domain_of

Zone = Literal["public", "private", "loopback"]
Via = Zone | Literal["listed"]  # where an address was found: on a page of that zone, or in the user's settings

_NAT64 = ipaddress.ip_network("64:ff9b::/96")
_PRIVATE = [ipaddress.ip_network(net) for net in ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "fc00::/7")]


def lookup(name: str) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(name, None, type=socket.SOCK_STREAM)]


def zone_of(address: str) -> Zone | None:
    """None for what is never contacted: link-local addresses (cloud metadata), multicast and the reserved ranges."""
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        ip = ipaddress.IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour or ip
    if ip.is_loopback:
        return "loopback"
    if any(ip in network for network in _PRIVATE):
        return "private"
    return "public" if ip.is_global and not (ip.is_multicast or ip.is_reserved) else None


@dataclass(frozen=True)
class Guard:
    private_hosts: Collection[str] = ()  # public-looking names that the user knows to be on their own network
    resolve: Callable[[str], list[str]] = lookup

    def admit(self, name: str, via: Via) -> tuple[list[str], Zone]:
        """The checked addresses of a host, IPv4 first. The request must go to one of them, with no second lookup."""
        try:
            addresses = sorted(dict.fromkeys(self.resolve(name)), key=lambda address: ":" in address)
        except (OSError, UnicodeError):
            addresses = []
        if not addresses:
            raise FetchError("down", f"the name {name} does not resolve")
        allowed: set[str] = {"public", via}
        if via == "listed" and (domain_of(name) is None or name in self.private_hosts):
            allowed |= {"private", "loopback"}
        zones = [zone_of(address) for address in addresses]
        if zones[0] is None or not allowed.issuperset(zones):
            raise FetchError("blocked", f"{name} is not a public address")
        return [address for address, zone in zip(addresses, zones, strict=True) if zone == zones[0]], zones[0]
