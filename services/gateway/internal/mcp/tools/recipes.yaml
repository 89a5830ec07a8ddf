tools:
  - name: recipes_list
    title: List recipes
    description: Lists the account's saved recipes, with the variables of each. A recipe repeats a job with no model, so look here before you start an agent. Run one with run_start and its recipe argument.
    annotations: *reads
    inputSchema:
      type: object
      properties:
        limit: { type: integer, minimum: 1, maximum: 100, description: Recipes on a page. The default is 30. }
        before: { type: string, description: The next_before of the previous page. }

  - name: recipe_get
    title: Get a recipe
    description: Returns a saved recipe, with its steps, the default value of each variable, its gaps and the repairs that wait for a person. Its allow_mutations and policy say what a run of it needs. They grant nothing, so pass them to run_start if the user wants that change.
    annotations: *reads
    inputSchema:
      type: object
      required: [name]
      properties:
        name: { type: string, description: "The recipe's name, or name@3 for a version." }

  - name: recipe_save
    title: Save a recipe
    description: Saves the recipe of a successful run, or steps of your own, as the next version under a name. Saving the same again changes nothing. A recipe with gaps does not run until steps fill them or they are accepted.
    annotations: { idempotentHint: true, destructiveHint: false, openWorldHint: false }
    inputSchema:
      type: object
      required: [name]
      properties:
        name: { type: string, description: "Letters, digits, dots, hyphens or underscores." }
        from_run: { type: string, description: The id of a run that completed with success. }
        steps: { type: array, items: { type: object, additionalProperties: true }, description: "Instead of from_run: steps, as run_start takes them." }
        variables: { type: object, additionalProperties: { type: string }, description: "Default values for {{name}} in the steps." }
        accept_gaps: { type: boolean, description: Lets it run in spite of its gaps. Set it only if the user has seen them and agrees. }
