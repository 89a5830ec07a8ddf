tools:
  - name: computers_list
    title: List computers
    description: Lists the account's computers. A computer is a lasting browser whose logins survive between runs. It does one run at a time, and further runs queue. Availability is available, in_use, unavailable or not_ready.
    annotations: *reads
    inputSchema: { type: object, properties: {} }

  - name: computer_status
    title: Check a computer
    description: Says whether a computer could start a run now and what it can do. Agent runs need brain.configured to be true. Script runs do not.
    annotations: *reads
    inputSchema:
      type: object
      properties:
        computer_id: { type: string, description: From computers_list. It may be left out if the account has only one. }

  - name: run_start
    title: Start a run
    description: Starts a task in a computer's browser and returns at once with the run. Then call run_get with wait. A run can only read unless allow_mutations is true. A purchase, transfer, deletion or sent message pauses it for a person's approval.
    annotations: *acts
    inputSchema:
      type: object
      required: [runtime, computer_id, idempotency_key]
      properties:
        runtime: { type: string, enum: [agent, script], description: "agent: a model pursues the prompt. script: the steps are done with no model." }
        computer_id: { type: string, description: From computers_list. }
        idempotency_key: *idempotency_key
        prompt: { type: string, description: "The goal, with all that the agent must know, since it does not see your conversation. Required for agent. With a script, it lets the agent finish if a step fails." }
        start_url: { type: string, description: The page to open first. }
        allow_mutations: { type: boolean, description: Lets the browser submit forms and send other writes. Set it only if the user asked for a change. The default is false. }
        start_by: { type: string, format: date-time, description: A run that is still queued at this time fails with the code expired. }
        max_calls: *max_calls
        model: { type: string, description: "One of brain.models from computer_status. Leave it out for the default." }
        recipe: { type: string, description: "For script, in place of steps: a saved recipe, as name or name@3." }
        gaps: { type: array, items: { type: object }, description: "With steps from run_recipe, its gaps." }
        pictures: { type: boolean, description: "For script: keeps a screenshot of each step." }
        record: { type: boolean, description: "For script, with no steps: hands the browser to a person, and keeps what they do for run_recipe." }
        result_schema: { type: object, description: A JSON Schema that result.data must meet. }
        steps:
          type: array
          description: 'For script. run_recipe gives ready ones. Example: [{"action":"fill","label":"Search","value":"{{q}}"},{"action":"click","role":"button","name":"Go"},{"action":"extract","selector":"h1","as":"title"}]'
          items:
            type: object
            required: [action]
            additionalProperties: true
            description: One action. It finds its element by exactly one of selector, role (with name), label or text.
        variables: { type: object, additionalProperties: { type: string }, description: "Values for {{name}} in the steps." }
        policy:
          type: object
          additionalProperties: false
          description: Limits that are enforced on the browser's network.
          properties:
            allowed_origins: { type: array, items: { type: string }, description: "If set, the only origins that the browser may reach, such as https://shop.example." }
            read_requests: { type: array, items: { type: string }, description: "URL patterns, with * wildcards, of POSTs and WebSockets that only read." }
            authorize: { type: array, items: { type: string, enum: [purchase, transfer, delete, send] }, description: Effects that need no approval. Name only those that the user has expressly allowed. }
            approve_writes: { type: boolean, description: Makes every write need a person's yes. }
        webhook_url: { type: string, description: Gets a signed notice of each pause and of the end. }
        metadata: { type: object, description: "Your own JSON, returned with the run." }

  - name: run_get
    title: Get a run, or wait for it
    description: Returns a run. While status is queued, preparing or running, call again with wait. completed has result.outcome success or failure, with result.summary and result.data. failed has result.code. waiting_for_input has required_action, and needs run_continue once that is met. continued means that the run in continued_by goes on. If preparation.state is unknown, call run_reconcile.
    annotations: *reads
    inputSchema:
      type: object
      required: [run_id]
      properties:
        run_id: *run_id
        wait: { type: number, minimum: 0, maximum: 60, description: Seconds to wait for the run to pause or end. 30 suits most hosts. The default is 0. }

  - name: runs_list
    title: List runs
    description: Lists the account's runs, newest first. Pass next_before as before for the next page. It is null on the last.
    annotations: *reads
    inputSchema:
      type: object
      properties:
        limit: { type: integer, minimum: 1, maximum: 100, description: The default is 30. }
        before: { type: string, description: The next_before of the previous page. }
        status: { type: string, enum: [queued, preparing, running, waiting_for_input, continued, completed, failed, cancelled], description: Only runs with this status. }
        computer_id: { type: string, description: Only runs on this computer. }
        q: { type: string, description: "Only runs with all these words in their goal, recipe, first page, key, metadata or result." }
        since: { type: string, format: date-time, description: Only runs made at or after this time. }
        until: { type: string, format: date-time, description: Only runs made at or before this time. }

  - name: run_events
    title: Read a run's events
    description: Returns what a run did, step by step, with the pages that it saw. Ids count from 1 with no gap. Pass next_after as after to read on. Events are long, so set a small limit, and use run_get if only the outcome matters.
    annotations: *reads
    inputSchema:
      type: object
      required: [run_id]
      properties:
        run_id: *run_id
        after: { type: integer, minimum: 0, description: Only events with a higher id. The default is 0. }
        limit: { type: integer, minimum: 1, maximum: 1000, description: The default is 100. }
        wait: { type: number, minimum: 0, maximum: 60, description: Seconds to wait if there is no event yet. }

  - name: run_cancel
    title: Cancel a run
    description: Asks a run to stop, and may be repeated. It undoes nothing, so see run_effects for what was already sent. run_get with wait shows when it has stopped.
    annotations: { idempotentHint: true, destructiveHint: true, openWorldHint: false }
    inputSchema: *one_run

  - name: run_continue
    title: Continue a run
    description: Goes on from a paused or ended run, with its browser and its conversation, and returns a NEW run whose id you follow from then on. A run can be continued once. It fails with requirement_unmet until a person has met required_action, and with control_held while a person controls the browser. It cannot approve anything.
    annotations: *acts
    inputSchema:
      type: object
      required: [run_id, idempotency_key]
      properties:
        run_id: *run_id
        idempotency_key: *idempotency_key
        message: { type: string, description: "Words for the agent, such as a correction or a follow-up task. Never a password." }
        max_calls: *max_calls

  - name: run_reconcile
    title: Settle an unknown preparation
    description: For a run whose preparation.state is unknown, as after a crash while its browser opened. From stored evidence alone, the run either queues again and goes on, or fails with preparation_unknown. No action is sent twice.
    annotations: *acts
    inputSchema: *one_run

  - name: run_viewer
    title: Link to a run's browser
    description: Returns a link for the user to watch the run's browser or take control of it. They sign in there, and the link holds no credential.
    annotations: *reads
    inputSchema: *one_run

  - name: run_intervention
    title: Explain a pause
    description: Says why a run paused, and gives the link at which a person can approve, store a credential, connect an account or take over. Give both to the user. The run goes on only when you call run_continue.
    annotations: *reads
    inputSchema: *one_run

  - name: run_effects
    title: List a run's writes
    description: Lists every write, such as a form's POST, that a run and its predecessors tried. answered means that the site replied, and uncertain that it left and may have taken effect. blocked and held ones never left. Read this before you repeat a task.
    annotations: *reads
    inputSchema: *one_run

  - name: run_recipe
    title: Turn a run into a script
    description: For a successful run, returns the steps, variables, allow_mutations and policy that repeat it with no model. Pass those four to run_start with the runtime script. gaps lists what a person did, which the steps do not repeat.
    annotations: *reads
    inputSchema: *one_run

  - name: run_artifacts
    title: List a run's files
    description: Lists the screenshots and downloads of a run and its predecessors. artifact_get reads one.
    annotations: *reads
    inputSchema: *one_run

  - name: artifact_get
    title: Read a file
    description: Returns a screenshot as an image, and a download as an embedded resource, up to 5 MB.
    annotations: *reads
    inputSchema:
      type: object
      required: [artifact_id]
      properties:
        artifact_id: { type: string, description: "An id from run_artifacts, or from the downloads of a browser answer." }
