paths:
  /api/runs/{id}/effects/{effect}/settle:
    post:
      operationId: settleEffect
      tags: [Runs]
      summary: Record whether an uncertain write happened
      description: >-
        A person has looked at the site. Their word lifts the write's hold, and the model is told. It can be given once,
        while the run is paused or after it has ended. A restricted key may not do this.
      parameters:
        - {name: id, in: path, required: true, description: The run or one that it continues., schema: {type: string}}
        - {name: effect, in: path, required: true, description: The write's `id`., schema: {type: string}}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/SettleRequest"}}}
      responses:
        "200":
          description: The write, settled.
          content: {application/json: {schema: {$ref: "#/components/schemas/EffectAnswer"}}}
