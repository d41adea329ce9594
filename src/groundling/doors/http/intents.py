"""`POST /classify`. The classifier is imported on the first call, and works off the event loop."""

import asyncio

from fastapi import APIRouter, Request
from fastapi.responses import JSONResponse, Response

from groundling.doors.http.body import read_body
from groundling.doors.http.errors import Refusing
from groundling.doors.http.openapi import takes
from groundling.doors.http.posted import Classification
from groundling.handlers import Service
from groundling.mued.limits import read_json


def router(service: Service) -> APIRouter:
    routes = APIRouter(route_class=Refusing, tags=["intents"])

    def answer(text: str) -> Response:
        from groundling.assistants.routing import route

        (ranking,), book = route(service.catalogue.get("support"), service.shared, [text])
        category = None if ranking.abstains else book.procedures[ranking.intent].category
        return JSONResponse(
            {"intent": ranking.intent, "category": category, "confidence": round(ranking.confidence, 4)}
        )

    @routes.post("/classify", openapi_extra=takes(Classification, {"text": "Where is my order?"}))
    async def classify(request: Request) -> Response:
        """Which of the `support` assistant's procedures a text asks for, or `oos` for none of them."""
        asked = Classification.read(read_json(await read_body(request)))
        return await asyncio.to_thread(answer, asked.text)

    return routes
