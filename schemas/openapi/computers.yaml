paths:
  /api/admin/computers/{id}:
    parameters:
      - {name: id, in: path, required: true, description: The computer's id., schema: {type: string}}
    patch:
      operationId: changeComputer
      tags: [Admin]
      summary: Rename a computer, or move it to another pool
      description: Its queued runs move with it, and it keeps its logins.
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/ComputerChange"}}}
      responses:
        "200":
          description: The computer.
          content: {application/json: {schema: {$ref: "#/components/schemas/ComputerAnswer"}}}
    delete:
      operationId: retireComputer
      tags: [Admin]
      summary: Retire a computer
      description: Its queued runs are cancelled and its logins forgotten. While one of its runs has begun and not ended, the answer is 409 `run_active`.
      responses:
        "200": {$ref: "#/components/responses/Done"}
