"""How much a client may ask of the server."""

import math
from collections import OrderedDict
from dataclasses import asdict, dataclass

from ssmt.runtime.arguments import whole_number

# Only this many addresses are remembered, so that a crowd of clients cannot fill the memory.
_MOST_CLIENTS = 10_000


@dataclass(frozen=True)
class Limits:
    """The defaults are far above what a team of translators and their tools need."""

    body_bytes: int = 20_000_000
    # This counts the characters of all the texts in one request.
    characters: int = 500_000
    texts: int = 5_000
    alternatives: int = 20
    # This holds for each client address. All the programs on one machine share an address.
    requests_per_minute: int = 60_000

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            whole_number(f"the limit on {name.replace('_', ' ')}", value, 1, 1 << 40)


class RateLimiter:
    """A token bucket for each client, which holds a minute's requests and refills steadily."""

    def __init__(self, per_minute: int) -> None:
        self._per_minute = per_minute
        self._buckets: OrderedDict[str, tuple[float, float]] = OrderedDict()

    def wait(self, client: str, now: float) -> int:
        """Counts a request and returns 0, or else returns the seconds until one is allowed."""
        per_second = self._per_minute / 60
        tokens, then = self._buckets.pop(client, (self._per_minute, now))
        tokens = min(self._per_minute, tokens + (now - then) * per_second)
        is_allowed = tokens >= 1
        self._buckets[client] = (tokens - is_allowed, now)
        if len(self._buckets) > _MOST_CLIENTS:
            self._buckets.popitem(last=False)
        return 0 if is_allowed else math.ceil((1 - tokens) / per_second)
