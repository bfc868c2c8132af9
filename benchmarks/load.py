"""Send a fixed list of requests from a number of clients, each waiting for its last answer."""

import asyncio
import json
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import aiohttp


class Outcome(NamedTuple):
    status: int  # 0 if the connection failed
    body: bytes
    seconds: float

    @property
    def json(self) -> Any:
        return json.loads(self.body)


async def _send_all(
    url: str, bodies: Iterable[Any], clients: int, after: Callable[[int], None]
) -> list[Outcome]:
    outcomes: dict[int, Outcome] = {}
    waiting = enumerate(bodies)

    async def client(session: aiohttp.ClientSession) -> None:
        for index, body in waiting:
            how = {"json": body} if isinstance(body, dict) else {"data": body}
            start = time.perf_counter()
            try:
                async with session.post(url, **how) as response:
                    status, answer = response.status, await response.read()
            except aiohttp.ClientError:
                status, answer = 0, b""
            outcomes[index] = Outcome(status, answer, time.perf_counter() - start)
            after(len(outcomes))

    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        await asyncio.gather(*(client(session) for _ in range(clients)))
    return [outcomes[index] for index in range(len(outcomes))]


def load(
    url: str, bodies: Iterable[Any], clients: int, after: Callable[[int], None] = lambda _: None
) -> list[Outcome]:
    """A dict goes as JSON. `after` is told how many requests have ended."""
    # In a thread of its own, since the caller's may have an event loop already.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, _send_all(url, bodies, clients, after)).result()
