paths:
  /api/admin/accounts:
    post:
      operationId: createAccount
      tags: [Admin]
      summary: Make an account
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/AccountRequest"}}}
      responses:
        "201":
          description: The account. It has no key and no computer yet.
          content: {application/json: {schema: {$ref: "#/components/schemas/AccountAnswer"}}}
    get:
      operationId: listAccounts
      tags: [Admin]
      summary: List the accounts
      responses:
        "200":
          description: Every account.
          content: {application/json: {schema: {$ref: "#/components/schemas/AccountList"}}}
  /api/admin/accounts/{id}/keys:
    parameters: &account [{$ref: "#/components/parameters/AccountID"}]
    post:
      operationId: createKey
      tags: [Admin]
      summary: Make a key
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/KeyRequest"}}}
      responses:
        "201":
          description: The key, with its secret, which is shown only now.
          content: {application/json: {schema: {$ref: "#/components/schemas/KeyAnswer"}}}
    get:
      operationId: listKeys
      tags: [Admin]
      summary: List an account's keys
      responses:
        "200":
          description: The keys that are not revoked, without their secrets.
          content: {application/json: {schema: {$ref: "#/components/schemas/KeyList"}}}
  /api/admin/keys/{id}:
    delete:
      operationId: revokeKey
      tags: [Admin]
      summary: Revoke a key, at once on every gateway
      parameters:
        - {name: id, in: path, required: true, description: The key's id., schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
  /api/admin/accounts/{id}/computers:
    parameters: *account
    get:
      operationId: listAccountComputers
      tags: [Admin]
      summary: List an account's computers
      responses:
        "200":
          description: The computers, oldest first.
          content: {application/json: {schema: {$ref: "#/components/schemas/ComputerList"}}}
    post:
      operationId: createComputer
      tags: [Admin]
      summary: Give an account a computer
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/ComputerRequest"}}}
      responses:
        "201":
          description: The computer.
          content: {application/json: {schema: {$ref: "#/components/schemas/ComputerAnswer"}}}
  /api/admin/accounts/{id}/credits:
    parameters: *account
    post:
      operationId: grantCredits
      tags: [Admin]
      summary: Grant credits
      description: An account is unmetered until its first grant.
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/GrantRequest"}}}
      responses:
        "200":
          description: The balance now.
          content: {application/json: {schema: {$ref: "#/components/schemas/GrantAnswer"}}}
  /api/admin/accounts/{id}/sign-in-link:
    parameters: *account
    post:
      operationId: createSignInLink
      tags: [Admin]
      summary: Make a link that signs in to the console once
      responses:
        "201":
          description: The link. Whoever has it can sign in.
          content: {application/json: {schema: {$ref: "#/components/schemas/Link"}}}
  /api/admin/runs/{id}:
    delete:
      operationId: eraseRun
      tags: [Admin]
      summary: Erase a run
      description: The run must have ended, with no open continuation. Its id and its idempotency key then answer 410 `run_erased`.
      parameters: [{$ref: "#/components/parameters/RunID"}]
      responses:
        "200": {$ref: "#/components/responses/Done"}
components:
  parameters:
    AccountID: {name: id, in: path, required: true, description: The account., schema: {type: string}}
  schemas:
    GrantRequest: {required: [amount]}
