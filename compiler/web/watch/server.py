"""Serves the latest preview to this machine alone. It reads no file that a request names."""

import json
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from importlib.resources import files
from socketserver import ThreadingTCPServer
from threading import Condition, Thread
from typing import Any

from rulewright.compiler.web.watch.previews import Preview
from rulewright.compiler.web.watch.publishing import published
from rulewright.compiler.wording.localizer import Localizer
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.driver import WrongCall

HOST = "127.0.0.1"
USUAL_PORT = 8765

_OWN = files("rulewright.compiler.web.watch") / "static"
_SHARED = files("rulewright.compiler.web") / "static"
_STATIC = {
    "/": _OWN / "watch.html",
    **{f"/{file.name}": file for file in _OWN.iterdir() if file.name.endswith((".js", ".css"))},
    "/static/view/dom.js": _SHARED / "view" / "dom.js",
}
_TYPES = {
    "html": "text/html; charset=utf-8",
    "css": "text/css; charset=utf-8",
    "js": "text/javascript; charset=utf-8",
    "svg": "image/svg+xml; charset=utf-8",
    "txt": "text/plain; charset=utf-8",
    "pdf": "application/pdf",
}
_PAGE_POLICY = "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'"
_MADE_POLICY = (
    "sandbox allow-same-origin allow-downloads; default-src 'none'; style-src 'unsafe-inline';"
    " img-src data:; font-src data:; frame-ancestors 'self'"
)
"""What is made from a designer's files can neither run nor fetch anything."""
_TABLE_POLICY = "frame-ancestors 'self'"
"""A play page runs our own scripts, under the policy that it carries."""
_HEARTBEAT = 15


class Server(ThreadingTCPServer):
    """`state` is what the page is told, and `made` what it may then ask for."""

    daemon_threads = True
    allow_reuse_address = sys.platform != "win32"  # There it would let two servers share a port.
    request_queue_size = 64

    def __init__(self, port: int, localizer: Localizer) -> None:
        super().__init__((HOST, port), _Handler)
        port = self.server_address[1]
        self.address = f"http://{HOST}:{port}/"
        ports = [f":{port}", *[""] * (port == 80)]
        self.hosts = {name + at for name in (HOST, "localhost") for at in ports}
        self.news, self.open = Condition(), True
        self.state = ""
        self.made: Mapping[str, bytes] = {}
        self._wishes: dict[str, None] = {}
        self._frame = {
            "language": localizer.language.code,
            "words": {
                key.removeprefix("watch."): localizer.say(key)
                for key in localizer.language.words
                if key.startswith("watch.")
            },
        }

    def show(self, preview: Preview) -> None:
        state, made = published(preview)
        with self.news:
            self.state, self.made = json.dumps(self._frame | state), made
            self.news.notify_all()

    def wish(self, name: str) -> None:
        with self.news:
            if len(self._wishes) < self.request_queue_size:
                self._wishes[name] = None

    def wishes(self) -> list[str]:
        """The names of the products that the page has asked for since the last call."""
        with self.news:
            found, self._wishes = list(self._wishes), {}
        return found

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exc_info()[1], OSError):  # A tab that is closed is no trouble.
            super().handle_error(request, client_address)


@contextmanager
def serving(port: int | None, localizer: Localizer) -> Iterator[Server]:
    """With no `port` it takes the usual one, so that an open page finds it again, or else any."""
    for tried in (USUAL_PORT, 0) if port is None else (port,):
        try:
            server = Server(tried, localizer)
            break
        except OSError as error:
            reason = (error.strerror or "").lower() or Message("commands.port-taken")
    else:
        raise WrongCall(Message("commands.cannot-serve", port=tried, reason=reason))
    with server:
        Thread(target=server.serve_forever, args=[0.1], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
            with server.news:
                server.open = False
                server.news.notify_all()


class _Handler(BaseHTTPRequestHandler):
    server: Server
    timeout = 30

    def do_GET(self) -> None:
        path = self.path.partition("?")[0]
        if not self._is_welcome(may_be_linked=path == "/"):
            self.send_error(HTTPStatus.FORBIDDEN, explain=f"Open {self.server.address}")
        elif path == "/events":
            self._follow()
        elif file := _STATIC.get(path):
            self._begin(_type_of(file.name), _PAGE_POLICY, "no-store")
            self.wfile.write(file.read_bytes())
        elif (content := self.server.made.get(path)) is not None:
            policy = _TABLE_POLICY if path.rpartition("/")[2].startswith("table") else _MADE_POLICY
            self._begin(_type_of(path), policy, "private, max-age=3600, immutable")
            self.wfile.write(content)
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def do_POST(self) -> None:
        """The page asks for a product to be made. Nothing else can be asked."""
        folder, _, name = self.path.rpartition("/")
        if not self._is_welcome() or "Origin" not in self.headers:
            self.send_error(HTTPStatus.FORBIDDEN)
        elif folder != "/wishes":
            self.send_error(HTTPStatus.NOT_FOUND)
        else:
            self.server.wish(name)
            self._begin(_TYPES["txt"], _MADE_POLICY, "no-store")

    def _is_welcome(self, may_be_linked: bool = False) -> bool:
        """A site can make its own name lead to this machine, but its name then stands in `Host`.
        One that asks by our name is told by the other headers, which a browser sets."""
        host = self.headers.get("Host", "").lower()
        is_own = self.headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")
        is_link = may_be_linked and self.headers.get("Sec-Fetch-Dest") == "document"
        origin = self.headers.get("Origin", f"http://{host}").lower()
        return host in self.server.hosts and origin == f"http://{host}" and (is_own or is_link)

    def _follow(self) -> None:
        """Server-sent events: the state now, and each that follows."""
        server, told = self.server, ""
        self._begin("text/event-stream", _PAGE_POLICY, "no-store")
        self.wfile.write(b"retry: 500\n\n")
        while server.open:
            with server.news:
                if server.open and server.state == told:
                    server.news.wait(_HEARTBEAT)
                state = server.state
            self.wfile.write(b":\n\n" if state == told else f"data: {state}\n\n".encode())
            told = state

    def _begin(self, kind: str, policy: str, caching: str) -> None:
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Security-Policy", policy)
        self.send_header("Cache-Control", caching)
        self.send_header("Cross-Origin-Resource-Policy", "same-origin")
        self.send_header("X-Content-Type-Options", "nosniff")
        self.end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        """Only the command line prints."""


def _type_of(name: str) -> str:
    return _TYPES[name.rpartition(".")[2]]
