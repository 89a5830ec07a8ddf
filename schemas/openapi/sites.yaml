paths:
  /api/sites:
    get:
      operationId: listSites
      tags: [Account]
      summary: List the account's sites
      parameters:
        - {name: limit, in: query, description: How many at most., schema: {type: integer, minimum: 1, maximum: 100, default: 30}}
        - {name: before, in: query, description: The `next_before` of the previous page., schema: {type: string}}
      responses:
        "200":
          description: A page of sites, newest first. No route returns a header's value or a key.
          content: {application/json: {schema: {$ref: "#/components/schemas/SiteList"}}}
  /api/sites/{name}:
    parameters:
      - {name: name, in: path, required: true, description: The site's name., schema: {type: string}}
    get:
      operationId: getSite
      tags: [Account]
      summary: Read a site
      responses:
        "200": &site
          description: The site, without its secrets.
          content: {application/json: {schema: {$ref: "#/components/schemas/SiteAnswer"}}}
    put:
      operationId: putSite
      tags: [Account]
      summary: Store or replace a site
      description: It holds from the next run, continuation or browser session. A restricted key may not do this.
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Site"}}}
      responses:
        "200": *site
    delete:
      operationId: deleteSite
      tags: [Account]
      summary: Delete a site
      responses:
        "200": {$ref: "#/components/responses/Done"}
components:
  schemas:
    Site: {required: [origin]}
