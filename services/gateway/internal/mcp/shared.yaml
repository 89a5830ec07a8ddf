# Anchors that every file in tools/ can use. Those files hold what a model reads of each tool.
# Output schemas are derived from the Go types.
shared:
  run_id: &run_id { type: string, description: "The run's id, from run_start, run_continue or runs_list." }
  one_run: &one_run
    type: object
    required: [run_id]
    properties: { run_id: *run_id }
  idempotency_key: &idempotency_key
    type: string
    minLength: 1
    maxLength: 160
    description: A name of your own for this request, such as a UUID. Sending it again with the same arguments returns the same run and starts nothing. Use a new one only for new work.
  max_calls: &max_calls { type: integer, minimum: 1, description: Model calls before the run pauses to be continued. The default is 50. }
  reads: &reads { readOnlyHint: true, idempotentHint: true, destructiveHint: false, openWorldHint: false }
  acts: &acts { idempotentHint: true, destructiveHint: true, openWorldHint: true }
