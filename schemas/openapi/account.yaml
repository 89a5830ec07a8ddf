paths:
  /api/computers:
    get:
      operationId: listComputers
      tags: [Account]
      summary: List the account's computers
      responses:
        "200":
          description: Each computer, and whether it could start a run now.
          content: {application/json: {schema: {$ref: "#/components/schemas/ComputerList"}}}
  /api/status:
    get:
      operationId: getStatus
      tags: [Account]
      summary: Say what a computer can be used for
      parameters:
        - {name: computer_id, in: query, description: The computer. The default is the account's only one., schema: {type: string}}
      responses:
        "200":
          description: The computer, its capabilities, and whether there is a model.
          content: {application/json: {schema: {$ref: "#/components/schemas/ComputerStatus"}}}
  /api/credits:
    get:
      operationId: getCredits
      tags: [Account]
      summary: Read the account's credits
      responses:
        "200":
          description: The balance, and the latest grants and charges.
          content: {application/json: {schema: {$ref: "#/components/schemas/Credits"}}}
  /api/credentials:
    get:
      operationId: listCredentials
      tags: [Account]
      summary: List the stored credentials
      responses:
        "200":
          description: Their names and origins. No route returns a secret.
          content: {application/json: {schema: {$ref: "#/components/schemas/CredentialList"}}}
  /api/credentials/{name}:
    parameters:
      - {name: name, in: path, required: true, description: The name that `fill_credential` asks for., schema: {type: string}}
    put:
      operationId: putCredential
      tags: [Account]
      summary: Store or replace a credential
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/CredentialRequest"}}}
      responses:
        "200":
          description: It is stored, sealed.
          content: {application/json: {schema: {$ref: "#/components/schemas/CredentialAnswer"}}}
    patch:
      operationId: changeCredential
      tags: [Account]
      summary: Change some parts of a credential, and keep the rest
      parameters: &site
        - {name: origin, in: query, description: "Its site, if several have a credential of this name.", schema: {type: string}}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/CredentialChange"}}}
      responses:
        "200":
          description: It is changed.
          content: {application/json: {schema: {$ref: "#/components/schemas/CredentialAnswer"}}}
    delete:
      operationId: deleteCredential
      tags: [Account]
      summary: Delete a credential
      parameters: *site
      responses:
        "200": {$ref: "#/components/responses/Done"}
  /api/webhook-secret:
    get:
      operationId: getWebhookSecret
      tags: [Account]
      summary: Read the secret that signs notices
      responses:
        "200": &secret
          description: The secret now in use.
          content: {application/json: {schema: {$ref: "#/components/schemas/WebhookSecret"}}}
    post:
      operationId: rotateWebhookSecret
      tags: [Account]
      summary: Replace the secret that signs notices
      responses:
        "200": *secret
components:
  responses:
    Done:
      description: It is done.
      content: {application/json: {schema: {$ref: "#/components/schemas/Done"}}}
  schemas:
    CredentialRequest: {required: [origin]}
