"""Sends requests to a gateway, again where that is safe."""

import http.client
import json
import random
import time
import urllib.error
import urllib.parse
import urllib.request
from collections.abc import Mapping
from typing import Any

# It outlasts the longest wait that the gateway allows.
_ATTEMPT_SECONDS = 90
_PASSING_STATUSES = (429, 502, 503, 504)


class RamtrailError(Exception):
    """The gateway's refusal or, with the code "no_answer", the lack of any answer."""

    def __init__(self, status: int, body: Mapping[str, Any]) -> None:
        super().__init__(status, body)
        self.status = status
        self.body = body
        self.code: str = body["code"]
        self.idempotency_key: str | None = None
        """The key that the request had. Send it again to learn whether the request took effect."""

    def __str__(self) -> str:
        return f"{self.body['error']} ({self.code}). {self.body.get('retry_note', '')}".strip()


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """A redirect would carry the key to wherever it points."""

    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


def route(*segments: str) -> str:
    """Join the segments of a path below /api, each as text."""
    if any(not segment.strip(".") for segment in segments):
        raise ValueError(f"{segments!r} holds an empty id or name")
    return "/api/" + "/".join(urllib.parse.quote(segment, safe="") for segment in segments)


class Transport:
    """The way to one gateway."""

    def __init__(self, url: str, key: str, patience: float) -> None:
        if not url.startswith(("http://", "https://")) or not key:
            raise ValueError('give an http or https url and a key, or set RAM_URL and RAM_API_KEY: eval "$(ramtrail env)"')
        if not (key.isascii() and key.isprintable()):
            raise ValueError("the key holds a character that no key has")
        self._url, self._key, self._patience = url.rstrip("/"), key, patience
        self._opener = urllib.request.build_opener(_NoRedirects)
        self._answered = False

    def json(self, method: str, path: str, body: Any = None, *, repeatable: bool | None = None, **query: Any) -> Any:
        """Call a route. A POST is repeated only if it has an idempotency key, or is said to be repeatable."""
        key = body.get("idempotency_key") if isinstance(body, Mapping) else None
        if repeatable is None:
            repeatable = method != "POST" or bool(key)
        if given := {name: value for name, value in query.items() if value is not None}:
            path += "?" + urllib.parse.urlencode(given)
        data = None if body is None else json.dumps(body, allow_nan=False, ensure_ascii=False).encode()
        try:
            answer = self.send(method, path, data, repeatable=repeatable)
            return json.loads(answer)
        except json.JSONDecodeError as error:
            raise self._no_answer(200, "something else answered") from error
        except RamtrailError as error:
            error.idempotency_key = key
            raise

    def send(
        self, method: str, path: str, data: bytes | None = None, content_type: str = "application/json", repeatable: bool = True
    ) -> bytes:
        """Send the same bytes until there is an answer, a lasting refusal, or no patience left."""
        headers = {"Authorization": f"Bearer {self._key}", "Content-Type": content_type}
        pause, give_up = 0.1, None
        while True:
            try:
                return self._attempt(urllib.request.Request(self._url + path, data, headers, method=method))
            except RamtrailError as error:
                give_up = give_up or time.monotonic() + self._patience
                wait = max(pause * random.uniform(0.7, 1.3), error.body.get("retry_after", 0))
                if not repeatable or not self._is_passing(error) or time.monotonic() + wait > give_up:
                    raise
            time.sleep(wait)
            pause = min(2 * pause, 2)

    def _is_passing(self, error: RamtrailError) -> bool:
        # An address that has never answered, and cannot be connected to, is more likely wrong than restarting.
        never_reached = not self._answered and isinstance(error.__cause__, urllib.error.URLError)
        return error.status in _PASSING_STATUSES or (error.status == 0 and not never_reached)

    def _attempt(self, request: urllib.request.Request) -> bytes:
        try:
            try:
                response = self._opener.open(request, timeout=_ATTEMPT_SECONDS)
            except urllib.error.HTTPError as refusal:
                response = refusal
            with response:
                status, answer = response.status, bytes(response.read())
        except (OSError, http.client.HTTPException) as error:
            raise self._no_answer(0, str(error)) from error
        self._answered = True
        if status < 300:
            return answer
        try:
            failure = json.loads(answer)
        except ValueError:
            failure = None
        if isinstance(failure, dict) and "code" in failure and "error" in failure:
            raise RamtrailError(status, failure)
        raise self._no_answer(status, f"something else answered {status}")

    def _no_answer(self, status: int, cause: str) -> RamtrailError:
        advice = 'Start "ramtrail serve", or correct the URL.'
        body = {"code": "no_answer", "error": f"no gateway answered at {self._url}: {cause}", "retry_note": advice}
        return RamtrailError(status, body)
