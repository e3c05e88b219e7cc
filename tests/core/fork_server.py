"""Runs `trueup` in forks of a process that has done its imports, which saves most of a second each time.

`fork_server.py serve SOCKET` is that process, and `fork_server.py run SOCKET ...` stands for the command. The fork gets
the command's streams, folder and environment, but not its signals, so tests of those use the installed command.
"""

import json
import os
import socket
import sys

_IMPORTED = (
    *("trueup._cli.main", "trueup._cli.mcp_server", "jsonschema", "jinja2", "PIL.Image", "anyio._backends._asyncio"),
    *(f"trueup_{name}._plugin" for name in ("runs", "implement", "review", "init", "devices")),
)


def run(address, arguments):
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(address)
        socket.send_fds(connection, [b"."], [0, 1, 2])
        connection.sendall(json.dumps([arguments, os.getcwd(), dict(os.environ)]).encode() + b"\n")  # noqa: PTH109
        return int(connection.recv(8))


def serve(address):
    import gc
    import importlib
    import signal

    for name in _IMPORTED:
        importlib.import_module(name)
    gc.freeze()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    with socket.create_server(address, family=socket.AF_UNIX) as listener:
        print("ready", flush=True)
        while True:
            with listener.accept()[0] as connection:
                if not os.fork():
                    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                    try:
                        connection.sendall(str(_command(connection)).encode())
                    finally:
                        os._exit(0)


def _command(connection):
    from trueup._cli.main import main

    for number, descriptor in enumerate(socket.recv_fds(connection, 1, 3)[1]):
        os.dup2(descriptor, number)
        os.close(descriptor)
    arguments, folder, environment = json.loads(connection.makefile("rb").readline())
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.path[:1] = environment.get("PYTHONPATH", "").split(os.pathsep)
    sys.argv = ["trueup", *arguments]
    try:
        main()
    except SystemExit as ending:
        sys.stdout.flush()
        return int(ending.code)


if __name__ == "__main__":
    sys.exit(serve(sys.argv[2]) if sys.argv[1] == "serve" else run(sys.argv[2], sys.argv[3:]))
