"""What all endpoints share: the models, the limits, and the way from a request to an answer."""

from collections.abc import Callable
from dataclasses import dataclass

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from ssmt.serving.assistant import Assistant
from ssmt.serving.directions import Directions
from ssmt.serving.guard import Access
from ssmt.serving.limits import Limits
from ssmt.serving.parameters import Parameters

# No language's tag or name is longer than this.
LONGEST_LANGUAGE = 64


@dataclass(frozen=True)
class Service:
    directions: Directions
    access: Access
    limits: Limits

    def assistant(self, parameters: Parameters) -> Assistant:
        source, target = (parameters.text(side, longest=LONGEST_LANGUAGE) for side in ("source", "target"))
        return self.directions.find(source, target)

    def post(self, path: str, answer: Callable[[Parameters], object]) -> Route:
        """A route that needs the key. `answer` runs on a thread, and returns a response or a JSON value."""

        async def endpoint(request: Request) -> Response:
            parameters = await Parameters.read(request, self.limits)
            bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
            if not self.access.accepts_key(parameters.values.get("api_key") or bearer):
                # The status is LibreTranslate's. The header tells this refusal from the others.
                raise HTTPException(403, "the API key is missing or wrong", {"WWW-Authenticate": "Bearer"})
            result = await run_in_threadpool(answer, parameters)
            return result if isinstance(result, Response) else JSONResponse(result)

        return Route(path, endpoint, methods=["POST"])

    def get(self, path: str, value: object) -> Route:
        """A route for facts about the server, which LibreTranslate's clients ask for without the key."""

        async def endpoint(_: Request) -> Response:
            return JSONResponse(value)

        return Route(path, endpoint)
