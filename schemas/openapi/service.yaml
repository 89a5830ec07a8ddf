info:
  title: ramtrail API
  description: >-
    Run agents and scripts in a real browser, or drive one yourself. What is acknowledged survives a crash, and no
    browser action is dispatched twice.
tags:
  - {name: Runs, description: "Hand a goal or a script to a computer, and follow it."}
  - {name: Batches, description: "A run for each row of a table, each at most once."}
  - {name: Schedules, description: Runs and batches at set times.}
  - {name: Browser, description: "Drive a browser yourself, one action a request."}
  - {name: Files, description: Uploads and downloads.}
  - {name: Account, description: "Computers, credentials, credits and the webhook secret."}
  - {name: Admin, description: "Accounts, keys, grants and erasure. These need an admin key."}
  - {name: Service, description: "Health, metrics, MCP and these documents."}
paths:
  /healthz:
    get:
      operationId: getHealth
      tags: [Service]
      summary: Ask whether the process is alive
      security: []
      responses:
        "200":
          description: It is.
          content: &health {application/json: {schema: {$ref: "#/components/schemas/Health"}}}
  /readyz:
    get:
      operationId: getReadiness
      tags: [Service]
      summary: Ask whether the process can take work
      security: []
      responses:
        "200": {description: Every check passes., content: *health}
        "503": {description: A check fails., content: *health}
  /metrics:
    get:
      operationId: getMetrics
      tags: [Service]
      summary: Read the process's metrics
      security: []
      responses:
        "200":
          description: Prometheus's text format.
          content: {text/plain: {schema: {type: string}}}
  /mcp:
    post:
      operationId: callMCP
      tags: [Service]
      summary: Speak the Model Context Protocol
      description: This is MCP's streamable HTTP transport. Use an MCP client; `tools/list` describes the tools.
      requestBody:
        required: true
        content: {application/json: {schema: {description: A JSON-RPC message.}}}
      responses:
        "200":
          description: The reply.
          content:
            application/json: {schema: {description: A JSON-RPC message.}}
            text/event-stream: {schema: {type: string}}
        "202": {description: A notification was accepted.}
        4XX: {description: The key or the message was refused.}
  /api/openapi.json:
    get:
      operationId: getOpenAPI
      tags: [Service]
      summary: Get this document
      security: []
      responses: &document
        "200":
          description: An OpenAPI 3.1 document.
          content: {application/json: {schema: {type: object}}}
  /api/browser.openapi.json:
    get:
      operationId: getBrowserOpenAPI
      tags: [Service]
      summary: Get the part of this document that a browser API client needs
      security: []
      responses: *document
