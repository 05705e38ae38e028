"""The routes for whoever operates the server."""

import asyncio
import hmac
from collections.abc import Callable

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from bot.runtime.services import Services
from bot.store import inbox, memory
from bot.store.database import OUTAGES

READY_SECONDS = 2


def operator_routes(
    services: Services, metrics_token: str, is_stopping: Callable[[], bool]
) -> list[web.RouteDef]:
    async def alive(_request: web.Request) -> web.Response:
        return web.json_response({"status": "ok"})

    async def ready(_request: web.Request) -> web.Response:
        if is_stopping():
            return web.json_response({"status": "stopping"}, status=503)
        try:
            await asyncio.wait_for(services.database.run(memory.is_paused), READY_SECONDS)
        except (*OUTAGES, TimeoutError):
            return web.json_response({"status": "no database"}, status=503)
        if services.database.is_failing:
            return web.json_response({"status": "cannot store"}, status=503)
        return web.json_response({"status": "ok"})

    async def metrics(request: web.Request) -> web.Response:
        given = request.headers.get("Authorization", "").encode(errors="replace")
        if not hmac.compare_digest(given, f"Bearer {metrics_token}".encode()):
            raise web.HTTPUnauthorized(headers={"WWW-Authenticate": "Bearer"})
        services.metrics.backlog.set(await services.database.run(inbox.backlog))
        figures = generate_latest(services.metrics.registry)
        return web.Response(body=figures, headers={"Content-Type": CONTENT_TYPE_LATEST})

    routes = [web.get("/healthz", alive), web.get("/readyz", ready)]
    return [*routes, web.get("/metrics", metrics)] if metrics_token else routes
