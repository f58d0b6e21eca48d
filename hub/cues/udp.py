"""Sending OSC messages and DMX frames, each built by its protocol's library."""

import socket
from functools import cache

from props.gamefile.cue_parts import OscCommand

# sACN tells sources apart by this. If it changed at a restart, a receiver would mix old levels with new.
SOURCE_ID = tuple(bytes.fromhex("5f1c0a6e9b7d4e3aa2c48d50f7b36e19"))


class Udp:
    """A UDP socket that never blocks, and is opened when it is first used."""

    def __init__(self) -> None:
        self.faults: dict[str, str] = {}
        """Why the last packet to an address could not be sent."""
        self._socket: socket.socket | None = None

    def send_osc(self, to: str, command: OscCommand) -> bool:
        """Send a message to `HOST:PORT`. Returns False if the network refuses it."""
        from pythonosc.osc_message_builder import OscMessageBuilder

        builder = OscMessageBuilder(command.address)
        for argument in command.args:
            builder.add_arg(argument)
        host, _, port = to.partition(":")
        return self._send(builder.build().dgram, host, int(port))

    def send_dmx(self, output: tuple[str, str, int, int], levels: bytes, sequence: int) -> bool:
        """Send one universe's levels. Returns False if the network refuses them."""
        protocol, host, port, universe = output
        packet = (
            _sacn(universe, levels, sequence) if protocol == "sacn" else _artnet_header(universe) + levels
        )
        return self._send(packet, host, port)

    def close(self) -> None:
        if self._socket:
            self._socket.close()
            self._socket = None

    def _send(self, packet: bytes, host: str, port: int) -> bool:
        try:
            if self._socket is None:
                self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
                self._socket.setblocking(False)
            self._socket.sendto(packet, (host, port))
        except OSError as error:
            self.faults[host] = error.strerror or str(error)
            return False
        self.faults.pop(host, None)
        return True


def _sacn(universe: int, levels: bytes, sequence: int) -> bytes:
    from sacn.messages.data_packet import DataPacket  # type: ignore[import-untyped]

    return bytes(
        DataPacket(SOURCE_ID, "Pfahler", universe, tuple(levels), sequence=sequence % 256).getBytes()
    )


@cache
def _artnet_header(universe: int) -> bytes:
    """Return the header of an Art-Net frame. The library's own sending would hide a failure."""
    from stupidArtnet import StupidArtnet  # type: ignore[import-untyped]

    sender = StupidArtnet(universe=universe)
    sender.close()
    return bytes(sender.packet_header)
