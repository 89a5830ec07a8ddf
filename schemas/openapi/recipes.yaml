paths:
  /api/recipes:
    get:
      operationId: listRecipes
      tags: [Recipes]
      summary: List the saved recipes
      parameters:
        - {name: limit, in: query, description: Recipes on a page., schema: {type: integer, minimum: 1, maximum: 100, default: 30}}
        - {name: before, in: query, description: The `next_before` of the previous page., schema: {type: string}}
      responses:
        "200":
          description: A page of recipes, by name.
          content: {application/json: {schema: {$ref: "#/components/schemas/RecipeList"}}}
  /api/recipes/{name}:
    parameters: &recipeName
      - {name: name, in: path, required: true, description: "The recipe's name, in any letter case. To read a version, `name@3`.", schema: {type: string}}
    put:
      operationId: saveRecipe
      tags: [Recipes]
      summary: Save a recipe, or that of a run
      description: Each change is a new version, and the same recipe again makes none. A recipe that cannot run is refused, with the step and the cause.
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/RecipeRequest"}}}
      responses: &savedRecipe
        "200":
          description: The version, with the repairs that are proposed for it.
          content: {application/json: {schema: {$ref: "#/components/schemas/SavedRecipe"}}}
    get:
      operationId: getSavedRecipe
      tags: [Recipes]
      summary: Read a recipe
      parameters:
        - {name: version, in: query, description: The version. The default is the newest., schema: {type: integer, minimum: 1}}
      responses: *savedRecipe
    delete:
      operationId: deleteRecipe
      tags: [Recipes]
      summary: Take a recipe out of use
      responses:
        "200":
          description: It is deleted. The runs that it made keep their steps.
          content: {application/json: {schema: {$ref: "#/components/schemas/Done"}}}
  /api/recipes/{name}/diff:
    parameters: *recipeName
    get:
      operationId: diffRecipe
      tags: [Recipes]
      summary: Compare two versions
      parameters:
        - {name: from, in: query, description: The earlier version. The default is the one before `to`., schema: {type: integer, minimum: 1}}
        - {name: to, in: query, description: The later version. The default is the newest., schema: {type: integer, minimum: 1}}
      responses:
        "200":
          description: The steps and fields that differ.
          content: {application/json: {schema: {$ref: "#/components/schemas/RecipeDiff"}}}
  /api/recipes/{name}/accept:
    parameters: *recipeName
    post:
      operationId: acceptRepair
      tags: [Recipes]
      summary: Make a proposed repair the next version
      description: A restricted key may not.
      requestBody: &proposal
        content: {application/json: {schema: {$ref: "#/components/schemas/ProposalRequest"}}}
      responses: *savedRecipe
  /api/recipes/{name}/reject:
    parameters: *recipeName
    post:
      operationId: rejectRepair
      tags: [Recipes]
      summary: Drop a proposed repair
      requestBody: *proposal
      responses: *savedRecipe
components:
  schemas:
    # It has steps, from_run or accept_gaps alone.
    RecipeRequest: {required: null}
    BrowserRow: {additionalProperties: {type: [string, number]}}
