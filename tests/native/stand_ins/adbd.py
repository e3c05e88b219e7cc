"""The device's end of adb's wire protocol, and an emulator's console. The real adb server connects to it."""

import os
import socket
import struct
import threading
from contextlib import suppress

from stand_ins.android import Shell, new_device

BANNER = b"device::ro.product.name=sdk;ro.product.model=sdk;ro.product.device=emu64;features=shell_v2,cmd"
SIGNATURE = 2
MOST = 256 * 1024


def _two_ports():
    while True:
        console = socket.create_server(("127.0.0.1", 0))
        with suppress(OSError, OverflowError):
            return console, socket.create_server(("127.0.0.1", console.getsockname()[1] + 1))
        console.close()


class Emulator:
    """`manner` is how it greets the server: as a `device`, as `unauthorized`, or not at all, which is `offline`."""

    def __init__(self, world, avd, manner="device", **values):
        self._manner = manner
        self._sockets = list(_two_ports())
        port = self._sockets[0].getsockname()[1]
        self.serial, self.killed = f"emulator-{port}", threading.Event()
        self._world, self._shell = world, Shell(world, self.serial)
        world.change(self.serial, **new_device(avd, **values))
        for listener, attend in zip(self._sockets, (self._console, self._transport), strict=True):
            threading.Thread(target=self._accept, args=[listener, attend], daemon=True).start()
        with socket.create_connection(("127.0.0.1", int(os.environ["ANDROID_ADB_SERVER_PORT"]))) as server:
            server.sendall(b"%04x%s" % (len(request := b"host:emulator:%d" % (port + 1)), request))
            server.recv(1)

    def unplug(self):
        self._world.change(self.serial, state="off")
        for other in self._sockets:
            with suppress(OSError):
                other.shutdown(socket.SHUT_RDWR)
            other.close()

    def _accept(self, listener, attend):
        with suppress(OSError, struct.error):
            while True:
                with listener.accept()[0] as peer:
                    peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    self._sockets.append(peer)
                    attend(peer)

    def _console(self, peer):
        peer.sendall(b"Android Console: type 'help' for a list of commands\r\nOK\r\n")
        with peer.makefile() as lines:
            for line in lines:
                if line.strip() == "quit":
                    break
                if line.strip() == "kill":
                    self._world.note("emulator kill")
                    peer.sendall(b"OK: killing emulator, bye bye\r\nOK\r\n")
                    self.killed.set()

    def _transport(self, peer):
        def send(command, first, second, data=b""):
            [number] = struct.unpack("<I", command)
            peer.sendall(struct.pack("<6I", number, first, second, len(data), sum(data), number ^ 0xFFFFFFFF) + data)

        unsent = {}
        with peer.makefile("rb") as stream:
            while True:
                command, theirs, _, length, _, _ = struct.unpack("<4s5I", stream.read(24))
                data = stream.read(length)
                if command == b"CNXN" and self._manner != "offline":
                    is_known = self._manner == "device"
                    send(b"CNXN", 0x01000001, MOST, BANNER) if is_known else send(b"AUTH", 1, 0, bytes(20))
                elif command == b"AUTH" and theirs == SIGNATURE:  # refused, until the server offers its public key
                    send(b"AUTH", 1, 0, bytes(20))
                elif command == b"OPEN":
                    unsent[theirs] = self._serve(data.rstrip(b"\0").decode())
                if command in (b"OPEN", b"WRTE") and theirs in unsent:
                    send(b"OKAY", theirs, theirs)
                if command in (b"OPEN", b"OKAY") and theirs in unsent:
                    if rest := unsent.pop(theirs):
                        unsent[theirs] = rest[MOST:]
                    send(b"WRTE" if rest else b"CLSE", theirs, theirs, rest[:MOST])

    def _serve(self, service):
        kind, _, line = service.partition(":")
        output, errors, code = self._shell.run(line)
        if kind == "exec":
            return output + errors
        assert kind.startswith("shell,v2"), service
        packets = [(1, output), (2, errors), (3, bytes([code]))]
        return b"".join(struct.pack("<BI", number, len(data)) + data for number, data in packets if data)
