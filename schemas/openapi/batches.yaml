paths:
  /api/batches:
    post:
      operationId: createBatch
      tags: [Batches]
      summary: Start a run for each row of a table
      description: >-
        Each row runs at most once. Columns fill the run's variables of the same name, whatever their case and spacing.
        A missing column, or two rows with one key, is refused before any row runs. The limit is 100,000 rows and 50 MB.
        The same idempotency key with the same rows and run gives the same batch, and with others 409 `idempotency_conflict`.
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/BatchRequest"}
            examples:
              script:
                summary: Read the heading of each page
                value:
                  idempotency_key: headings-1
                  run:
                    computer_id: COMPUTER_ID
                    steps: [{action: navigate, url: "https://example.com/{{page}}"}, {action: extract, selector: h1, as: heading}]
                  rows: [{page: about}, {page: contact}]
                  key: page
                  concurrency: 2
      responses:
        "201": {$ref: "#/components/responses/Batch"}
        "200":
          description: "The batch that this idempotency key made before, with `duplicate: true`, or a dry run's preview."
          content: {application/json: {schema: {$ref: "#/components/schemas/BatchAnswer"}}}
    get:
      operationId: listBatches
      tags: [Batches]
      summary: List batches, newest first
      parameters: &page
        - {name: limit, in: query, description: The size of the page., schema: {type: integer, minimum: 1, maximum: 100, default: 30}}
        - &before {name: before, in: query, description: The `next_before` of the previous page., schema: {type: string}}
      responses:
        "200":
          description: A page of batches.
          content: {application/json: {schema: {$ref: "#/components/schemas/BatchList"}}}
  /api/batches/{id}:
    parameters: &batch [&id {name: id, in: path, required: true, description: The batch., schema: {type: string}}]
    get:
      operationId: getBatch
      tags: [Batches]
      summary: Read a batch, or wait for it to stop
      parameters:
        - name: wait
          in: query
          description: The seconds to wait until no row is queued or running, or none can start without a person.
          schema: {type: number, minimum: 0, maximum: 60}
      responses: &one
        "200": {$ref: "#/components/responses/Batch"}
  /api/batches/{id}/rows:
    parameters: *batch
    get:
      operationId: listBatchRows
      tags: [Batches]
      summary: List a batch's rows, in the order of the input
      parameters:
        - {name: limit, in: query, description: The size of the page., schema: {type: integer, minimum: 1, maximum: 10000, default: 1000}}
        - *before
        - {name: state, in: query, description: Only rows in this state., schema: {$ref: "#/components/schemas/RowState"}}
      responses:
        "200":
          description: A page of rows.
          content: {application/json: {schema: {$ref: "#/components/schemas/RowList"}}}
  /api/batches/{id}/results.csv:
    parameters: *batch
    get:
      operationId: getBatchResultsCSV
      tags: [Batches]
      summary: Get the input with each row's state, data, error and run, as CSV
      description: A cell that a spreadsheet would take for a formula begins with an apostrophe.
      responses:
        "200":
          description: All rows as they stand.
          content: {text/csv: {schema: {type: string}}}
  /api/batches/{id}/results.json:
    parameters: *batch
    get:
      operationId: getBatchResults
      tags: [Batches]
      summary: Get all of a batch's rows in one answer
      responses:
        "200":
          description: All rows as they stand.
          content: {application/json: {schema: {$ref: "#/components/schemas/RowList"}}}
  /api/batches/{id}/cancel:
    parameters: *batch
    post: {operationId: cancelBatch, tags: [Batches], summary: Cancel a batch, description: What its rows have sent is not undone., responses: *one}
  /api/batches/{id}/retry:
    parameters: *batch
    post:
      operationId: retryBatch
      tags: [Batches]
      summary: Run again the rows that had no effect
      description: >-
        It takes the failed and cancelled rows that sent nothing, or whose writes a person has settled as not having
        happened. It also ends a pause that failures caused.
      responses: *one
  /api/batches/{id}/pause:
    parameters: *batch
    post: {operationId: pauseBatch, tags: [Batches], summary: Start no more rows, responses: *one}
  /api/batches/{id}/resume:
    parameters: *batch
    post:
      operationId: resumeBatch
      tags: [Batches]
      summary: Run the rest of a paused batch, or change its pace
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/ResumeRequest"}}}
      responses: *one
  /api/batches/{id}/rows/{number}/settle:
    parameters: [*id, {name: number, in: path, required: true, description: The row's number., schema: {type: integer, minimum: 1}}]
    post:
      operationId: settleBatchRow
      tags: [Batches]
      summary: Say whether the site has a row
      description: For a row that waits in doubt, or that failed after it had sent something. Its run is ended first.
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/RowSettlement"}}}
      responses: *one
  /api/admin/batches/{id}:
    parameters: *batch
    delete:
      operationId: eraseBatch
      tags: [Admin]
      summary: Erase the cells and the runs of an ended batch
      description: Its counts and the states of its rows stay. It can be repeated.
      responses:
        "200":
          description: They are erased.
          content: {application/json: {schema: {$ref: "#/components/schemas/Done"}}}
  /api/runs/cancel:
    post:
      operationId: cancelRuns
      tags: [Runs]
      summary: Cancel the open runs that a filter takes
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/CancelRequest"}}}
      responses:
        "200":
          description: The runs, 10,000 at most.
          content: {application/json: {schema: {$ref: "#/components/schemas/CancelAnswer"}}}
  /api/schedules:
    get:
      operationId: listSchedules
      tags: [Schedules]
      summary: List schedules by name
      responses:
        "200":
          description: The account's schedules.
          content: {application/json: {schema: {$ref: "#/components/schemas/ScheduleList"}}}
  /api/schedules/{name}:
    parameters: &schedule [{name: name, in: path, required: true, description: The schedule., schema: {type: string, maxLength: 64}}]
    put:
      operationId: putSchedule
      tags: [Schedules]
      summary: Make or replace a schedule
      description: Each nominal time fires once. Firings have the rights of the caller, and stop when those are withdrawn.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/ScheduleRequest"}
            examples:
              weekly:
                summary: Every Monday morning
                value:
                  cron: 0 7 * * MON
                  time_zone: Europe/Berlin
                  run: {computer_id: COMPUTER_ID, steps: [{action: navigate, url: "https://example.com"}, {action: extract, selector: h1, as: heading}]}
      responses: &saved
        "200":
          description: The schedule, with its next times.
          content: {application/json: {schema: {$ref: "#/components/schemas/ScheduleAnswer"}}}
    get: {operationId: getSchedule, tags: [Schedules], summary: Read a schedule, responses: *saved}
    delete:
      operationId: deleteSchedule
      tags: [Schedules]
      summary: Delete a schedule
      description: A run or a batch that it has started goes on.
      responses:
        "200":
          description: It is deleted.
          content: {application/json: {schema: {$ref: "#/components/schemas/Done"}}}
  /api/schedules/{name}/pause:
    parameters: *schedule
    post: {operationId: pauseSchedule, tags: [Schedules], summary: Keep a schedule from firing, responses: *saved}
  /api/schedules/{name}/resume:
    parameters: *schedule
    post:
      operationId: resumeSchedule
      tags: [Schedules]
      summary: Let a paused schedule fire from now on
      description: Its firings then have the rights of the caller.
      responses: *saved
  /api/schedules/{name}/trigger:
    parameters: *schedule
    post:
      operationId: triggerSchedule
      tags: [Schedules]
      summary: Fire a schedule now
      description: It works while the schedule is paused. `overlap` holds as for any firing.
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/TriggerRequest"}}}
      responses:
        "200":
          description: The firing.
          content: {application/json: {schema: {$ref: "#/components/schemas/TriggerAnswer"}}}
  /api/schedules/{name}/firings:
    parameters: *schedule
    get:
      operationId: listFirings
      tags: [Schedules]
      summary: List a schedule's last 1,000 firings, newest first
      parameters: *page
      responses:
        "200":
          description: A page of firings.
          content: {application/json: {schema: {$ref: "#/components/schemas/FiringList"}}}
webhooks:
  batchNotice:
    post:
      operationId: batchNotice
      tags: [Batches]
      summary: A batch has ended, or paused by itself
      description: It is sent to the batch's `webhook_url`, signed and retried as a run's notice is.
      security: []
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/BatchNotice"}}}
      responses:
        2XX: {description: The notice is accepted.}
        4XX: {description: The attempt has failed.}
components:
  responses:
    Batch:
      description: The batch as it stands.
      content: {application/json: {schema: {$ref: "#/components/schemas/BatchAnswer"}}}
  schemas:
    BatchRequest:
      required: [run]
      additionalProperties: false
      properties: {rows: &rows {type: array, items: {type: [object, array]}}}
    BatchSpec: {additionalProperties: false, properties: {rows: *rows}}
    ScheduleRequest: {required: [cron, run], additionalProperties: false}
    CancelRequest: {additionalProperties: false}
    RowSettlement: {properties: {happened: {type: boolean}}}
