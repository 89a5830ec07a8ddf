paths:
  /api/admin/accounts/{id}/people:
    parameters: &account [{$ref: "#/components/parameters/AccountID"}]
    post:
      operationId: invitePerson
      tags: [Admin]
      summary: Invite a person to an account's console
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/PersonRequest"}}}
      responses:
        "201":
          description: The person, and a link that signs them in once, within 24 hours.
          content: {application/json: {schema: {$ref: "#/components/schemas/PersonAnswer"}}}
    get:
      operationId: listPeople
      tags: [Admin]
      summary: List an account's people
      responses:
        "200":
          description: The people, oldest first. An account begins with one owner, who has its name.
          content: {application/json: {schema: {$ref: "#/components/schemas/PersonList"}}}
  /api/admin/accounts/{id}/people/{person}:
    parameters: &person
      - {$ref: "#/components/parameters/AccountID"}
      - {name: person, in: path, required: true, description: The person's id., schema: {type: string}}
    patch:
      operationId: changePerson
      tags: [Admin]
      summary: Change a person's name, address or role
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/PersonChange"}}}
      responses:
        "200":
          description: The person. A new role holds at once.
          content: {application/json: {schema: {$ref: "#/components/schemas/PersonAnswer"}}}
    delete:
      operationId: removePerson
      tags: [Admin]
      summary: Remove a person, at once on every gateway
      description: Their sessions, links and control of any run end. An account's only owner cannot be removed.
      responses:
        "200": {$ref: "#/components/responses/Done"}
  /api/admin/accounts/{id}/people/{person}/sign-in-link:
    parameters: *person
    post:
      operationId: createPersonLink
      tags: [Admin]
      summary: Make a link that signs a person in once
      responses:
        "201":
          description: The link. Whoever has it can sign in as that person.
          content: {application/json: {schema: {$ref: "#/components/schemas/Link"}}}
  /api/admin/accounts/{id}/settings:
    parameters: *account
    get:
      operationId: getAccountSettings
      tags: [Admin]
      summary: Read an account's settings
      responses:
        "200": &settings
          description: The settings now.
          content: {application/json: {schema: {$ref: "#/components/schemas/AccountSettings"}}}
    patch:
      operationId: changeAccountSettings
      tags: [Admin]
      summary: Change an account's approval rule or chat webhook
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/AccountSettingsChange"}}}
      responses:
        "200": *settings
