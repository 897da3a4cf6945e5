"""An event stream outlasts the check of its request, so that check is repeated."""

import asyncio
from collections.abc import Callable

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

RECHECK_SECONDS = 1.0


async def while_admitted(
    app: ASGIApp, admitted: Callable[[], bool], scope: Scope, receive: Receive, send: Send
) -> None:
    """Answers a request. If the answer is a stream, it ends as soon as `admitted` fails."""
    watchers: list[asyncio.Task[None]] = []

    async def watch() -> None:
        try:
            while await run_in_threadpool(admitted):
                await asyncio.sleep(RECHECK_SECONDS)
        finally:
            if watchers:
                deadline.reschedule(0)

    async def send_and_watch(message: Message) -> None:
        await send(message)
        kind = Headers(raw=message.get("headers", [])).get("content-type", "")
        if kind.startswith("text/event-stream"):
            watchers.append(asyncio.create_task(watch()))

    try:
        async with asyncio.timeout(None) as deadline:
            try:
                await app(scope, receive, send_and_watch)
            finally:
                while watchers:
                    watchers.pop().cancel()
    except TimeoutError:
        if not deadline.expired():
            raise
        await send({"type": "http.response.body"})
