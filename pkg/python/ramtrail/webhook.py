"""Checks a notice's Standard Webhooks signature."""

import base64
import hmac
import json
import time
from collections.abc import Iterable
from typing import Protocol, cast

from .types import BatchNotice, Notice

_TOLERANCE_SECONDS = 300


class InvalidWebhookError(ValueError):
    """The request is not a fresh notice from the gateway."""


class Headers(Protocol):
    """A request's headers, from any framework."""

    def items(self) -> Iterable[tuple[str, str]]:
        """List names and values."""


def verify_webhook(secret: str, headers: Headers, body: bytes) -> Notice | BatchNotice:
    """Return the notice in a request's exact bytes, if it is signed with the account's secret and under five minutes old."""
    key = base64.b64decode(secret.removeprefix("whsec_"))
    if not key:
        raise ValueError("the webhook secret is empty")
    found = {name.lower(): value for name, value in headers.items()}
    timestamp = found.get("webhook-timestamp", "")
    expected = base64.b64encode(hmac.digest(key, f"{found.get('webhook-id')}.{timestamp}.".encode() + body, "sha256"))
    if not any(hmac.compare_digest(given.encode(), b"v1," + expected) for given in found.get("webhook-signature", "").split()):
        raise InvalidWebhookError("the signature is not that of this secret and these bytes")
    if abs(time.time() - int(timestamp)) > _TOLERANCE_SECONDS:
        raise InvalidWebhookError("the notice was signed more than five minutes from now")
    return cast("Notice | BatchNotice", json.loads(body))
