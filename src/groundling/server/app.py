"""The routes and what stands in front of them, put together."""

from collections.abc import Sequence

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware
from starlette.types import Lifespan

from groundling import __version__
from groundling.features import provided
from groundling.server import chat, metrics, openai_routes
from groundling.server.page import routes as page
from groundling.server.traffic import Admission, Traffic
from groundling.service.service import Service
from groundling.web.errors import no_such_route
from groundling.web.guard import Guard
from groundling.web.openapi import finish_schema

_ABOUT = (
    "Where the server has an `AUTH_KEY`, send it as the `api-key` header. Changing documents then needs "
    "`GROUNDLING_ADMIN_KEY` in its place. An error is `{title, message, code, details}`, except on the "
    "portal's routes and those under `/v1`."
)


def create_app(service: Service, lifespan: Lifespan[FastAPI] | None = None) -> FastAPI:
    app = FastAPI(
        title="Groundling",
        description=_ABOUT,
        version=__version__,
        # FastAPI's own pages load their scripts from a CDN.
        docs_url=None,
        redoc_url=None,
        lifespan=lifespan,
        exception_handlers=dict.fromkeys((404, 405), no_such_route),
    )
    # The last to be added is the first to see a request.
    app.add_middleware(Admission, service.monitor, service.settings.max_turns, service.settings.shared_folder)
    app.add_middleware(Guard, settings=service.settings)
    _allow_origins(app, service.settings.cors_origins)
    app.add_middleware(Traffic, service.monitor)
    app.include_router(chat.router(service))
    app.include_router(openai_routes.router(service))
    for router in provided(lambda feature: feature.routes):
        app.include_router(router(service))
    app.include_router(metrics.router(service.monitor, service.settings.shared_folder))
    app.include_router(page.router(service))
    finish_schema(app)
    return app


def create_gateway_app(service: Service, lifespan: Lifespan[FastAPI] | None = None) -> FastAPI:
    """Only the portal's routes, with no key: the gateway in front decides who may ask."""
    app = FastAPI(openapi_url=None, lifespan=lifespan)
    for router in provided(lambda feature: feature.gateway_routes):
        app.include_router(router(service))
    app.add_middleware(Admission, service.monitor, service.settings.max_turns, service.settings.shared_folder)
    _allow_origins(app, service.settings.cors_origins)
    app.add_middleware(Traffic, service.monitor)
    return app


def _allow_origins(app: FastAPI, origins: Sequence[str]) -> None:
    """Added after the guard, so that a preflight, which carries no key, is answered before it."""
    if origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=origins,
            allow_credentials="*" not in origins,
            allow_methods=["GET", "POST", "DELETE"],
            allow_headers=["*"],
            expose_headers=["Retry-After", "X-Request-Id"],
        )
