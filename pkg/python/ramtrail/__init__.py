"""A typed client for ramtrail. The API's types are in ramtrail.types."""

from .client import Client
from .transport import RamtrailError
from .webhook import InvalidWebhookError, verify_webhook

__all__ = ["Client", "InvalidWebhookError", "RamtrailError", "verify_webhook"]
