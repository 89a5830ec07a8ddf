"""The API's types. Generated from schemas/openapi.json by `make generate`; do not edit."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NotRequired, TypeAlias, TypedDict


class Account(TypedDict):
    """Account is an account as an admin sees it."""
    created_at: str
    id: str
    last_sign_in: NotRequired[SignIn]
    name: str


class AccountAnswer(TypedDict):
    """AccountAnswer is the answer of POST /api/admin/accounts."""
    account: Account


class AccountList(TypedDict):
    """AccountList is the answer of GET /api/admin/accounts."""
    accounts: Sequence[Account]


class AccountRequest(TypedDict):
    """AccountRequest is the body of POST /api/admin/accounts."""
    name: str
    password: NotRequired[str]


class AccountSettings(TypedDict):
    """AccountSettings is the answer of GET and PATCH /api/admin/accounts/{id}/settings."""
    chat_webhook_host: NotRequired[str]
    """`chat_webhook_host` is the host of the webhook that is told of every pause. No route returns its URL."""
    separate_approver: bool
    """`separate_approver` keeps whoever started a run from approving what it asks for."""


class AccountSettingsChange(TypedDict):
    """AccountSettingsChange is the body of PATCH /api/admin/accounts/{id}/settings. What it leaves out stays as it is."""
    chat_webhook_url: NotRequired[str]
    """`chat_webhook_url` takes a POST of {\"text\": \"...\"}, as Slack's incoming webhooks do. An empty one ends that."""
    separate_approver: NotRequired[bool]


class Artifact(TypedDict):
    """Artifact is a file that a run produced."""
    id: str
    kind: str
    """`kind` is \"screenshot\" or \"download\"."""
    name: str
    sha256: str
    size: int


class ArtifactList(TypedDict):
    """ArtifactList is the files of a run and its predecessors, oldest first."""
    artifacts: Sequence[Artifact]


Availability: TypeAlias = Literal["available", "in_use", "unavailable", "not_ready"]
"""Availability says whether a computer could start a run now."""


class Batch(TypedDict):
    """Batch is a batch as clients see it."""
    backoff_until: NotRequired[str]
    """`backoff_until` is when rows start again, after the site answered 429."""
    columns: Sequence[str]
    computer_id: str
    concurrency: NotRequired[int]
    """`concurrency` is how many rows run side by side. Default: 1."""
    counts: BatchCounts
    created_at: str
    erased: NotRequired[bool]
    """`erased` says that the rows' cells have been removed."""
    id: str
    idempotency_key: str
    key: NotRequired[str]
    name: str
    pause: NotRequired[Halt]
    """`pause` is set while the batch is paused."""
    pause_after_failures: NotRequired[int]
    """`pause_after_failures` is how many failures in a row pause the batch. Default: 5."""
    rate: NotRequired[float]
    """`rate` is the most rows that start in a minute, evenly spaced. Default: no limit."""
    recipe: NotRequired[str]
    """`recipe` is the version that every row runs, as name@version."""
    schedule: NotRequired[str]
    """`schedule` names the schedule that started the batch."""
    status: BatchStatus
    updated_at: str


class BatchAnswer(TypedDict):
    """BatchAnswer is the answer of every route that gives one batch."""
    batch: NotRequired[Batch]
    """`batch` is left out by a dry run, which gives `preview`."""
    duplicate: NotRequired[bool]
    """`duplicate` says that the idempotency key had been used, and nothing new was made."""
    preview: NotRequired[BatchPreview]
    retried: NotRequired[int]
    """`retried` is how many rows a retry has queued again."""


class BatchCounts(TypedDict):
    """BatchCounts is how many rows are in each state."""
    cancelled: int
    failed: int
    queued: int
    running: int
    succeeded: int
    total: int
    waiting: int


class BatchList(TypedDict):
    """BatchList is a page of batches, newest first. `next_before` is null on the last page."""
    batches: Sequence[Batch]
    next_before: str | None


class BatchNotice(TypedDict):
    """BatchNotice is the body of a batch's webhook. Its event is batch.ended or batch.paused."""
    batch_id: str
    event: Event
    metadata: Any
    """`metadata` is that of the batch's run request."""


class BatchOptions(TypedDict):
    """BatchRequest with every field optional. The client fills in what is required."""
    concurrency: NotRequired[int]
    """`concurrency` is how many rows run side by side. Default: 1."""
    date_format: NotRequired[str]
    """`date_format` spells the cells of a workbook that Excel shows by its reader's locale. Default: yyyy-mm-dd."""
    dry_run: NotRequired[bool]
    """`dry_run` checks everything and answers with a preview. It starts nothing."""
    file_id: NotRequired[str]
    """`file_id` is an uploaded CSV, XLSX or JSON lines file."""
    idempotency_key: NotRequired[str]
    key: NotRequired[str]
    """`key` is the column that names a row. No two rows may share its value. Default: the row's number."""
    name: NotRequired[str]
    """`name` is a label for people."""
    pause_after_failures: NotRequired[int]
    """`pause_after_failures` is how many failures in a row pause the batch. Default: 5."""
    paused: NotRequired[bool]
    """`paused` stores the batch, and starts no row until it is resumed."""
    rate: NotRequired[float]
    """`rate` is the most rows that start in a minute, evenly spaced. Default: no limit."""
    rows: NotRequired[Sequence[Mapping[str, Any] | Sequence[Any]]]
    """`rows` is a list of objects, or a list of lists whose first is the header. Give it or `file_id`."""
    sheet: NotRequired[str]
    """`sheet` picks one of a workbook's sheets."""
    try_first: NotRequired[bool]
    """`try_first` runs the first row alone, and then pauses until the batch is resumed."""
    webhook_url: NotRequired[str]
    """`webhook_url` is told of the batch's end, and when it pauses by itself. Default: that of `run`."""


class BatchPreview(TypedDict):
    """BatchPreview is a batch's rows as they were understood."""
    columns: Sequence[str]
    """`columns` are the headers. One that fills a variable is given that variable's name."""
    default_variables: Sequence[str]
    rows: Sequence[Sequence[str]]
    """`rows` are the first rows. A column of passwords is masked."""
    total: int
    unused_columns: Sequence[str]
    """`unused_columns` are the columns that fill no variable. `default_variables` are the variables that no column fills."""


class BatchRequest(TypedDict):
    """BatchRequest is the body of POST /api/batches."""
    concurrency: NotRequired[int]
    """`concurrency` is how many rows run side by side. Default: 1."""
    date_format: NotRequired[str]
    """`date_format` spells the cells of a workbook that Excel shows by its reader's locale. Default: yyyy-mm-dd."""
    dry_run: NotRequired[bool]
    """`dry_run` checks everything and answers with a preview. It starts nothing."""
    file_id: NotRequired[str]
    """`file_id` is an uploaded CSV, XLSX or JSON lines file."""
    idempotency_key: NotRequired[str]
    key: NotRequired[str]
    """`key` is the column that names a row. No two rows may share its value. Default: the row's number."""
    name: NotRequired[str]
    """`name` is a label for people."""
    pause_after_failures: NotRequired[int]
    """`pause_after_failures` is how many failures in a row pause the batch. Default: 5."""
    paused: NotRequired[bool]
    """`paused` stores the batch, and starts no row until it is resumed."""
    rate: NotRequired[float]
    """`rate` is the most rows that start in a minute, evenly spaced. Default: no limit."""
    rows: NotRequired[Sequence[Mapping[str, Any] | Sequence[Any]]]
    """`rows` is a list of objects, or a list of lists whose first is the header. Give it or `file_id`."""
    run: RunRequest
    """`run` is what each row does. It has no idempotency key, and columns fill its {{variables}}."""
    sheet: NotRequired[str]
    """`sheet` picks one of a workbook's sheets."""
    try_first: NotRequired[bool]
    """`try_first` runs the first row alone, and then pauses until the batch is resumed."""
    webhook_url: NotRequired[str]
    """`webhook_url` is told of the batch's end, and when it pauses by itself. Default: that of `run`."""


class BatchRow(TypedDict):
    """BatchRow is one row of a batch, and what came of it."""
    attempts: int
    data: Any
    """`data` is the run's result.data."""
    error: NotRequired[str]
    """`error` says why the row failed or waits. It may quote a page."""
    input: Mapping[str, str]
    """`input` is the row's cells by column. A column of passwords is masked."""
    key: str
    number: int
    """`number` counts the batch's rows from 1."""
    reason: NotRequired[str]
    """`reason` is why a row waits: uncertain_effect, or another reason of a run's pause."""
    required_action: NotRequired[RequiredAction]
    run_id: str | None
    """`run_id` is the row's newest run. It is null until the row starts."""
    sent: bool
    """`sent` says that a write may have reached the site, so that a retry leaves the row alone."""
    settled_by: NotRequired[str]
    """`settled_by` is who said whether the row took effect."""
    state: RowState


class BatchSpec(TypedDict):
    """BatchSpec is a batch's rows, and how they are to be worked through."""
    concurrency: NotRequired[int]
    """`concurrency` is how many rows run side by side. Default: 1."""
    date_format: NotRequired[str]
    """`date_format` spells the cells of a workbook that Excel shows by its reader's locale. Default: yyyy-mm-dd."""
    file_id: NotRequired[str]
    """`file_id` is an uploaded CSV, XLSX or JSON lines file."""
    key: NotRequired[str]
    """`key` is the column that names a row. No two rows may share its value. Default: the row's number."""
    name: NotRequired[str]
    """`name` is a label for people."""
    pause_after_failures: NotRequired[int]
    """`pause_after_failures` is how many failures in a row pause the batch. Default: 5."""
    rate: NotRequired[float]
    """`rate` is the most rows that start in a minute, evenly spaced. Default: no limit."""
    rows: NotRequired[Sequence[Mapping[str, Any] | Sequence[Any]]]
    """`rows` is a list of objects, or a list of lists whose first is the header. Give it or `file_id`."""
    sheet: NotRequired[str]
    """`sheet` picks one of a workbook's sheets."""
    try_first: NotRequired[bool]
    """`try_first` runs the first row alone, and then pauses until the batch is resumed."""
    webhook_url: NotRequired[str]
    """`webhook_url` is told of the batch's end, and when it pauses by itself. Default: that of Run."""


BatchStatus: TypeAlias = Literal["running", "paused", "waiting", "completed", "cancelled"]
"""BatchStatus is where a batch stands."""


class Brain(TypedDict):
    """Brain says whether there is a model for agent runs."""
    configured: bool
    models: NotRequired[Sequence[str]]
    """`models` are the names that a run may choose from, the default first. It is absent unless there are several."""


BrowserAction = TypedDict(
    "BrowserAction",
    {
        "action": "BrowserVerb",
        "after": NotRequired["str"],
        "as": NotRequired["str"],
        "before": NotRequired["str"],
        "body": NotRequired["Any"],
        "brief": NotRequired["bool"],
        "button": NotRequired["Literal[\"left\", \"middle\", \"right\"]"],
        "caption": NotRequired["str"],
        "checked": NotRequired["bool"],
        "column": NotRequired["str"],
        "columns": NotRequired["Mapping[str, str]"],
        "count": NotRequired["int"],
        "credential": NotRequired["str"],
        "dialog_mode": NotRequired["Literal[\"accept\", \"dismiss\"]"],
        "downloads": NotRequired["bool"],
        "each": NotRequired["str"],
        "exact": NotRequired["bool"],
        "expression": NotRequired["str"],
        "field_id": NotRequired["str"],
        "fields": NotRequired["BrowserFields"],
        "file_id": NotRequired["str"],
        "file_ids": NotRequired["Sequence[str]"],
        "focus": NotRequired["str"],
        "frame": NotRequired["str"],
        "from": NotRequired["BrowserSpot"],
        "from_x": NotRequired["float"],
        "from_y": NotRequired["float"],
        "gone": NotRequired["bool"],
        "height": NotRequired["int"],
        "if_visible": NotRequired["BrowserLocator"],
        "in": NotRequired["str"],
        "key": NotRequired["str"],
        "label": NotRequired["str"],
        "link_id": NotRequired["str"],
        "marks": NotRequired["bool"],
        "max_chars": NotRequired["int"],
        "max_pages": NotRequired["int"],
        "method": NotRequired["str"],
        "mode": NotRequired["Literal[\"agent\", \"accept\", \"dismiss\", \"\"]"],
        "modifiers": NotRequired["Sequence[str]"],
        "name": NotRequired["str"],
        "next": NotRequired["BrowserLocator"],
        "next_id": NotRequired["str"],
        "offset": NotRequired["int"],
        "optional": NotRequired["bool"],
        "or": NotRequired["BrowserWays"],
        "page_id": NotRequired["str"],
        "part": NotRequired["Literal[\"password\", \"totp\", \"username\"]"],
        "profile": NotRequired["str"],
        "prompt_text": NotRequired["str"],
        "request_id": NotRequired["str"],
        "role": NotRequired["str"],
        "row": NotRequired["BrowserRow"],
        "seconds": NotRequired["float"],
        "selector": NotRequired["str"],
        "sends": NotRequired["Sequence[BrowserWrite]"],
        "session_id": NotRequired["str"],
        "sign_in": NotRequired["bool"],
        "state": NotRequired["Literal[\"attached\", \"checked\", \"detached\", \"disabled\", \"enabled\", \"hidden\", \"unchecked\", \"visible\"]"],
        "steps": NotRequired["Sequence[BrowserAction]"],
        "tab_id": NotRequired["str"],
        "target_id": NotRequired["str"],
        "text": NotRequired["str"],
        "timeout_ms": NotRequired["int"],
        "times": NotRequired["int"],
        "to": NotRequired["BrowserSpot"],
        "to_x": NotRequired["float"],
        "to_y": NotRequired["float"],
        "url": NotRequired["str"],
        "value": NotRequired["Any"],
        "via": NotRequired["Sequence[BrowserPoint]"],
        "view": NotRequired["bool"],
        "width": NotRequired["int"],
        "x": NotRequired["float"],
        "y": NotRequired["float"],
    },
)
"""One request to a browser, or one step of a script. Each action reads only its own fields."""


class BrowserAnswer(TypedDict):
    """Answer is what came of an action."""
    accessibility: NotRequired[str]
    action: NotRequired[BrowserVerb]
    action_ok: NotRequired[bool]
    applied: NotRequired[Sequence[str]]
    """`applied` lists the fields that were filled before the end or the failure."""
    arriving: NotRequired[Sequence[str]]
    """`arriving` names the files that are still on their way. A later answer lists them in `downloads`."""
    code: NotRequired[FaultCode]
    copied: NotRequired[str]
    """`copied` is the text that the page put on the clipboard."""
    downloads: NotRequired[Sequence[BrowserDownload]]
    duplicate: NotRequired[bool]
    """`duplicate` says that the request id was seen before and nothing was dispatched."""
    elements: NotRequired[Sequence[BrowserElement]]
    error: NotRequired[str]
    expires_in_seconds: NotRequired[int]
    """How long the session lasts without another request."""
    file: NotRequired[BrowserFileText]
    """`file` is what a read_file read."""
    frames: NotRequired[Sequence[BrowserFrame]]
    http_status: NotRequired[int]
    last_dialog: NotRequired[BrowserDialog | None]
    messages: NotRequired[Sequence[str]]
    """`messages` were shown since the last answer, and have gone again."""
    notes: NotRequired[Sequence[str]]
    """`notes` tell where the outcome is not quite what was asked, as when a field rewrote its value."""
    ok: bool
    """`ok` says that the request was processed; `action_ok`, that the action completed."""
    page: NotRequired[BrowserPage]
    """The observation in agent mode. The low-level one is `url`, `text`, `elements` and the fields beside them."""
    recovery: NotRequired[str]
    """What to do next: `open_new_session`, `inspect_page` or `retry_later`."""
    rejected: NotRequired[bool]
    """`rejected` says that nothing was dispatched; `uncertain`, that something may have taken effect although the answer is incomplete."""
    request_id: NotRequired[str]
    result: NotRequired[Any]
    """`result` is the value of an evaluate, an extract or a google_request."""
    retry_after: NotRequired[int]
    retry_note: NotRequired[str]
    screenshot: NotRequired[str]
    """`screenshot` is a PNG of the viewport."""
    session_closed: NotRequired[bool]
    """The session is gone, with its page and control ids."""
    session_id: NotRequired[str]
    sessions: NotRequired[Sequence[BrowserSession]]
    skipped: NotRequired[bool]
    """`skipped` says that a step's if_visible was not on the page."""
    status: NotRequired[BrowserPageStatus]
    tab_id: NotRequired[str]
    tabs: NotRequired[Sequence[BrowserTab]]
    takeover_url: NotRequired[str]
    """`takeover_url` is the console page on which a signed-in person can take the session over."""
    text: NotRequired[str]
    title: NotRequired[str]
    uncertain: NotRequired[bool]
    url: NotRequired[str]


class BrowserControl(TypedDict):
    """Control is something on a page that a person could operate."""
    checked: NotRequired[bool]
    context: NotRequired[str]
    """`context` is the text of the control's row, given when its label alone is ambiguous."""
    disabled: NotRequired[bool]
    expanded: NotRequired[bool]
    href: NotRequired[str]
    id: str
    """`id` is \"field-N\", \"button-N\" or \"link-N\", counted through the observation."""
    label: str
    options: NotRequired[Sequence[BrowserOption]]
    readonly: NotRequired[bool]
    required: NotRequired[bool]
    role: NotRequired[str]
    tag: str
    type: NotRequired[str]
    value: NotRequired[str]


class BrowserDialog(TypedDict):
    """Dialog is an alert, confirm, prompt or beforeunload that a page raised."""
    accepted: bool
    message: str
    type: str


class BrowserDownload(TypedDict):
    """Download is a file that a page delivered. GET /api/artifacts/{id} has its bytes."""
    id: str
    name: str
    sha256: str
    size: int


BrowserEffect: TypeAlias = Literal["purchase", "transfer", "delete", "send"]
"""Effect is a kind of change that needs a person's yes, or a policy that names it."""


class BrowserElement(TypedDict):
    """Element is a control as the low-level mode shows it: with a selector and a place in the viewport instead of an id."""
    checked: NotRequired[bool]
    disabled: NotRequired[bool]
    frame: NotRequired[str]
    """`frame` goes with `selector`, for a control inside an iframe."""
    href: NotRequired[str]
    label: str
    role: NotRequired[str]
    selector: NotRequired[str]
    tag: str
    type: NotRequired[str]
    value: NotRequired[str]
    x: float
    y: float


class BrowserFailure(TypedDict):
    """An error, with what is known of the action and its session."""
    accessibility: NotRequired[str]
    action: NotRequired[BrowserVerb]
    action_ok: NotRequired[bool]
    applied: NotRequired[Sequence[str]]
    """`applied` lists the fields that were filled before the end or the failure."""
    arriving: NotRequired[Sequence[str]]
    """`arriving` names the files that are still on their way. A later answer lists them in `downloads`."""
    code: FaultCode
    continued_by: NotRequired[str]
    """The run that took over, with the code `already_continued`."""
    copied: NotRequired[str]
    """`copied` is the text that the page put on the clipboard."""
    downloads: NotRequired[Sequence[BrowserDownload]]
    duplicate: NotRequired[bool]
    """`duplicate` says that the request id was seen before and nothing was dispatched."""
    elements: NotRequired[Sequence[BrowserElement]]
    error: str
    """What happened."""
    expires_in_seconds: NotRequired[int]
    """How long the session lasts without another request."""
    file: NotRequired[BrowserFileText]
    """`file` is what a read_file read."""
    frames: NotRequired[Sequence[BrowserFrame]]
    http_status: NotRequired[int]
    last_dialog: NotRequired[BrowserDialog | None]
    messages: NotRequired[Sequence[str]]
    """`messages` were shown since the last answer, and have gone again."""
    notes: NotRequired[Sequence[str]]
    """`notes` tell where the outcome is not quite what was asked, as when a field rewrote its value."""
    ok: bool
    page: NotRequired[BrowserPage]
    """The observation in agent mode. The low-level one is `url`, `text`, `elements` and the fields beside them."""
    recovery: NotRequired[str]
    """What to do next: `open_new_session`, `inspect_page` or `retry_later`."""
    rejected: NotRequired[bool]
    """`rejected` says that nothing was dispatched; `uncertain`, that something may have taken effect although the answer is incomplete."""
    request_id: NotRequired[str]
    result: NotRequired[Any]
    """`result` is the value of an evaluate, an extract or a google_request."""
    retry_after: NotRequired[int]
    """`retry_after` is the number of seconds to wait before a new attempt."""
    retry_note: str
    """`retry_note` says what the caller can do about it."""
    screenshot: NotRequired[str]
    """`screenshot` is a PNG of the viewport."""
    session_closed: NotRequired[bool]
    """The session is gone, with its page and control ids."""
    session_id: NotRequired[str]
    sessions: NotRequired[Sequence[BrowserSession]]
    skipped: NotRequired[bool]
    """`skipped` says that a step's if_visible was not on the page."""
    status: NotRequired[BrowserPageStatus]
    tab_id: NotRequired[str]
    tabs: NotRequired[Sequence[BrowserTab]]
    takeover_url: NotRequired[str]
    """`takeover_url` is the console page on which a signed-in person can take the session over."""
    text: NotRequired[str]
    title: NotRequired[str]
    uncertain: NotRequired[bool]
    url: NotRequired[str]


BrowserFields: TypeAlias = "Mapping[str, str | float | bool | Sequence[Any]]"
"""Control ids and their values, filled in this order. A select takes an option id, and a checkbox true or false."""


class BrowserFileText(TypedDict):
    """FileText is a piece of a file's text. An image has none: it comes as the answer's screenshot."""
    format: str
    """`format` is \"text\", \"xlsx\", \"pdf\" or \"image\"."""
    length: int
    """`length` counts the characters of the whole text."""
    name: str
    next_offset: NotRequired[int]
    """`next_offset` is set when the text goes on: a read_file with this offset reads on."""
    text: str


class BrowserFormValue(TypedDict):
    """FormValue is a field of a form and what it holds. Secrets are masked."""
    label: str
    value: str


class BrowserFrame(TypedDict):
    """Frame is an iframe of a page. `selector` is what a locator's frame takes."""
    name: NotRequired[str]
    selector: NotRequired[str]
    url: str


class BrowserHealth(TypedDict):
    """Health is the answer of GET /api/browser?health=1 while a browser is ready."""
    ok: bool
    ready: bool
    version: str


BrowserLocator = TypedDict(
    "BrowserLocator",
    {
        "caption": NotRequired["str"],
        "column": NotRequired["str"],
        "exact": NotRequired["bool"],
        "frame": NotRequired["str"],
        "label": NotRequired["str"],
        "name": NotRequired["str"],
        "or": NotRequired["BrowserWays"],
        "role": NotRequired["str"],
        "row": NotRequired["BrowserRow"],
        "selector": NotRequired["str"],
        "text": NotRequired["str"],
    },
)
"""Locator finds one element by one of four forms: `selector`, `role` with an optional `name`, `label`, or `text`."""


class BrowserOption(TypedDict):
    """Option is one choice of a select."""
    disabled: NotRequired[bool]
    id: str
    label: str
    selected: NotRequired[bool]


class BrowserPage(TypedDict):
    """Page is an agent-mode observation. Its control ids last until the tab's next one or, if it has a view, as long as their elements do."""
    controls: Sequence[BrowserControl]
    http_status: NotRequired[int]
    """`http_status` is that of the document, when it came from the network."""
    last_dialog: NotRequired[BrowserDialog]
    messages: NotRequired[Sequence[str]]
    """`messages` were shown since the last answer, and have gone again."""
    next_offset: NotRequired[int]
    """`next_offset` is set when the text goes on, or the view if there is one: a snapshot with this offset reads on."""
    page_id: str
    """`page_id` is the session id, a dot, and a part of its own."""
    session_id: str
    status: BrowserPageStatus
    tab_id: str
    tabs: Sequence[BrowserTab]
    text: str
    title: str
    total_controls: int
    truncated: bool
    url: str
    view: NotRequired[str]
    """`view` is the text and the controls together, in reading order, if the action asked for it."""
    view_breaks: NotRequired[Sequence[BrowserViewBreak]]
    """`view_breaks` are places at which a reader with less room may cut the view."""


BrowserPageStatus: TypeAlias = Literal["ready", "loading", "login_required", "verification_required"]
"""PageStatus says whether a page can be read, and what stands in the way."""


class BrowserPoint(TypedDict):
    """Point is a place in the viewport, in the pixels of a screenshot."""
    x: float
    y: float


BrowserRow: TypeAlias = "Mapping[str, str | float]"
"""Row names a table's row by some of its cells: the text of each, by its header or its column's number."""


class BrowserSession(TypedDict):
    """Session is one line of the sessions listing."""
    busy: bool
    idle_seconds: int
    session_id: str
    tabs: int


BrowserSpot = TypedDict(
    "BrowserSpot",
    {
        "caption": NotRequired["str"],
        "column": NotRequired["str"],
        "exact": NotRequired["bool"],
        "frame": NotRequired["str"],
        "label": NotRequired["str"],
        "name": NotRequired["str"],
        "or": NotRequired["BrowserWays"],
        "role": NotRequired["str"],
        "row": NotRequired["BrowserRow"],
        "selector": NotRequired["str"],
        "target_id": NotRequired["str"],
        "text": NotRequired["str"],
        "x": NotRequired["float"],
        "y": NotRequired["float"],
    },
)
"""Spot is one end of a drag: a control by its id or a locator, or a point."""


class BrowserTab(TypedDict):
    """Tab is one of a session's tabs."""
    active: bool
    tab_id: str
    title: str
    url: str


BrowserVerb: TypeAlias = Literal["open", "create", "navigate", "snapshot", "fill_form", "fill", "click", "follow", "type", "press", "select", "check", "hover", "scroll", "drag", "wait", "screenshot", "tabs", "new_tab", "switch_tab", "close_tab", "back", "forward", "reload", "evaluate", "dialog_policy", "upload", "read_file", "extract", "extract_table", "save_pdf", "save_profile", "delete_profile", "sessions", "takeover", "close", "fill_credential", "google_request", "expect", "for_each"]
"""The name of an action. - `open` (agent mode): Open a URL, in a new session if the key has none. - `navigate` (agent mode, low-level mode, scripts): Open a URL in the current tab. - `snapshot` (agent mode, low-level mode, scripts): Read the page again. - `back` (agent mode, low-level mode, scripts): Go back one page. - `forward` (agent mode, low-level mode, scripts): Go forward one page. - `reload` (agent mode, low-level mode, scripts): Load the page again, unless that would send a form again. - `wait` (agent mode, low-level mode, scripts): Wait until a text appears or goes, or else for so many seconds. - `dialog_policy` (agent mode, low-level mode, scripts): Set how the page's confirm and prompt dialogs are answered from now on. Then repeat the action that raised one. - `evaluate` (low-level mode, scripts): Run JavaScript in the page, and give its value. - `click` (agent mode, low-level mode, scripts): Click a control, or a point. - `follow` (agent mode): Click a link. - `hover` (agent mode, low-level mode, scripts): Move the pointer onto a control or a point, to show its menu, buttons or tip. - `drag` (agent mode, low-level mode, scripts): Press on one control or point, move, and let go on another. - `fill_form` (agent mode): Fill up to 20 fields, in order, replacing what they hold. It sets selects, sliders and editors too. It does not submit. - `fill` (agent mode, low-level mode, scripts): Replace what a field, a slider or an editor holds. - `select` (low-level mode, scripts): Choose an option, or a list of them. - `check` (low-level mode, scripts): Set a checkbox or a radio button. - `type` (agent mode, low-level mode, scripts): Type at the cursor, keeping what is there. A line break presses Enter. - `press` (agent mode, low-level mode, scripts): Press a key, on a control or wherever the focus is. - `scroll` (agent mode, low-level mode, scripts): Scroll by so many pixels, by default down. Negative is left or up. - `upload` (agent mode, low-level mode, scripts): Attach files that the person gave or that were downloaded. - `screenshot` (agent mode, low-level mode, scripts): Look at the screen, when the page's text is not enough. - `read_file` (agent mode, low-level mode, scripts): Read a file that was downloaded or given: text, CSV, JSON, XLSX, PDF or an image. - `extract` (agent mode, low-level mode, scripts): Save a value of the page in the run's result, in a way that can be repeated on another day. - `extract_table` (agent mode, low-level mode, scripts): Save all the rows of a table in the run's result and as a CSV file, turning its pages if asked. - `save_pdf` (agent mode, low-level mode, scripts): Save the page as a PDF file. - `tabs` (agent mode, low-level mode, scripts): List the tabs. - `new_tab` (agent mode, low-level mode, scripts): Open a tab. - `switch_tab` (agent mode, low-level mode, scripts): Show another tab. - `close_tab` (agent mode, low-level mode, scripts): Close a tab. - `create` (low-level mode): Open an isolated session. - `sessions` (agent mode, low-level mode): List the key's sessions. - `save_profile` (low-level mode): Save the session's logins under a name. - `delete_profile` (low-level mode): Delete saved logins. - `takeover` (agent mode, low-level mode): Give a link at which a person can operate the session. - `close` (agent mode, low-level mode): Close the session. - `fill_credential` (scripts): Fill a field with one part of a stored credential. It works only on the credential's own origin. - `google_request` (scripts): Call a Google API with the person's connected account. A mail is read as text, and is sent with the body {to, subject, text}, never in base64. A download becomes a file. To upload or attach one, give its id. - `expect` (scripts): Fail the run unless the page comes to be as described. - `for_each` (scripts): Repeat steps for each item of a list."""


class BrowserViewBreak(TypedDict):
    """ViewBreak says that a snapshot with `offset` reads on after so many `bytes` of a view."""
    bytes: int
    offset: int


BrowserWays: TypeAlias = "Sequence[BrowserLocator]"
"""Ways are locators of one form each. They share the frame, the row and the caption of the locator that lists them."""


class BrowserWrite(TypedDict):
    """Write is a request that a step sends. A * in its URL stands for anything."""
    method: str
    optional: NotRequired[bool]
    """`optional` marks a write that may come during any step of the script, or not at all."""
    url: str


class CancelAnswer(TypedDict):
    """CancelAnswer lists the runs that were asked to stop, or with a dry run would be."""
    dry_run: bool
    more: bool
    """`more` says that the filter has further runs, which another request takes."""
    run_ids: Sequence[str]


class CancelRequest(TypedDict):
    """CancelRequest is the body of POST /api/runs/cancel. It needs a filter, and takes the runs that meet all that it has."""
    computer_id: NotRequired[str]
    dry_run: NotRequired[bool]
    """`dry_run` lists the runs, and cancels none."""
    since: NotRequired[str]
    """`since` and `until` bound the time of creation. Both ends are included."""
    status: NotRequired[Status]
    """`status` is queued, preparing, running or waiting_for_input."""
    until: NotRequired[str]


class Capabilities(TypedDict):
    """Capabilities says what a computer can be used for now."""
    agent: bool
    browser: bool
    script: bool
    takeover: bool


class ClientCertificate(TypedDict):
    """ClientCertificate is what a browser proves itself with to one origin. A request gives `certificate` and `key`, or `pkcs12`, or the `sha256` of the one to keep. An answer has only `subject`, `expires_at` and `sha256`."""
    certificate: NotRequired[str]
    """`certificate` is PEM, with any intermediates after it. It may hold the key too."""
    expires_at: NotRequired[str]
    key: NotRequired[str]
    passphrase: NotRequired[str]
    pkcs12: NotRequired[str]
    """`pkcs12` is a .p12 or .pfx file in base64, and `passphrase` opens it."""
    sha256: NotRequired[str]
    subject: NotRequired[str]


class Computer(TypedDict):
    """Computer is an account's lasting browser."""
    availability: Availability
    height: NotRequired[int]
    id: str
    label: str
    locale: NotRequired[str]
    """`locale` is a language tag such as de-CH. It sets Accept-Language, and the page's dates and numbers."""
    pool: str
    run_id: NotRequired[str]
    """`run_id` is the run that holds it."""
    state: str
    time_zone: NotRequired[str]
    """`time_zone` is a name such as Europe/Zurich."""
    width: NotRequired[int]
    """`width` and `height` are the window's, in pixels."""


class ComputerAnswer(TypedDict):
    """ComputerAnswer is the answer of POST /api/admin/accounts/{id}/computers."""
    computer: Computer


class ComputerChange(TypedDict):
    """ComputerChange is the body of PATCH /api/admin/computers/{id}. What it leaves out stays as it is."""
    height: NotRequired[int]
    label: NotRequired[str]
    locale: NotRequired[str]
    """These hold from the computer's next session. An empty one goes back to its default."""
    pool: NotRequired[str]
    time_zone: NotRequired[str]
    width: NotRequired[int]


class ComputerList(TypedDict):
    """ComputerList is the answer of GET /api/computers."""
    computers: Sequence[Computer]


class ComputerRequest(TypedDict):
    """ComputerRequest is the body of POST /api/admin/accounts/{id}/computers."""
    height: NotRequired[int]
    label: str
    locale: NotRequired[str]
    """`locale` is a language tag such as de-CH. It sets Accept-Language, and the page's dates and numbers."""
    pool: NotRequired[str]
    time_zone: NotRequired[str]
    """`time_zone` is a name such as Europe/Zurich."""
    width: NotRequired[int]
    """`width` and `height` are the window's, in pixels."""


class ComputerStatus(TypedDict):
    """ComputerStatus is the answer of GET /api/status."""
    brain: Brain
    capabilities: Capabilities
    computer: Computer | None
    """`computer` is null if none was named and the account does not have exactly one."""


class Content(TypedDict):
    """Content is what a request carries, decoded and masked."""
    address: NotRequired[str]
    """`address` is the request's URL without its query, whose parameters are among the fields."""
    digest: NotRequired[str]
    """`digest` is a keyed hash of the whole request but for its anti-forgery tokens."""
    fields: Sequence[Field]
    format: NotRequired[str]
    """`format` is the body's: \"form\", \"multipart\", \"json\", \"graphql\", \"text\" or \"binary\". It is empty if there is no body."""
    method: NotRequired[str]
    omitted: NotRequired[int]
    """`omitted` counts the fields that there was no room to list."""


class ContinueRequest(TypedDict):
    """ContinueRequest is the body of POST /api/runs/{id}/continue."""
    idempotency_key: NotRequired[str]
    """Required here or as the `Idempotency-Key` header."""
    max_calls: NotRequired[int]
    """Model calls before a `continue` pause. The default is 50."""
    message: NotRequired[str]
    """`message` is passed on to the model."""


class Credential(TypedDict):
    """Credential is all that any route tells of a credential."""
    name: str
    origin: str
    totp: bool
    updated_at: str


class CredentialAnswer(TypedDict):
    """CredentialAnswer is the answer of PUT /api/credentials/{name}."""
    credential: Credential


class CredentialChange(TypedDict):
    """CredentialChange is the body of PATCH /api/credentials/{name}. What it leaves out stays as it is."""
    origin: NotRequired[str]
    """`origin` moves the credential to another site. Its secrets must then be given again."""
    password: NotRequired[str]
    totp_secret: NotRequired[str]
    """`totp_secret` is removed by an empty one."""
    username: NotRequired[str]


class CredentialList(TypedDict):
    """CredentialList is the answer of GET /api/credentials."""
    credentials: Sequence[Credential]


class CredentialRequest(TypedDict):
    """CredentialRequest is the body of PUT /api/credentials/{name}."""
    origin: str
    password: NotRequired[str]
    totp_secret: NotRequired[str]
    """`totp_secret` is a base32 secret, or the otpauth:// URL that holds one."""
    username: NotRequired[str]


class CreditEntry(TypedDict):
    """CreditEntry is a grant, or with `run_id` a charge, whose amount is negative."""
    amount: int
    at: str
    balance: int
    run_id: NotRequired[str]


class Credits(TypedDict):
    """Credits is the answer of GET /api/credits."""
    available: int
    """`available` is the balance less what model calls under way have reserved."""
    balance: int
    entries: Sequence[CreditEntry]
    """`entries` are the latest grants and charges, newest first."""
    metered: bool
    """`metered` is false until the account's first grant."""


class Details(TypedDict):
    """Details names what a pause is about. Each kind of pause fills its own fields."""
    amount: NotRequired[int]
    """`amount` is the credits that the next model call may cost."""
    changes: NotRequired[Sequence[Difference]]
    """`changes` say how this differs from what a person last said yes to."""
    control: NotRequired[str]
    earlier: NotRequired[Sequence[EarlierWrite]]
    """`earlier` are writes that have left already, and that this one may repeat."""
    effect: NotRequired[BrowserEffect]
    fingerprint: NotRequired[str]
    """`fingerprint` stands for exactly what is to be approved. A yes is bound to it."""
    form: NotRequired[Sequence[BrowserFormValue]]
    message: NotRequired[str]
    """`message` is the words of the agent or the provider. It is untrusted text."""
    method: NotRequired[str]
    """`method` and URL are a write's. URL alone is the page's."""
    name: NotRequired[str]
    """`name` is a credential's. `origin` is the credential's, or that of the control to approve."""
    origin: NotRequired[str]
    page: NotRequired[PageSummary]
    provider: NotRequired[str]
    requests: NotRequired[Sequence[Content]]
    """`requests` are the writes to approve, decoded, and `page` what the page said as they were sent."""
    rule: NotRequired[RequestRule]
    """`rule` is what a yes to a read_request adds to the reads of the site."""
    scopes: NotRequired[Sequence[str]]
    screenshot: NotRequired[str]
    """`screenshot` is the id of the artifact that shows what is to be approved."""
    url: NotRequired[str]
    waiting: NotRequired[bool]
    """`waiting` says that those very requests wait to be forwarded. Otherwise a yes has their action done again."""


class Difference(TypedDict):
    """Difference is one way in which a request is not the one that was approved. An empty side was absent."""
    name: str
    now: str
    was: str


class Done(TypedDict):
    """Done is the answer of a route that has nothing else to say."""
    ok: bool


class EarlierWrite(TypedDict):
    """EarlierWrite is a write that has left already, and that the one to approve may repeat."""
    at: str
    method: str
    person: NotRequired[str]
    """`person` is who sent it by hand, if anyone did."""
    state: str
    """`state` is \"answered\" or \"uncertain\", and `status` the site's HTTP status if it gave one."""
    status: NotRequired[int]
    url: str


class Effect(TypedDict):
    """Effect is a write that a run's browser sent, or was kept from sending."""
    approved_by: str | None
    at: str
    body_sha256: str
    content: NotRequired[Content]
    """`content` is its fields, decoded and masked."""
    event_id: int
    id: NotRequired[str]
    in_doubt: NotRequired[bool]
    """`in_doubt` says that it is for a person to find out whether it happened. `settled` is their word."""
    method: str
    page_own: NotRequired[bool]
    """`page_own` marks the page's own write, such as a heartbeat, which no action caused."""
    pending: NotRequired[bool]
    """`pending` says that its answer is still awaited. Until then its state is \"uncertain\"."""
    person: NotRequired[str]
    """`person` is who sent it by hand, while in control of the browser."""
    reason: NotRequired[str]
    """`reason` is why it was refused, or why it got no answer."""
    run_id: str
    """`event_id` is the event of run `run_id` that last recorded it. It is 0 until the action under way ends."""
    settled: NotRequired[Settlement]
    sign_in: NotRequired[bool]
    """`sign_in` marks a write that passed because it signs in."""
    state: Literal["answered", "uncertain", "blocked", "held"]
    """`state` is \"answered\", \"uncertain\", \"blocked\" or \"held\"."""
    status: int
    """`status` is the site's HTTP status, or 0 if it gave none."""
    url: str


class EffectAnswer(TypedDict):
    """EffectAnswer is the answer of a route that gives one write."""
    effect: Effect


class EffectList(TypedDict):
    """EffectList is the writes of a run and its predecessors, oldest first."""
    effects: Sequence[Effect]


class Event(TypedDict):
    """Event is the public part of one of a run's facts. Ids count from 1 with no gap."""
    actor: NotRequired[str]
    """`actor` is who caused it: \"key:`id`\", \"person:`id`\" or \"service:NAME/BOOT\"."""
    actor_name: NotRequired[str]
    """`actor_name` is a person's name at the time."""
    at: str
    data: Any
    id: int
    type: str


class EventPage(TypedDict):
    """EventPage is the events after a cursor. An empty page gives the cursor back."""
    ended: NotRequired[bool]
    """`ended` says that the run has ended, and has no event after this page."""
    events: Sequence[Event]
    next_after: int


class Failure(TypedDict):
    """Failure is the body of every answer that is an error."""
    code: FaultCode
    continued_by: NotRequired[str]
    """The run that took over, with the code `already_continued`."""
    error: str
    """What happened."""
    ok: bool
    retry_after: NotRequired[int]
    """`retry_after` is the number of seconds to wait before a new attempt."""
    retry_note: str
    """`retry_note` says what the caller can do about it."""


FaultCode: TypeAlias = "str"
"""Code names a kind of failure. Clients must expect codes that they do not know."""


Field = TypedDict(
    "Field",
    {
        "digest": NotRequired["str"],
        "file": NotRequired["FieldFile"],
        "in": "str",
        "name": "str",
        "token": NotRequired["bool"],
        "value": "str",
    },
)
"""Field is one value that a request carries."""


class FieldFile(TypedDict):
    """FieldFile is a file inside a request."""
    name: NotRequired[str]
    sha256: str
    size: int


class File(TypedDict):
    """File is an upload that a run or a session may attach."""
    id: str
    name: str
    sha256: str
    size: int


class FileAnswer(TypedDict):
    """FileAnswer is the answer of POST /api/files."""
    file: File


class Firing(TypedDict):
    """Firing is one entry in a schedule's history."""
    batch_id: NotRequired[str]
    error: NotRequired[str]
    """`error` is why it could not start."""
    missed: NotRequired[int]
    """`missed` is how many times a missed entry stands for: those from `since` through `time`."""
    number: int
    """`number` counts a schedule's entries from 1."""
    run_id: NotRequired[str]
    since: NotRequired[str]
    state: FiringState
    time: str
    """`time` is when it was due, or triggered."""
    trigger: NotRequired[str]
    """`trigger` is the idempotency key of a firing that someone triggered."""


class FiringList(TypedDict):
    """FiringList is a page of a schedule's history, newest first. `next_before` is null on the last page."""
    firings: Sequence[Firing]
    next_before: str | None


FiringState: TypeAlias = Literal["queued", "running", "succeeded", "failed", "cancelled", "skipped", "missed"]
"""FiringState is where a firing stands."""


class Gap(TypedDict):
    """Gap is something that a recipe leaves out."""
    accepted: NotRequired[bool]
    """`accepted` lets a saved recipe run in spite of it."""
    after_step: int
    """`after_step` counts the steps that come before it."""
    description: str
    variable: NotRequired[str]
    """`variable` is set when giving this variable fills the gap."""


class GrantAnswer(TypedDict):
    """GrantAnswer is the account's balance now. `duplicate` says that nothing was added."""
    balance: int
    duplicate: NotRequired[bool]


class GrantRequest(TypedDict):
    """GrantRequest is the body of POST /api/admin/accounts/{id}/credits."""
    amount: int
    idempotency_key: NotRequired[str]


class Halt(TypedDict):
    """Halt is why a batch or a schedule is paused."""
    message: str
    """`message` says what happened and what to do. It may quote a page."""
    reason: str


class Health(TypedDict):
    """Health is the answer of /healthz and /readyz. Each check is \"ok\" or what is wrong."""
    checks: NotRequired[Mapping[str, str]]
    ok: bool


class Intervention(TypedDict):
    """Intervention is the answer of GET /api/runs/{id}/intervention-descriptor."""
    explanation: str
    required_action: RequiredAction | None
    url: str


class Key(TypedDict):
    """Key is an API key. `secret` is shown once, when the key is made."""
    created_at: str
    id: str
    label: NotRequired[str]
    purpose: Purpose
    restricted: bool
    secret: NotRequired[str]


class KeyAnswer(TypedDict):
    """KeyAnswer is the answer of POST /api/admin/accounts/{id}/keys."""
    key: Key


class KeyList(TypedDict):
    """KeyList is the answer of GET /api/admin/accounts/{id}/keys."""
    keys: Sequence[Key]


class KeyRequest(TypedDict):
    """KeyRequest is the body of POST /api/admin/accounts/{id}/keys."""
    label: NotRequired[str]
    purpose: Purpose
    restricted: NotRequired[bool]
    """`restricted` keeps a runner key from authorising effects in advance, and from the browser API."""


class Link(TypedDict):
    """Link is a console page. It has no credential in it, unless it is a one-time sign-in link."""
    url: str


NeedType: TypeAlias = Literal["takeover", "credential", "connection", "continue", "credits", "approval"]
"""NeedType is a kind of pause."""


class Notice(TypedDict):
    """Notice is the body of a webhook: a run's pause or ending, as its events list it."""
    event: Event
    metadata: Any
    """`metadata` is the run's, as its creator gave it."""
    run_id: str


Outcome: TypeAlias = Literal["success", "failure", "error", "cancelled", "needs_input"]
"""Outcome is how a run came out."""


Overlap: TypeAlias = Literal["skip", "queue"]
"""Overlap says what becomes of a firing while the one before has not ended."""


class PageSummary(TypedDict):
    """PageSummary is what a page said as a control was operated. A yes is bound to it."""
    amounts: NotRequired[Sequence[str]]
    """`amounts` are the page's lines that state a sum of money."""
    heading: NotRequired[str]
    url: str


class Person(TypedDict):
    """Person is someone who may sign in to an account's console."""
    created_at: str
    email: str
    """`email` is empty for a first owner who has given none."""
    id: str
    muted: NotRequired[bool]
    name: str
    role: Role
    signed_in_at: NotRequired[str]
    """`signed_in_at` is their last sign-in."""


class PersonAnswer(TypedDict):
    """PersonAnswer is the answer of every route that gives one person."""
    link: NotRequired[str]
    """`link` is a URL that signs them in once. Only an invitation gives it."""
    person: Person


class PersonChange(TypedDict):
    """PersonChange is the body of PATCH /api/admin/accounts/{id}/people/{person}. What it leaves out stays as it is."""
    email: NotRequired[str]
    muted: NotRequired[bool]
    """`muted` keeps mail about pauses from them."""
    name: NotRequired[str]
    role: NotRequired[Role]


class PersonList(TypedDict):
    """PersonList is the answer of GET /api/admin/accounts/{id}/people."""
    people: Sequence[Person]


class PersonRequest(TypedDict):
    """PersonRequest is the body of POST /api/admin/accounts/{id}/people."""
    email: str
    """`email` is what they sign in with, by password or by single sign-on, and where they are told of pauses."""
    name: str
    role: Role


class Policy(TypedDict):
    """Policy is what a run's browser may do. It is enforced on the network."""
    allowed_origins: NotRequired[Sequence[str]]
    """`allowed_origins`, if set, are the only origins that the browser may reach."""
    approve_writes: NotRequired[bool]
    """`approve_writes` makes every write need a person's yes."""
    authorize: NotRequired[Sequence[BrowserEffect]]
    """`authorize` names the sensitive effects that need no approval."""
    read_requests: NotRequired[Sequence[str]]
    """`read_requests` are URL patterns, with * wildcards, of POSTs and WebSockets that only read."""


class Preparation(TypedDict):
    """Preparation is the opening of a run's browser."""
    state: PreparationState


PreparationState: TypeAlias = Literal["pending", "preparing", "ready", "failed", "unknown"]
"""PreparationState says how far the opening of a run's browser has come."""


class ProposalRequest(TypedDict):
    """ProposalRequest is the body of POST /api/recipes/{name}/accept and /reject."""
    run_id: NotRequired[str]
    """`run_id` picks the proposal. It may be left out when there is one."""


Purpose: TypeAlias = Literal["runner", "task_observer", "admin"]
"""Purpose says what a key may call."""


class Recipe(TypedDict):
    """Recipe is the part of a script's request that repeats a successful run with no model."""
    allow_mutations: bool
    gaps: Sequence[Gap]
    """`gaps` lists what a person did, which the steps do not repeat."""
    policy: Policy
    result_schema: NotRequired[Any]
    """`result_schema` is the shape in which the steps' data is given."""
    steps: Sequence[BrowserAction]
    variables: Variables


class RecipeChange(TypedDict):
    """RecipeChange is one difference between two versions. `before` is absent for what was added, and `after` for what was removed."""
    after: NotRequired[Any]
    before: NotRequired[Any]
    where: str
    """`where` is \"step 3\", \"step 3.1\" inside a loop, or the name of a field."""


RecipeDiff = TypedDict(
    "RecipeDiff",
    {
        "changes": "Sequence[RecipeChange]",
        "from": "int",
        "to": "int",
    },
)
"""RecipeDiff is the answer of GET /api/recipes/{name}/diff."""


class RecipeList(TypedDict):
    """RecipeList is a page of recipes, by name. `next_before` is null on the last page."""
    next_before: str | None
    recipes: Sequence[RecipeSummary]


class RecipeProposal(TypedDict):
    """RecipeProposal is a version that a run's repair proposes."""
    at: str
    base_version: int
    """`base_version` is the version that was repaired."""
    changes: Sequence[RecipeChange]
    run_id: str


class RecipeRequest(TypedDict):
    """RecipeRequest is the body of PUT /api/recipes/{name}: a recipe, or from_run. What GET gave may be sent back as it is."""
    accept_gaps: NotRequired[bool]
    """`accept_gaps` accepts every gap. Sent alone, it accepts those of the newest version."""
    allow_mutations: NotRequired[bool]
    from_run: NotRequired[str]
    """`from_run` names a successful run, whose recipe is saved."""
    gaps: NotRequired[Sequence[Gap]]
    """`gaps` lists what a person did, which the steps do not repeat."""
    latest_version: NotRequired[int]
    """`latest_version` is the number of the newest version."""
    name: NotRequired[str]
    policy: NotRequired[Policy]
    proposals: NotRequired[Sequence[RecipeProposal]]
    """`proposals` are repairs of the newest version that wait to be accepted."""
    result_schema: NotRequired[Any]
    """`result_schema` is the shape in which the steps' data is given."""
    saved_at: NotRequired[str]
    saved_by: NotRequired[str]
    source_run_id: NotRequired[str]
    """`source_run_id` is the run that it was made from, or that repaired it."""
    start_url: NotRequired[str]
    """`start_url` becomes the first step, as in a script's file."""
    steps: NotRequired[Sequence[BrowserAction]]
    variables: NotRequired[Variables]
    version: NotRequired[int]


class RecipeSummary(TypedDict):
    """RecipeSummary is a recipe's line in a list."""
    name: str
    open_gaps: int
    """`open_gaps` counts the gaps that keep it from running."""
    proposals: int
    saved_at: str
    steps: int
    variables: Sequence[str]
    """`variables` are the names that its steps use."""
    version: int


class RequestRule(TypedDict):
    """RequestRule picks out requests. In its patterns * stands for anything, and \\* for a star."""
    fields: NotRequired[Mapping[str, str]]
    """`fields` are patterns of values. The request must carry each, in its query or its body, and with no other value."""
    others: NotRequired[Sequence[str]]
    """`others`, if given, are patterns of the only other names that the request may carry, anti-forgery tokens and paging parameters aside."""
    ruled_by: NotRequired[str]
    """`ruled_by` is the person who answered a run's request_read with this rule. It is ignored in a request."""
    url: str
    """URL is a pattern of the whole URL or of its path. The query counts only if the pattern has one."""


class RequiredAction(TypedDict):
    """RequiredAction is what a paused run waits for."""
    approved: NotRequired[bool]
    """`approved` is a person's answer to an approval, once they have given one."""
    details: Details
    ready: bool
    """`ready` says whether continue would succeed now."""
    reason: str
    resume: str
    type: NeedType


class Result(TypedDict):
    """Result is what a run that has paused or ended has to say."""
    code: NotRequired[str]
    """`code` names the cause when `outcome` is OutcomeError."""
    data: NotRequired[Any]
    outcome: Outcome
    summary: str
    warnings: NotRequired[Sequence[str]]
    """`warnings` tell of a script's optional steps that failed, its repairs and its gaps."""


class ResumeRequest(TypedDict):
    """ResumeRequest is the body of POST /api/batches/{id}/resume. The fields of its pace that are set replace the batch's."""
    concurrency: NotRequired[int]
    """`concurrency` is how many rows run side by side. Default: 1."""
    pause_after_failures: NotRequired[int]
    """`pause_after_failures` is how many failures in a row pause the batch. Default: 5."""
    rate: NotRequired[float]
    """`rate` is the most rows that start in a minute, evenly spaced. Default: no limit."""
    try_first: NotRequired[bool]
    """`try_first` runs only the first row, and then pauses again."""


Role: TypeAlias = Literal["owner", "operator", "approver", "viewer"]
"""Role says what a person may do in an account's console. Every role may look."""


class RowList(TypedDict):
    """RowList is a page of rows, in the order of the input. `next_before` is null on the last page."""
    next_before: str | None
    rows: Sequence[BatchRow]


class RowSettlement(TypedDict):
    """RowSettlement is the body of POST /api/batches/{id}/rows/{number}/settle."""
    happened: bool
    """`happened` says whether the site has the row. If not, a retry may send it again."""


RowState: TypeAlias = Literal["queued", "running", "waiting", "succeeded", "failed", "cancelled"]
"""RowState is where one row of a batch stands."""


class Run(TypedDict):
    """Run is a run as clients see it. What does not apply to it is null."""
    allow_mutations: bool
    batch_id: NotRequired[str]
    """`batch_id` and `batch_row` name the row that the run is for, if any."""
    batch_row: NotRequired[int]
    cancelling: NotRequired[bool]
    """`cancelling` says that the run was asked to stop, and has not yet."""
    computer_id: str
    continued_by: str | None
    controlled_by: NotRequired[str]
    """`controlled_by` is the person in control of the run's browser."""
    created_at: str
    id: str
    idempotency_key: str
    last_event_id: int
    metadata: Any
    model: NotRequired[str]
    """`model` is the model that the run chose, or the one that has taken it over. It is absent for the default one."""
    preparation: Preparation
    previous_run_id: str | None
    """`previous_run_id` is the run that this one continues. `root_run_id` is the first of the chain, perhaps this one."""
    prompt: str
    recipe: NotRequired[str]
    """`recipe` is the saved recipe that the run ran, as \"name@3\"."""
    required_action: RequiredAction | None
    result: Result | None
    root_run_id: str
    runtime: Runtime
    start_url: NotRequired[str]
    status: Status
    updated_at: str
    usage: Usage
    waiting_for: NotRequired[str]
    """`waiting_for` says what a queued run lacks, when no executor could take it."""


class RunAnswer(TypedDict):
    """RunAnswer is the answer of every route that gives one run."""
    duplicate: NotRequired[bool]
    """`duplicate` says that the idempotency key had been used, and nothing new was made."""
    run: Run


class RunList(TypedDict):
    """RunList is a page of runs, newest first. `next_before` is null on the last page."""
    next_before: str | None
    runs: Sequence[Run]


class RunOptions(TypedDict):
    """RunRequest with every field optional. The client fills in what is required."""
    allow_mutations: NotRequired[bool]
    """Without it no write leaves the browser, signing in aside."""
    computer_id: NotRequired[str]
    """The id of one of the account's computers."""
    gaps: NotRequired[Sequence[Gap]]
    """`gaps` are those of a recipe whose steps were pasted. The result warns of each."""
    idempotency_key: NotRequired[str]
    """Required here or as the `Idempotency-Key` header."""
    max_calls: NotRequired[int]
    """Model calls before a `continue` pause. The default is 50."""
    metadata: NotRequired[Any]
    """The caller's own JSON."""
    model: NotRequired[str]
    """`model` is one of the names in brain.models of GET /api/status. Without it the run uses the first."""
    pictures: NotRequired[bool]
    """`pictures` keeps a screenshot of each step of a script. An agent's steps always have one."""
    policy: NotRequired[Policy]
    prompt: NotRequired[str]
    """`prompt` is the goal. With a script, it lets the agent finish what the script cannot."""
    recipe: NotRequired[str]
    """`recipe` names a saved recipe to run in place of steps, as \"name\" or \"name@3\"."""
    record: NotRequired[bool]
    """`record` hands the browser to a person, and keeps what they do for the run's recipe. It takes no steps."""
    result_schema: NotRequired[Any]
    """A JSON Schema that `result.data` must meet."""
    runtime: NotRequired[Runtime]
    start_by: NotRequired[str]
    """`start_by` is when a run that is still queued fails."""
    start_url: NotRequired[str]
    """Opened during preparation."""
    steps: NotRequired[Sequence[BrowserAction]]
    """A script's low-level browser actions. `{{name}}` is replaced in their text."""
    variables: NotRequired[Variables]
    webhook_url: NotRequired[str]
    """Gets a signed notice of each pause and of the end."""


class RunRequest(TypedDict):
    """RunRequest is the body of POST /api/runs."""
    allow_mutations: NotRequired[bool]
    """Without it no write leaves the browser, signing in aside."""
    computer_id: str
    """The id of one of the account's computers."""
    gaps: NotRequired[Sequence[Gap]]
    """`gaps` are those of a recipe whose steps were pasted. The result warns of each."""
    idempotency_key: NotRequired[str]
    """Required here or as the `Idempotency-Key` header."""
    max_calls: NotRequired[int]
    """Model calls before a `continue` pause. The default is 50."""
    metadata: NotRequired[Any]
    """The caller's own JSON."""
    model: NotRequired[str]
    """`model` is one of the names in brain.models of GET /api/status. Without it the run uses the first."""
    pictures: NotRequired[bool]
    """`pictures` keeps a screenshot of each step of a script. An agent's steps always have one."""
    policy: NotRequired[Policy]
    prompt: NotRequired[str]
    """`prompt` is the goal. With a script, it lets the agent finish what the script cannot."""
    recipe: NotRequired[str]
    """`recipe` names a saved recipe to run in place of steps, as \"name\" or \"name@3\"."""
    record: NotRequired[bool]
    """`record` hands the browser to a person, and keeps what they do for the run's recipe. It takes no steps."""
    result_schema: NotRequired[Any]
    """A JSON Schema that `result.data` must meet."""
    runtime: NotRequired[Runtime]
    start_by: NotRequired[str]
    """`start_by` is when a run that is still queued fails."""
    start_url: NotRequired[str]
    """Opened during preparation."""
    steps: NotRequired[Sequence[BrowserAction]]
    """A script's low-level browser actions. `{{name}}` is replaced in their text."""
    variables: NotRequired[Variables]
    webhook_url: NotRequired[str]
    """Gets a signed notice of each pause and of the end."""


Runtime: TypeAlias = Literal["agent", "script"]
"""Runtime says what decides a run's next step."""


class SavedRecipe(TypedDict):
    """SavedRecipe is one version of a recipe. Its allow_mutations and policy say what a run of it needs, and grant nothing: the run's own decide."""
    allow_mutations: bool
    gaps: Sequence[Gap]
    """`gaps` lists what a person did, which the steps do not repeat."""
    latest_version: NotRequired[int]
    """`latest_version` is the number of the newest version."""
    name: NotRequired[str]
    policy: Policy
    proposals: NotRequired[Sequence[RecipeProposal]]
    """`proposals` are repairs of the newest version that wait to be accepted."""
    result_schema: NotRequired[Any]
    """`result_schema` is the shape in which the steps' data is given."""
    saved_at: NotRequired[str]
    saved_by: NotRequired[str]
    source_run_id: NotRequired[str]
    """`source_run_id` is the run that it was made from, or that repaired it."""
    steps: Sequence[BrowserAction]
    variables: Variables
    version: NotRequired[int]


class Schedule(TypedDict):
    """Schedule is a schedule as clients see it. What its run would type is masked, and its rows are left out."""
    batch: NotRequired[BatchSpec]
    """`batch`, if set, makes each firing a batch of `run` over these rows."""
    catch_up: bool
    """`catch_up` fires what came due while the service was down: the newest time, or with the overlap queue up to 100 in turn."""
    cron: str
    """`cron` has the five fields minute, hour, day, month and weekday, or six with seconds first, or is a word such as @daily."""
    last_firing: Firing | None
    name: str
    next_runs: Sequence[str]
    """`next_runs` are the next five times, in its time zone. It is empty while the schedule is paused."""
    overlap: NotRequired[Overlap]
    """`overlap` is skip by default."""
    pause: NotRequired[Halt]
    """`pause` is why it is paused."""
    pause_on_failure: bool
    """`pause_on_failure` pauses the schedule when a firing fails."""
    paused: bool
    run: RunRequest
    """`run` is what each firing does. It has no idempotency key."""
    saved_by: str
    """`saved_by` is whose rights its firings have."""
    time_zone: NotRequired[str]
    """`time_zone` is an IANA name such as Europe/Berlin. Default: UTC."""
    updated_at: str


class ScheduleAnswer(TypedDict):
    """ScheduleAnswer is the answer of every route that gives one schedule."""
    next_runs: Sequence[str]
    """`next_runs` is that of the schedule."""
    schedule: Schedule


class ScheduleList(TypedDict):
    """ScheduleList is an account's schedules, by name."""
    schedules: Sequence[Schedule]


class ScheduleRequest(TypedDict):
    """ScheduleRequest is the body of PUT /api/schedules/{name}."""
    batch: NotRequired[BatchSpec]
    """`batch`, if set, makes each firing a batch of `run` over these rows."""
    catch_up: NotRequired[bool]
    """`catch_up` fires what came due while the service was down: the newest time, or with the overlap queue up to 100 in turn."""
    cron: str
    """`cron` has the five fields minute, hour, day, month and weekday, or six with seconds first, or is a word such as @daily."""
    overlap: NotRequired[Overlap]
    """`overlap` is skip by default."""
    pause_on_failure: NotRequired[bool]
    """`pause_on_failure` pauses the schedule when a firing fails."""
    paused: NotRequired[bool]
    run: RunRequest
    """`run` is what each firing does. It has no idempotency key."""
    time_zone: NotRequired[str]
    """`time_zone` is an IANA name such as Europe/Berlin. Default: UTC."""


class SettleRequest(TypedDict):
    """SettleRequest is the body of POST /api/runs/{id}/effects/{effect}/settle."""
    by: str
    """`by` is the name of the person who looked. In the console it is whoever is signed in."""
    happened: bool | None
    """`happened` says whether the write took effect."""
    note: NotRequired[str]


class Settlement(TypedDict):
    """Settlement is a person's word on a write whose outcome was uncertain."""
    at: str
    by: str
    happened: bool
    note: NotRequired[str]


class SignIn(TypedDict):
    """SignIn is when, and from which IP address, a person signed in to the console."""
    address: NotRequired[str]
    at: str


class Site(TypedDict):
    """Site is what an account has learnt of one origin. It is the body of PUT /api/sites/{name}, and what GET gave can be sent back."""
    client_certificate: NotRequired[ClientCertificate]
    headers: NotRequired[Mapping[str, str]]
    """`headers` are added to each request to the origin. An answer masks their values; sending a mask back keeps the value."""
    name: NotRequired[str]
    """`name` and `updated_at` are ignored in a request."""
    origin: str
    quiet: NotRequired[Sequence[RequestRule]]
    """`quiet` are the writes that are dropped with no question, as if the browser were offline."""
    reads: NotRequired[Sequence[RequestRule]]
    """`reads` are the POSTs and WebSockets that only read."""
    updated_at: NotRequired[str]


class SiteAnswer(TypedDict):
    """SiteAnswer is the answer of PUT and GET /api/sites/{name}."""
    site: Site


class SiteList(TypedDict):
    """SiteList is a page of sites, newest first. `next_before` is null on the last page."""
    next_before: str | None
    sites: Sequence[Site]


Status: TypeAlias = Literal["queued", "preparing", "running", "waiting_for_input", "continued", "completed", "failed", "cancelled"]
"""Status is where a run stands."""


StepKind: TypeAlias = Literal["action", "write", "reason", "person", "run"]
"""StepKind says what a step of a story tells of."""


class Story(TypedDict):
    """Story is the answer of GET /api/runs/{id}/story: a run, with those before and after it, as a person would tell it."""
    last_run_id: str
    """`last_run_id` is the newest run of the story."""
    steps: Sequence[StoryStep]


class StoryStep(TypedDict):
    """StoryStep is a sentence or two of a run's story. `words` is untrusted text, for people: its wording may change."""
    artifacts: NotRequired[Sequence[Artifact]]
    at: str
    event_id: int
    kind: StepKind
    run_id: str
    """`event_id` is the event of run `run_id` that it tells of."""
    trouble: NotRequired[bool]
    """`trouble` marks what did not go as asked."""
    words: str


class TriggerAnswer(TypedDict):
    """TriggerAnswer is a firing, with its run or batch if that has started."""
    batch: NotRequired[Batch]
    firing: Firing
    run: NotRequired[Run]


class TriggerRequest(TypedDict):
    """TriggerRequest is the body of POST /api/schedules/{name}/trigger."""
    idempotency_key: NotRequired[str]
    """`idempotency_key`, if given, makes a repeated request give the same firing."""


class Usage(TypedDict):
    """Usage is what a run has spent."""
    cached_tokens: NotRequired[int]
    """`cached_tokens` is the part of `input_tokens` that the provider read from its cache, which has a price of its own."""
    credits: int
    input_tokens: int
    model_calls: int
    output_tokens: int


Variables: TypeAlias = "Mapping[str, str | float | bool | Sequence[Any]]"
"""Variables are the values of a script's {{name}} placeholders."""


class WebhookSecret(TypedDict):
    """WebhookSecret is the answer of GET and POST /api/webhook-secret."""
    secret: str
