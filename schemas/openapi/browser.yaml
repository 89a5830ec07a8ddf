info:
  title: ramtrail browser API
  description: Open pages, read them, fill forms and click in a real browser. No action is ever dispatched twice.
tags:
  - {name: Browser, description: "Drive a browser yourself, one action a request."}
  - {name: Files, description: Uploads and downloads.}
paths:
  /api/browser:
    post: &act
      operationId: browserAction
      tags: [Browser]
      summary: Do one browser action
      description: >-
        With `"mode": "agent"` an action aims at the control ids of the latest page, and is answered with a fresh page.
        Without a mode it takes locators and coordinates. A `request_id` that this key has used within 24 hours
        dispatches nothing, and is answered with `duplicate: true`. It needs a runner key that is not restricted.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/BrowserAction"}
            examples:
              open:
                summary: Open a page in agent mode
                value: {mode: agent, action: open, url: "https://example.com/loans", request_id: open-loans-1}
              fill:
                summary: Fill the fields of the latest page
                value: {mode: agent, action: fill_form, page_id: PAGE_ID, fields: {field-1: Tide tables, field-2: true}, request_id: fill-loan-1}
              click:
                summary: Click by locator
                value: {action: click, session_id: SESSION_ID, role: button, name: Borrow}
      responses:
        "200":
          description: The request was processed. `action_ok` says whether the action completed.
          content: {application/json: {schema: {$ref: "#/components/schemas/BrowserAnswer"}}}
        4XX:
          description: >-
            400 for bad input or a failed action, 401 and 403 for the key, 404 for an unknown session, tab, profile or
            file, 408 when `timeout_ms` passed, 409 while the session is busy, 410 for a session that has ended, 413 for
            a request over 100 KB or an answer over 8 MB, and 429 at a limit of rate, sessions, tabs or capacity.
          headers: {Retry-After: {$ref: "#/components/headers/RetryAfter"}}
          content: {application/json: {schema: {$ref: "#/components/schemas/BrowserFailure"}}}
        5XX:
          description: >-
            502 when the browser was lost, 503 when there is none, and 504 when the deadline passed. Read `uncertain`
            before you send the action again.
          content: {application/json: {schema: {$ref: "#/components/schemas/BrowserFailure"}}}
    get: &health
      operationId: browserHealth
      tags: [Browser]
      summary: Ask whether a browser is ready
      parameters:
        - {name: health, in: query, required: true, description: Always 1., schema: {type: integer, enum: [1]}}
      responses:
        "200":
          description: A browser is ready. Otherwise the status is 503.
          content: {application/json: {schema: {$ref: "#/components/schemas/BrowserHealth"}}}
  /api/browser.php:
    post: {<<: *act, operationId: browserActionAlias, summary: "Do one browser action, at its other path"}
    get: {<<: *health, operationId: browserHealthAlias, summary: "Ask whether a browser is ready, at the other path"}
components:
  schemas:
    BrowserAction:
      description: One request to a browser, or one step of a script. Each action reads only its own fields.
      properties:
        mode: {description: "`agent`, or left out. A low-level `dialog_policy` has `accept` or `dismiss` here.", enum: [agent, accept, dismiss, ""]}
        request_id:
          description: New for each intended action. Agent mode needs one, except to read.
          pattern: "^[A-Za-z0-9_-]{8,160}$"
        session_id: {description: "`navigate`, `snapshot` and `tabs` may leave it out while the key has exactly one session."}
        page_id: {description: The observation that the control ids come from. It names the session too.}
        tab_id: {description: The tab to act in. The default is the active one.}
        url: {description: An http or https URL., maxLength: 8192}
        profile: {description: The name of saved logins., pattern: "^[A-Za-z0-9][A-Za-z0-9_.-]{0,79}$"}
    BrowserFields:
      description: Control ids and their values, filled in this order. A select takes an option id, and a checkbox true or false.
      type: object
      items: null
      maxProperties: 20
      additionalProperties: {type: [string, number, boolean, array]}
    BrowserAnswer:
      # A key is refused before there is an action to tell of.
      required: [ok]
      properties:
        recovery: {description: "What to do next: `open_new_session`, `inspect_page` or `retry_later`."}
        page: {description: "The observation in agent mode. The low-level one is `url`, `text`, `elements` and the fields beside them."}
        session_closed: {description: "The session is gone, with its page and control ids."}
        expires_in_seconds: {description: How long the session lasts without another request.}
    BrowserFailure:
      description: An error, with what is known of the action and its session.
      allOf:
        - $ref: "#/components/schemas/Failure"
        - $ref: "#/components/schemas/BrowserAnswer"
