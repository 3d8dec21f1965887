"""Builds the FastAPI application of `semkin serve`: the routes under /api, and the explorer's page.

A POST route's body is an `ApiRequest`, which knows how to answer itself. The `Scheduler` decides in
which thread or process it does so. GET routes are quick look-ups, and call the library directly.

The *explorer* is the web page at `/`. `Served` is what the server was started with: a taxonomy, and
perhaps an index and a neural *encoder* of texts. A *kind* is a kind of item, such as `words`.
"""

import mimetypes
from collections.abc import AsyncIterator, Callable, Collection, Coroutine
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.routing import APIRoute
from fastapi.staticfiles import StaticFiles
from pydantic import ValidationError
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import ClientDisconnect

import semkin
from semkin import measures
from semkin.api import typed_names
from semkin.web import (
    duplicate_requests,
    explorer_requests,
    look_ups,
    match_requests,
    schemas,
    search_requests,
    tag_requests,
)
from semkin.web.limits import LIMITS
from semkin.web.options import KINDS, TEXT_METHODS
from semkin.web.refusals import REFUSED, refusal
from semkin.web.resources import Resources, Served
from semkin.web.scheduler import Scheduler
from semkin.web.schemas import ApiRequest, Name
from semkin.web.verb_requests import VERBS, request_model

POST_ROUTES: dict[str, type[ApiRequest]] = {
    **{f"{kind}/{verb}": request_model(kind, verb) for verb in VERBS for kind in KINDS},
    **{f"{kind}/cluster": request_model(kind, "cluster") for kind in KINDS if kind != "texts"},
    "texts/search": search_requests.Search,
    "texts/search_many": search_requests.SearchMany,
    "texts/explain_search": search_requests.ExplainSearch,
    "texts/duplicates": duplicate_requests.Duplicates,
    "texts/duplicate_groups": duplicate_requests.DuplicateGroups,
    "concepts/describe": explorer_requests.Describe,
    "lookup": explorer_requests.LookUp,
    "list": explorer_requests.ReadList,
    "tag": tag_requests.Tag,
    "match": match_requests.Match,
}
"""By path below /api/. A quick look-up is a GET route instead, as in `look_ups`."""

_STATIC = Path(__file__).with_name("static")
# The error answers that the OpenAPI schema lists for every route.
_PROBLEMS: dict[int | str, dict[str, Any]] = {
    status: {"model": schemas.Problem, "description": description}
    for status, description in {
        413: "Past a limit, which the message gives",
        422: "Unusable input, an unknown item, or a measure that the taxonomy cannot support",
        429: "Too many large requests are waiting",
    }.items()
}


class _JsonRoute(APIRoute):
    """A POST route that parses and checks its JSON body in one pass.

    FastAPI's general way would make a request for one score a tenth slower.
    """

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        """FastAPI's hook for the function that turns a request into a response."""
        endpoint = self.endpoint
        model = self.endpoint.__annotations__["body"]

        async def handle(request: Request) -> Response:
            # Accept only JSON. A browser lets another site's page post some other types without
            # asking this server first.
            if not request.headers.get("content-type", "").lower().startswith("application/json"):
                raise HTTPException(415, "send the header Content-Type: application/json")
            try:
                body = model.model_validate_json(await _limited_body(request))
            except ValidationError as error:
                raise RequestValidationError(error.errors(include_input=False)) from None
            except ClientDisconnect:
                raise HTTPException(400, "the body was cut short") from None
            response: Response = await endpoint(body)
            return response

        return handle


async def _limited_body(request: Request) -> bytearray:
    """Read a body, and refuse it once it is past the limit.

    Starlette's own limit is not used, since it refuses in plain text and gives no figure.
    """
    _check_body_size(int(request.headers.get("content-length", 0)))
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        _check_body_size(len(body))
    return body


def _check_body_size(size: int) -> None:
    if size > LIMITS["body_bytes"]:
        raise HTTPException(413, f"the limit is {LIMITS['body_bytes']:,} bytes in a body")


def create_app(served: Served, hosts: Collection[str] | None) -> FastAPI:
    """The application. If `hosts` is given, it refuses a request with any other Host header."""
    scheduler = Scheduler(served)
    taxonomy = served.taxonomy
    if served.encoder is not None or served.encoder_weight is not None:
        # Load the encoder by scoring one pair, so that any download or error comes at the start.
        scheduler.resources.verbs("texts").similarity("cat", "dog")
    info = _info(scheduler.resources)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        # Run one search in the process for medium requests, so that it has loaded its kernels
        # before the first visitor needs them.
        search = POST_ROUTES["words/nearest"].model_validate({"query": info.examples[0], "k": 1})
        scheduler.medium.submit(search)
        try:
            yield
        finally:
            scheduler.close()

    app = FastAPI(
        title="semkin",
        summary=semkin.__doc__,
        version="1",
        lifespan=lifespan,
        responses=_PROBLEMS,
        exception_handlers=dict.fromkeys(REFUSED, refusal),
        generate_unique_id_function=lambda route: route.name,
        # Turn off FastAPI's own pages of docs, which load scripts from the internet.
        docs_url=None,
        redoc_url=None,
    )
    if hosts is not None:
        app.add_middleware(TrustedHostMiddleware, allowed_hosts=list(hosts), www_redirect=False)

    @app.get("/api/health", status_code=204, tags=["about"])
    async def health() -> Response:
        """An empty answer."""
        return Response(status_code=204)

    for path, model in POST_ROUTES.items():
        _add_post_route(app, scheduler, path, model)

    @app.get("/api/info", tags=["about"])
    async def about() -> schemas.Info:
        """The taxonomy, the measures and the limits."""
        return info

    @app.get("/api/complete", tags=["about"])
    def complete(prefix: Name, lang: Name | None = None) -> schemas.WordList:
        """The most used words and labels in which a word starts with a prefix."""
        return schemas.WordList(words=typed_names.complete(taxonomy, prefix, lang))

    @app.get("/api/examples", tags=["about"])
    def examples(lang: Name | None = None) -> schemas.WordList:
        """A few of a language's words."""
        return schemas.WordList(words=typed_names.example_words(taxonomy, lang))

    @app.get("/api/lookup", tags=["about"])
    def look_up(
        text: Name, pos: schemas.PartOfSpeech | None = None, lang: Name | None = None
    ) -> typed_names.Lookup:
        """The senses of a word, the concept that a name stands for, or else close spellings."""
        return typed_names.look_up(taxonomy, text, pos, lang)

    app.include_router(look_ups.word_routes(taxonomy))
    app.include_router(look_ups.concept_routes(taxonomy))

    @app.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(_STATIC / "index.html")

    # State the type of scripts. Windows may have another on record, which browsers would refuse.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/static", StaticFiles(directory=_STATIC))
    return app


def _info(resources: Resources) -> schemas.Info:
    """The answer of /api/info, which never changes while the server runs."""
    taxonomy = resources.taxonomy
    space = resources.index
    return schemas.Info(
        title=taxonomy.title,
        concepts=len(taxonomy.concepts),
        annotated_items=len(taxonomy.annotations),
        is_wordnet=taxonomy.is_wordnet,
        has_examples=taxonomy.has_examples,
        languages=taxonomy.languages,
        examples=typed_names.example_words(taxonomy),
        measures=[schemas.MeasureInfo.of(measures.get(name)) for name in measures.NAMES],
        text_methods=list(TEXT_METHODS),
        documents=None if space is None else len(space.ids),
        limits=LIMITS,
    )


def _add_post_route(app: FastAPI, scheduler: Scheduler, path: str, model: type[ApiRequest]) -> None:
    """Add the route /api/`path`, which takes a `model` as its body and has it answered."""

    async def endpoint(body: ApiRequest) -> Response:
        # Only some requests have a field `format`, by which to ask for CSV.
        media_type = "text/csv" if vars(body).get("format") == "csv" else "application/json"
        return Response(await scheduler.answer(body), media_type=media_type)

    # FastAPI's schema and `_JsonRoute` both take the body's class from this annotation.
    endpoint.__annotations__["body"] = model
    csv = {"content": {"text/csv": {"schema": {"type": "string"}}}}
    app.router.add_api_route(
        f"/api/{path}",
        endpoint,
        methods=["POST"],
        route_class_override=_JsonRoute,
        name=path.replace("/", "_").replace("-", "_"),
        summary=model.__doc__,
        tags=[path.partition("/")[0]],
        response_model=model.response_model,
        responses={200: csv} if "format" in model.model_fields else None,
    )
