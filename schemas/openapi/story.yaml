paths:
  /api/runs/{id}/story:
    get:
      operationId: getRunStory
      tags: [Runs]
      summary: Tell a run and its continuations in sentences
      description: Unlike the events, it says what was typed, unless that went into a field for a secret.
      parameters:
        - {$ref: "#/components/parameters/RunID"}
        - {name: event_id, in: query, description: Only the step that tells of this event of this run., schema: {type: integer}}
      responses:
        "200":
          description: The steps, oldest first.
          content: {application/json: {schema: {$ref: "#/components/schemas/Story"}}}
