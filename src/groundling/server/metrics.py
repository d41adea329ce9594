"""`GET /metrics`."""

from pathlib import Path

from fastapi import APIRouter, Request
from fastapi.responses import PlainTextResponse, Response

from groundling.errors import MissingExtra
from groundling.monitoring.monitor import Monitor


def router(monitor: Monitor, shared_folder: Path | None) -> APIRouter:
    routes, absence = APIRouter(tags=["monitoring"]), ""
    try:
        from groundling.monitoring.prometheus import Prometheus

        prometheus = Prometheus(monitor, shared_folder)
    except MissingExtra as missing:
        absence = f"{missing}\n"

    @routes.get("/metrics", response_class=PlainTextResponse)
    async def metrics(request: Request) -> Response:
        """For Prometheus: the server's figures since it started."""
        if absence:
            return PlainTextResponse(absence, 503)
        page, media_type = prometheus.page(request.headers.get("accept", ""))
        return Response(page, media_type=media_type)

    return routes
