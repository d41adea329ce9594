"""What every request passes first: the key or the origin, the API version, and the shim's headers."""

import hmac
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from groundling.mued import API_VERSION
from groundling.settings import Settings, is_loopback
from groundling.text import escaped
from groundling.web.errors import as_its_client_expects, refusal

# They hold nothing private, and a browser cannot add a key to its first request.
_OPEN_PATHS = frozenset({"/", "/docs", "/openapi.json"})


def has_key(headers: Headers, key: str | None) -> bool:
    scheme, _, token = headers.get("authorization", "").partition(" ")
    given = headers.get("api-key") or (token.strip() if scheme.lower() == "bearer" else "")
    return key is not None and hmac.compare_digest(given.encode("latin-1"), key.encode())


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._key = settings.auth_key
        self._admin_key = settings.admin_key
        self._origins = settings.cors_origins

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["X-Api-Version"] = API_VERSION
            await send(message)

        refused = self._refusal(scope["path"], headers)
        answer = as_its_client_expects(scope["path"], refused) if refused else self._app
        return await answer(scope, receive, send_with_headers)

    def _refusal(self, path: str, headers: Headers) -> Response | None:
        if self._key:
            admin = path.startswith(("/documents", "/search")) and has_key(headers, self._admin_key)
            is_open = path in _OPEN_PATHS or path.startswith("/static/")
            if not is_open and not admin and not has_key(headers, self._key):
                if path.startswith("/v1/"):
                    return refusal(
                        401, "INVALID_API_KEY", "Unauthorized", "the key should be the server's AUTH_KEY"
                    )
                return PlainTextResponse("unauthorized\n", 401)
        elif foreign := _foreign_header(headers, self._origins):
            message = f"the {foreign} header is not this server's own; set AUTH_KEY to serve other sites"
            return refusal(403, "FORBIDDEN", "Forbidden", message, {"field": foreign})
        if (version := headers.get("x-api-version")) and version != API_VERSION:
            return refusal(
                406,
                "VERSION_NOT_SUPPORTED",
                "API version not supported",
                f"X-Api-Version should be {API_VERSION}",
                {"requestedVersion": escaped(version), "supportedVersions": [API_VERSION]},
            )
        return None


def _foreign_header(headers: Headers, origins: tuple[str, ...]) -> str | None:
    """With no key, any web page could spend the operator's credit, directly or by rebinding its name."""
    host = headers.get("host", "")
    try:
        if "@" in host or not is_loopback(urlsplit(f"//{host}").hostname):
            return "Host"
    except ValueError:
        return "Host"
    origin = headers.get("origin")
    return (
        "Origin"
        if origin is not None and origin.lower() not in (f"http://{host.lower()}", *origins)
        else None
    )
