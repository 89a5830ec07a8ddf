# The sources of ../openapi.json and ../browser.openapi.json; `make generate` builds them.
#
# A schema is derived from the Go type of its name in pkg/api, or in pkg/browser or pkg/fault behind the prefix Browser
# or Fault. An entry under components.schemas is laid over the derived one, and null removes a key. Every operation
# gets the responses 4XX and 5XX unless it has its own.
openapi: 3.1.0
info:
  version: "1"
  license: {name: Apache 2.0, identifier: Apache-2.0}
servers:
  - url: /
    description: The gateway that serves this document.
security:
  - key: []
components:
  securitySchemes:
    key:
      type: http
      scheme: bearer
      description: >-
        An API key. A `runner` key may call everything of its own account, a `task_observer` key may list and read
        runs and their events, and an `admin` key may call `/api/admin` alone.
  headers:
    RetryAfter:
      description: The seconds to wait before a new attempt, where waiting helps.
      schema: {type: integer}
  responses:
    Refused:
      description: >-
        The request was refused: 400 for bad input, 401 for a missing or revoked key, 403 for a key of the wrong
        purpose, 404 for what is unknown or another account's, 409 for a conflict, 410 for what was erased, 413 for too
        much and 429 for too often.
      headers: {Retry-After: {$ref: "#/components/headers/RetryAfter"}}
      content: {application/json: {schema: {$ref: "#/components/schemas/Failure"}}}
    Failed:
      description: The service could not answer. It is safe to repeat the request with the same idempotency key.
      content: {application/json: {schema: {$ref: "#/components/schemas/Failure"}}}
  schemas:
    Failure:
      properties:
        ok: {const: false}
        error: {description: What happened.}
        continued_by: {description: "The run that took over, with the code `already_continued`."}
    # Later releases add codes.
    FaultCode: {enum: null, pattern: "^[a-z_]+$", examples: [invalid_request, idempotency_conflict, session_busy]}
