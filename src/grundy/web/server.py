"""The HTTP server. It listens on this machine alone, and answers only its own page."""

import asyncio
import contextlib
import json
import socket
import threading
import webbrowser
from collections.abc import AsyncIterator, Callable
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from grundy.errors import InputError
from grundy.web.pool import Limits, Workers

HOST, USUAL_PORT = "127.0.0.1", 8642
MAX_BODY = 256_000
QUESTIONS = ("games", "read", "solve", "table", "words", "prove", "write", "play")
_STATIC = Path(__file__).parent / "static"
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "Cache-Control": "no-cache",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def _refusal(status: int, message: str) -> Response:
    return JSONResponse({"error": message}, status)


def _guarded(app: ASGIApp, port: int) -> ASGIApp:
    """Another site can neither send a job (Origin) nor pass for this one (Host)."""
    hosts = {f"{name}:{port}".removesuffix(":80") for name in (HOST, "localhost")}

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        async def sealed(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        answer = app
        if scope["type"] == "http":
            headers = Headers(scope=scope)
            if (host := headers.get("host", "").lower()) not in hosts:
                answer = _refusal(403, f"This server answers only as {HOST}:{port}.")
            elif headers.get("origin", f"http://{host}") != f"http://{host}":
                answer = _refusal(403, "This server answers only its own page.")
        await answer(scope, receive, sealed)

    return guard


async def _asset(request: Request) -> Response:
    name = request.path_params.get("name", "index.html")
    if (path := next((p for p in _STATIC.iterdir() if p.name == name), None)) is None:
        return _refusal(404, "There is no such page.")
    return Response(path.read_bytes(), media_type=_TYPES[path.suffix])


async def _left(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass


async def _job(request: Request) -> Response:
    if (question := request.path_params["question"]) not in QUESTIONS:
        return _refusal(404, "There is no such question.")
    if request.headers.get("content-type", "").partition(";")[0].strip() != "application/json":
        return _refusal(415, "The body must be of the type application/json.")
    body = b""
    with contextlib.suppress(ClientDisconnect):
        async for piece in request.stream():
            if len(body := body + piece) > MAX_BODY:
                return _refusal(413, f"A request has at most {MAX_BODY:,} bytes.")
    try:
        fields = json.loads(body)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        return _refusal(400, "The body must be a JSON object.")
    # To cancel is to hang up.
    job = asyncio.ensure_future(request.app.state.pool.ask(question, fields))
    left = asyncio.ensure_future(_left(request))
    try:
        await asyncio.wait([job, left], return_when=asyncio.FIRST_COMPLETED)
        status, answer = job.result() if job.done() else (499, b"{}")
    finally:
        job.cancel()
        left.cancel()
    return Response(answer, status, media_type="application/json")


def application(port: int, limits: Limits) -> ASGIApp:
    @contextlib.asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        async with Workers(limits) as app.state.pool:
            yield

    routes = [
        Route("/", _asset),
        Route("/static/{name}", _asset),
        Route("/api/{question}", _job, methods=["POST"]),
    ]
    return _guarded(Starlette(routes=routes, lifespan=lifespan), port)


def _listener(port: int | None) -> socket.socket:
    if port is not None and not 0 <= port < 2**16:
        raise InputError("A port is a number from 0 to 65535.")
    try:
        return socket.create_server((HOST, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listener(0)
        cause = str(error.strerror).partition(" (")[0]
        raise InputError(f"Cannot listen on port {port}: {cause}. Try another --port.") from None


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        for connection in list(self.server_state.connections):
            connection.transport.close()  # That cancels the jobs.
        await super().shutdown(sockets)


def serve(
    port: int | None,
    browser: bool,
    time_limit: float | None,
    memory_limit: int | None,
    ready: Callable[[str], None],
) -> None:
    """Until Ctrl-C."""
    with _listener(port) as listener:
        port = listener.getsockname()[1]
        app = application(port, Limits(time_limit or 60.0, memory_limit or 2 * 10**9))
        ready(address := f"http://{HOST}:{port}/")
        if browser:
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        options = uvicorn.Config(
            app, loop="asyncio", ws="none", log_level="error", lifespan="on", proxy_headers=False
        )
        _Server(options).run([listener])
