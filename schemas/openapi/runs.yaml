paths:
  /api/runs:
    post:
      operationId: createRun
      tags: [Runs]
      summary: Start a run
      description: >-
        The same idempotency key with the same parameters gives the same run, for ever. With other parameters it gives
        409 `idempotency_conflict`. An agent run with no model gives 409 `brain_not_configured`.
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/RunRequest"}
            examples:
              agent:
                summary: Give a model a goal
                value: {runtime: agent, computer_id: COMPUTER_ID, idempotency_key: hours-1, prompt: Find the opening hours., start_url: "https://example.com"}
              script:
                summary: Follow steps with no model
                value:
                  runtime: script
                  computer_id: COMPUTER_ID
                  idempotency_key: heading-1
                  steps: [{action: navigate, url: "https://example.com"}, {action: extract, selector: h1, as: heading}]
      responses:
        "201": {$ref: "#/components/responses/Run"}
        "200": {$ref: "#/components/responses/SameRun"}
    get:
      operationId: listRuns
      tags: [Runs]
      summary: List runs, newest first
      parameters:
        - {name: limit, in: query, description: The size of the page., schema: {type: integer, minimum: 1, maximum: 100, default: 30}}
        - {name: before, in: query, description: The `next_before` of the previous page., schema: {type: string}}
        - {name: status, in: query, description: Only runs with this status., schema: {$ref: "#/components/schemas/Status"}}
        - {name: computer_id, in: query, description: Only runs on this computer., schema: {type: string}}
        - {name: q, in: query, description: "Words that must all be in the goal, first page, key, metadata, id or result. A page looks through 20,000 runs at most, and its `next_before` goes on from there.", schema: {type: string}}
        - {name: since, in: query, description: Only runs created at this time or later., schema: {type: string, format: date-time}}
        - {name: until, in: query, description: Only runs created at this time or earlier., schema: {type: string, format: date-time}}
      responses:
        "200":
          description: A page of runs.
          content: {application/json: {schema: {$ref: "#/components/schemas/RunList"}}}
  /api/runs/{id}:
    parameters: &run [{$ref: "#/components/parameters/RunID"}]
    get:
      operationId: getRun
      tags: [Runs]
      summary: Read a run, or wait for it to pause or end
      parameters:
        - {name: wait, in: query, description: The seconds to wait for the run to pause or end., schema: {type: number, minimum: 0, maximum: 60}}
      responses:
        "200": {$ref: "#/components/responses/Run"}
  /api/runs/{id}/events:
    parameters: *run
    get:
      operationId: listEvents
      tags: [Runs]
      summary: Read or stream a run's events
      description: >-
        Ids count 1, 2, 3 with no gap. With `Accept: text/event-stream` the answer is a stream, which closes after the
        run's last event. Ignore types of event that you do not know.
      parameters:
        - {name: after, in: query, description: The last id already seen., schema: {type: integer, minimum: 0, default: 0}}
        - {name: limit, in: query, description: The size of the page., schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
        - {name: wait, in: query, description: The seconds to wait if there is no event yet., schema: {type: number, minimum: 0, maximum: 60}}
        - {name: Last-Event-ID, in: header, description: Where a stream resumes., schema: {type: integer, minimum: 0}}
      responses:
        "200":
          description: The events after the cursor.
          content:
            application/json: {schema: {$ref: "#/components/schemas/EventPage"}}
            text/event-stream: {schema: {type: string, description: Each message's data is one event as JSON.}}
        "204": {description: "A stream was asked for, and the run has ended with no event after the cursor. `EventSource` stops at this."}
  /api/runs/{id}/cancel:
    parameters: *run
    post:
      operationId: cancelRun
      tags: [Runs]
      summary: Cancel a run
      description: It can be repeated. The run ends once its pending action is closed.
      responses:
        "200": {$ref: "#/components/responses/Run"}
  /api/runs/{id}/continue:
    parameters: *run
    post:
      operationId: continueRun
      tags: [Runs]
      summary: Continue a paused or ended run
      description: >-
        The new run inherits the request, the computer and the conversation. A run is continued once: another key gives
        409 `already_continued`. An unmet need gives 409 `requirement_unmet`, and a person in control 409 `control_held`.
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/ContinueRequest"}}}
      responses:
        "201": {$ref: "#/components/responses/Run"}
        "200": {$ref: "#/components/responses/SameRun"}
  /api/runs/{id}/reconcile:
    parameters: *run
    post:
      operationId: reconcileRun
      tags: [Runs]
      summary: Settle an unknown preparation
      description: The run queues again if the preparation's result was stored, and else fails with `preparation_unknown`.
      responses:
        "200": {$ref: "#/components/responses/Run"}
  /api/runs/{id}/viewer:
    parameters: *run
    get:
      operationId: getViewer
      tags: [Runs]
      summary: Get the link to a run's live browser
      responses:
        "200":
          description: A console page, which asks its visitor to sign in.
          content: {application/json: {schema: {$ref: "#/components/schemas/Link"}}}
  /api/runs/{id}/intervention-descriptor:
    parameters: *run
    get:
      operationId: getIntervention
      tags: [Runs]
      summary: Say what a person must do for a run
      responses:
        "200":
          description: The need, in words too, and a stable link with no credential in it.
          content: {application/json: {schema: {$ref: "#/components/schemas/Intervention"}}}
  /api/runs/{id}/effects:
    parameters: *run
    get:
      operationId: listEffects
      tags: [Runs]
      summary: List the writes of a run and its predecessors
      responses:
        "200":
          description: Each write that left the browser, or was kept from leaving.
          content: {application/json: {schema: {$ref: "#/components/schemas/EffectList"}}}
  /api/runs/{id}/recipe:
    parameters: *run
    get:
      operationId: getRecipe
      tags: [Runs]
      summary: Get a script that repeats a successful run
      responses:
        "200":
          description: The steps, from the run's first page on.
          content: {application/json: {schema: {$ref: "#/components/schemas/Recipe"}}}
  /api/runs/{id}/artifacts:
    parameters: *run
    get:
      operationId: listArtifacts
      tags: [Runs]
      summary: List the screenshots and downloads of a run and its predecessors
      responses:
        "200":
          description: The artifacts, oldest first.
          content: {application/json: {schema: {$ref: "#/components/schemas/ArtifactList"}}}
webhooks:
  notice:
    post:
      operationId: notice
      tags: [Runs]
      summary: A run has paused or ended
      description: It is sent to the run's `webhook_url`, signed as Standard Webhooks says, and retried until it is accepted.
      security: []
      parameters:
        - {name: webhook-id, in: header, required: true, description: The same for each attempt at one notice., schema: {type: string}}
        - {name: webhook-timestamp, in: header, required: true, description: Seconds since 1970., schema: {type: integer}}
        - {name: webhook-signature, in: header, required: true, description: Made with the account's webhook secret., schema: {type: string}}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Notice"}}}
      responses:
        2XX: {description: The notice is accepted.}
        4XX: {description: The attempt has failed.}
components:
  parameters:
    RunID: {name: id, in: path, required: true, description: The run., schema: {type: string}}
    IdempotencyKey:
      name: Idempotency-Key
      in: header
      description: Stands for `idempotency_key` in the body. One of the two is required.
      schema: {type: string, minLength: 1, maxLength: 160}
  responses:
    Run:
      description: The run as it stands.
      content: {application/json: {schema: {$ref: "#/components/schemas/RunAnswer"}}}
    SameRun:
      description: "The run that this idempotency key made before, with `duplicate: true`."
      content: {application/json: {schema: {$ref: "#/components/schemas/RunAnswer"}}}
  schemas:
    RunRequest:
      required: [computer_id]
      additionalProperties: false
      properties:
        computer_id: {description: The id of one of the account's computers.}
        idempotency_key: &key {description: Required here or as the `Idempotency-Key` header., maxLength: 160}
        start_url: {description: Opened during preparation.}
        allow_mutations: {description: "Without it no write leaves the browser, signing in aside."}
        max_calls: &calls {description: Model calls before a `continue` pause. The default is 50., minimum: 0}
        result_schema: {description: A JSON Schema that `result.data` must meet.}
        steps: {description: "A script's low-level browser actions. `{{name}}` is replaced in their text."}
        webhook_url: {description: Gets a signed notice of each pause and of the end.}
        metadata: {description: The caller's own JSON.}
    ContinueRequest:
      required: null
      additionalProperties: false
      properties: {idempotency_key: *key, max_calls: *calls}
    Policy: {additionalProperties: false}
    Variables: {additionalProperties: {type: [string, number, boolean, array], items: {}}}
    Effect:
      properties:
        state: {enum: [answered, uncertain, blocked, held]}
    Event:
      properties:
        type: {examples: [run.created, action.finished, run.paused, run.completed]}
