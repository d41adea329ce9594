"""The shim's two routes."""

from fastapi import APIRouter, Request
from fastapi.responses import JSONResponse, Response

from groundling.engine.rate_limits import Quota
from groundling.mued.limits import read_json
from groundling.mued.request import ChatRequest, read_request
from groundling.server import EXAMPLE
from groundling.service.service import Service
from groundling.web.body import parse_body
from groundling.web.errors import CRASHED, Refusing, too_many_requests
from groundling.web.events import event_stream
from groundling.web.openapi import takes


def router(service: Service) -> APIRouter:
    routes = APIRouter(route_class=Refusing, tags=["chat"])

    @routes.post("/chat", openapi_extra=takes(ChatRequest, EXAMPLE))
    async def chat(request: Request) -> Response:
        """One turn. The answer is `{output: {role, content}, metadata}`. To go on with a conversation, send
        `metadata.summary` back as `context.summary`.

        With `Accept: text/event-stream` it is the events `thinking`, `status`, `sources`, `chart`, `token`
        and `reset` (drop the text so far), then `done` (the whole answer) or `error`.
        """
        asked = await parse_body(request, lambda body: read_request(read_json(body)))
        if isinstance(answer := await service.admit(asked), Quota):
            return too_many_requests(answer)
        if "text/event-stream" in request.headers.get("accept", ""):
            return event_stream(answer, lambda event: [(event.kind, event.data)], CRASHED)
        return JSONResponse(await answer(None))

    @routes.get("/chat/health")
    async def chat_health() -> Response:
        """Status and capabilities. No model is called."""
        health = await service.health()
        health["capabilities"]["supportsStreaming"] = True
        return JSONResponse(health)

    return routes
