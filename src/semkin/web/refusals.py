"""Turns an exception into an HTTP error: a status, and JSON with a message and a code."""

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from semkin import errors
from semkin.web.scheduler import BusyError

REFUSED = (errors.SemkinError, HTTPException, RequestValidationError)
_REFUSALS = (
    (errors.LimitError, 413, "limit"),
    (errors.UnknownItemError, 422, "unknown-item"),
    (errors.UnsupportedError, 422, "unsupported"),
    (errors.InputError, 422, "input"),
    (BusyError, 429, "busy"),
    (errors.SemkinError, 500, "server"),
)
_PAST_A_LIMIT = {"too_long": "items", "string_too_long": "characters"}
"""Pydantic's types of error for a value that is too long, each with the unit of its limit."""


async def refusal(request: Request, error: Exception) -> JSONResponse:
    headers = None
    if isinstance(error, RequestValidationError):
        status, message = _invalid(request, error)
        code = "limit" if status == 413 else "input"
    elif isinstance(error, HTTPException):
        status = error.status_code
        message = error.detail
        headers = error.headers
        code = "limit" if status == 413 else "input"
    else:
        _, status, code = next(row for row in _REFUSALS if isinstance(error, row[0]))
        message = str(error)
    # A message may quote a lone surrogate, which UTF-8 cannot hold.
    message = message.encode(errors="replace").decode()
    return JSONResponse({"error": message, "code": code}, status, headers)


def _invalid(request: Request, error: RequestValidationError) -> tuple[int, str]:
    """The status and the message for a request that does not fit its schema."""
    # A field that may have several types gets an error for each. Prefer one about a limit.
    problem = min(error.errors(), key=lambda problem: problem["type"] not in _PAST_A_LIMIT)
    # A location starts with the field's name, or for GET with "query" and then the name.
    location = problem["loc"][: 2 if request.method == "GET" else 1]
    field = " ".join(map(str, location))[:80] or "body"
    if unit := _PAST_A_LIMIT.get(problem["type"]):
        return 413, f"{field}: the limit is {problem['ctx']['max_length']:,} {unit}"
    return 422, f"{field}: {problem['msg']}"
