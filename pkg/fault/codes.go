package fault

// Code names a kind of failure. Clients must expect codes that they do not know.
type Code string

// The codes that every route shares, and those of the runs API.
const (
	InvalidRequest      Code = "invalid_request"
	Unauthorized        Code = "unauthorized"
	Forbidden           Code = "forbidden"
	NotFound            Code = "not_found"
	MethodNotAllowed    Code = "method_not_allowed"
	Conflict            Code = "conflict"
	IdempotencyConflict Code = "idempotency_conflict"
	BrainNotConfigured  Code = "brain_not_configured"
	AlreadyContinued    Code = "already_continued"
	RequirementUnmet    Code = "requirement_unmet"
	ControlHeld         Code = "control_held"
	RunActive           Code = "run_active"
	RunErased           Code = "run_erased"
	TooLarge            Code = "too_large"
	RateLimited         Code = "rate_limited"
	Internal            Code = "internal"
	HistoryBroken       Code = "history_broken"
	Unavailable         Code = "service_unavailable"
	StorageFull         Code = "storage_full"
	ReleaseTooOld       Code = "release_too_old"
)

// The codes of a browser action.
const (
	ActionFailed        Code = "action_failed"
	ActionTimeout       Code = "action_timeout"
	StaleReference      Code = "stale_reference"
	TargetNotFound      Code = "target_not_found"
	RowNotFound         Code = "row_not_found"
	ExpectationFailed   Code = "expectation_failed"
	TargetAmbiguous     Code = "target_ambiguous"
	TargetBlocked       Code = "target_blocked"
	ValueRefused        Code = "value_refused"
	NavigationFailed    Code = "navigation_failed"
	DestinationBlocked  Code = "destination_blocked"
	WriteBlocked        Code = "write_blocked"
	ApprovalRequired    Code = "approval_required"
	CredentialMissing   Code = "credential_missing" //nolint:gosec // a code, not a secret
	CredentialOrigin    Code = "credential_origin"  //nolint:gosec // a code, not a secret
	ConnectionMissing   Code = "connection_missing"
	SessionBusy         Code = "session_busy"
	RequestInProgress   Code = "request_in_progress"
	SessionLimit        Code = "session_limit"
	TabLimit            Code = "tab_limit"
	CapacityFull        Code = "capacity_full"
	CapacityReclaimed   Code = "capacity_reclaimed"
	ResourceLimit       Code = "resource_limit"
	SessionExpired      Code = "session_expired"
	SessionUnavailable  Code = "session_unavailable"
	BrowserDisconnected Code = "browser_disconnected"
	OperationTimeout    Code = "operation_timeout"
	ServiceTimeout      Code = "service_timeout"
)

type meaning struct {
	status int
	advice string
}

const (
	readPage    = "Read the page before you act again."
	openSession = "Open a new session. The old page and control ids no longer work."
	checkFirst  = "Check whether the action took effect before you send it again, in a new session."
)

var meanings = map[Code]meaning{
	InvalidRequest:      {400, "Correct the request and send it again."},
	Unauthorized:        {401, "Send a valid key as 'Authorization: Bearer <key>'."},
	Forbidden:           {403, "Use a key that is allowed to do this."},
	NotFound:            {404, "Check the id, and that the key belongs to the same account."},
	MethodNotAllowed:    {405, "See /api/openapi.json for the methods of this route."},
	Conflict:            {409, "Read the current state before you try again."},
	IdempotencyConflict: {409, "Repeat the original parameters, or use a new idempotency_key for new work."},
	BrainNotConfigured:  {409, "Set RAM_BRAIN_MODEL on the server, or use the script runtime."},
	AlreadyContinued:    {409, "Follow the run named in continued_by."},
	RequirementUnmet:    {409, "Meet the need in required_action, then continue again."},
	ControlHeld:         {409, "Wait until the person releases control, then try again."},
	RunActive:           {409, "Wait until the run pauses or ends, or cancel it."},
	RunErased:           {410, "Use a new idempotency_key for new work."},
	TooLarge:            {413, "Send less, or ask for less."},
	RateLimited:         {429, "Wait retry_after seconds, then try again."},
	Internal:            {500, "Try again with the same idempotency key. The server's log has the cause."},
	HistoryBroken:       {500, "Ask the operator to run 'ramtrail audit verify'."},
	Unavailable:         {503, "Try again shortly, with the same idempotency key or request id."},
	ReleaseTooOld:       {503, "Ask the operator to finish the upgrade, then try again."},
	StorageFull:         {507, "Ask the operator to free disk space, then try again with the same key."},

	ActionFailed:        {400, readPage},
	ActionTimeout:       {408, readPage},
	StaleReference:      {400, "Use the ids of the newest page."},
	TargetNotFound:      {408, "Take a snapshot and choose a control that is on the page."},
	RowNotFound:         {408, "Check that the record exists, and that the page shows it."},
	ExpectationFailed:   {400, readPage},
	TargetAmbiguous:     {400, "Refine the locator until it matches one element."},
	TargetBlocked:       {400, "Deal with what blocks the control, then try again."},
	ValueRefused:        {400, "Read the field's state, then send a value that it accepts."},
	NavigationFailed:    {400, "Check the URL, and try again if the site was only briefly down."},
	DestinationBlocked:  {400, "Use a public http or https URL, or ask the operator to extend RAM_EGRESS_ALLOW."},
	WriteBlocked:        {400, "Go on without this write, or start a run whose policy allows it."},
	ApprovalRequired:    {409, "Ask a person to approve it in the console."},
	CredentialMissing:   {409, "Store the credential, then continue."},
	CredentialOrigin:    {400, "Use a credential only on the origin that it was stored for."},
	ConnectionMissing:   {409, "Connect the account on the Connections page, then continue."},
	SessionBusy:         {409, "Wait for the action in progress to answer."},
	RequestInProgress:   {409, "Send the same request again after retry_after seconds to get its result."},
	SessionLimit:        {429, "Close a session, then open the new one."},
	TabLimit:            {429, "Close a tab, then open the new one."},
	CapacityFull:        {429, "Nothing started. Wait retry_after seconds before a new attempt."},
	CapacityReclaimed:   {410, openSession},
	ResourceLimit:       {410, openSession},
	SessionExpired:      {410, openSession},
	SessionUnavailable:  {404, openSession},
	BrowserDisconnected: {502, checkFirst},
	OperationTimeout:    {504, checkFirst},
	ServiceTimeout:      {504, "No browser took the action in time. Try again shortly, with a new request id."},
}

// Status is the HTTP status that goes with the code.
func (c Code) Status() int {
	if m, ok := meanings[c]; ok {
		return m.status
	}
	return meanings[Internal].status
}

// Advice is what a caller can usually do about the code.
func (c Code) Advice() string { return meanings[c].advice }
