paths:
  /api/files:
    post:
      operationId: uploadFile
      tags: [Files]
      summary: Store a file that a run or a session may attach
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              properties:
                file: {type: string, format: binary, contentMediaType: application/octet-stream, description: The file. Pages see its name.}
      responses:
        "201":
          description: Give its id to `upload` as `file_id`.
          content: {application/json: {schema: {$ref: "#/components/schemas/FileAnswer"}}}
  /api/artifacts/{id}:
    get:
      operationId: getArtifact
      tags: [Files]
      summary: Get the bytes of a download or a screenshot
      parameters:
        - {name: id, in: path, required: true, description: The artifact., schema: {type: string}}
        - {name: name, in: query, description: "Which of its names to save it under, when a run has several files with the same bytes.", schema: {type: string}}
      responses:
        "200":
          description: The bytes, as an attachment.
          content: {"*/*": {}}
