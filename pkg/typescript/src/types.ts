// The API's types. Generated from schemas/openapi.json by `make generate`; do not edit.

/** Account is an account as an admin sees it. */
export interface Account {
  created_at: string;
  id: string;
  last_sign_in?: SignIn;
  name: string;
}

/** AccountAnswer is the answer of POST /api/admin/accounts. */
export interface AccountAnswer {
  account: Account;
}

/** AccountList is the answer of GET /api/admin/accounts. */
export interface AccountList {
  accounts: Array<Account>;
}

/** AccountRequest is the body of POST /api/admin/accounts. */
export interface AccountRequest {
  name: string;
  password?: string;
}

/** AccountSettings is the answer of GET and PATCH /api/admin/accounts/{id}/settings. */
export interface AccountSettings {
  /** `chat_webhook_host` is the host of the webhook that is told of every pause. No route returns its URL. */
  chat_webhook_host?: string;
  /** `separate_approver` keeps whoever started a run from approving what it asks for. */
  separate_approver: boolean;
}

/** AccountSettingsChange is the body of PATCH /api/admin/accounts/{id}/settings. What it leaves out stays as it is. */
export interface AccountSettingsChange {
  /** `chat_webhook_url` takes a POST of {"text": "..."}, as Slack's incoming webhooks do. An empty one ends that. */
  chat_webhook_url?: string;
  separate_approver?: boolean;
}

/** Artifact is a file that a run produced. */
export interface Artifact {
  id: string;
  /** `kind` is "screenshot" or "download". */
  kind: string;
  name: string;
  sha256: string;
  size: number;
}

/** ArtifactList is the files of a run and its predecessors, oldest first. */
export interface ArtifactList {
  artifacts: Array<Artifact>;
}

/** Availability says whether a computer could start a run now. */
export type Availability = "available" | "in_use" | "unavailable" | "not_ready";

/** Batch is a batch as clients see it. */
export interface Batch {
  /** `backoff_until` is when rows start again, after the site answered 429. */
  backoff_until?: string;
  columns: Array<string>;
  computer_id: string;
  /** `concurrency` is how many rows run side by side. Default: 1. */
  concurrency?: number;
  counts: BatchCounts;
  created_at: string;
  /** `erased` says that the rows' cells have been removed. */
  erased?: boolean;
  id: string;
  idempotency_key: string;
  key?: string;
  name: string;
  /** `pause` is set while the batch is paused. */
  pause?: Halt;
  /** `pause_after_failures` is how many failures in a row pause the batch. Default: 5. */
  pause_after_failures?: number;
  /** `rate` is the most rows that start in a minute, evenly spaced. Default: no limit. */
  rate?: number;
  /** `recipe` is the version that every row runs, as name@version. */
  recipe?: string;
  /** `schedule` names the schedule that started the batch. */
  schedule?: string;
  status: BatchStatus;
  updated_at: string;
}

/** BatchAnswer is the answer of every route that gives one batch. */
export interface BatchAnswer {
  /** `batch` is left out by a dry run, which gives `preview`. */
  batch?: Batch;
  /** `duplicate` says that the idempotency key had been used, and nothing new was made. */
  duplicate?: boolean;
  preview?: BatchPreview;
  /** `retried` is how many rows a retry has queued again. */
  retried?: number;
}

/** BatchCounts is how many rows are in each state. */
export interface BatchCounts {
  cancelled: number;
  failed: number;
  queued: number;
  running: number;
  succeeded: number;
  total: number;
  waiting: number;
}

/** BatchList is a page of batches, newest first. `next_before` is null on the last page. */
export interface BatchList {
  batches: Array<Batch>;
  next_before: string | null;
}

/** BatchNotice is the body of a batch's webhook. Its event is batch.ended or batch.paused. */
export interface BatchNotice {
  batch_id: string;
  event: Event;
  /** `metadata` is that of the batch's run request. */
  metadata: unknown;
}

/** BatchRequest with every field optional. The client fills in what is required. */
export interface BatchOptions {
  /** `concurrency` is how many rows run side by side. Default: 1. */
  concurrency?: number;
  /** `date_format` spells the cells of a workbook that Excel shows by its reader's locale. Default: yyyy-mm-dd. */
  date_format?: string;
  /** `dry_run` checks everything and answers with a preview. It starts nothing. */
  dry_run?: boolean;
  /** `file_id` is an uploaded CSV, XLSX or JSON lines file. */
  file_id?: string;
  idempotency_key?: string;
  /** `key` is the column that names a row. No two rows may share its value. Default: the row's number. */
  key?: string;
  /** `name` is a label for people. */
  name?: string;
  /** `pause_after_failures` is how many failures in a row pause the batch. Default: 5. */
  pause_after_failures?: number;
  /** `paused` stores the batch, and starts no row until it is resumed. */
  paused?: boolean;
  /** `rate` is the most rows that start in a minute, evenly spaced. Default: no limit. */
  rate?: number;
  /** `rows` is a list of objects, or a list of lists whose first is the header. Give it or `file_id`. */
  rows?: Array<Record<string, unknown> | Array<unknown>>;
  /** `sheet` picks one of a workbook's sheets. */
  sheet?: string;
  /** `try_first` runs the first row alone, and then pauses until the batch is resumed. */
  try_first?: boolean;
  /** `webhook_url` is told of the batch's end, and when it pauses by itself. Default: that of `run`. */
  webhook_url?: string;
}

/** BatchPreview is a batch's rows as they were understood. */
export interface BatchPreview {
  /** `columns` are the headers. One that fills a variable is given that variable's name. */
  columns: Array<string>;
  default_variables: Array<string>;
  /** `rows` are the first rows. A column of passwords is masked. */
  rows: Array<Array<string>>;
  total: number;
  /** `unused_columns` are the columns that fill no variable. `default_variables` are the variables that no column fills. */
  unused_columns: Array<string>;
}

/** BatchRequest is the body of POST /api/batches. */
export interface BatchRequest {
  /** `concurrency` is how many rows run side by side. Default: 1. */
  concurrency?: number;
  /** `date_format` spells the cells of a workbook that Excel shows by its reader's locale. Default: yyyy-mm-dd. */
  date_format?: string;
  /** `dry_run` checks everything and answers with a preview. It starts nothing. */
  dry_run?: boolean;
  /** `file_id` is an uploaded CSV, XLSX or JSON lines file. */
  file_id?: string;
  idempotency_key?: string;
  /** `key` is the column that names a row. No two rows may share its value. Default: the row's number. */
  key?: string;
  /** `name` is a label for people. */
  name?: string;
  /** `pause_after_failures` is how many failures in a row pause the batch. Default: 5. */
  pause_after_failures?: number;
  /** `paused` stores the batch, and starts no row until it is resumed. */
  paused?: boolean;
  /** `rate` is the most rows that start in a minute, evenly spaced. Default: no limit. */
  rate?: number;
  /** `rows` is a list of objects, or a list of lists whose first is the header. Give it or `file_id`. */
  rows?: Array<Record<string, unknown> | Array<unknown>>;
  /** `run` is what each row does. It has no idempotency key, and columns fill its {{variables}}. */
  run: RunRequest;
  /** `sheet` picks one of a workbook's sheets. */
  sheet?: string;
  /** `try_first` runs the first row alone, and then pauses until the batch is resumed. */
  try_first?: boolean;
  /** `webhook_url` is told of the batch's end, and when it pauses by itself. Default: that of `run`. */
  webhook_url?: string;
}

/** BatchRow is one row of a batch, and what came of it. */
export interface BatchRow {
  attempts: number;
  /** `data` is the run's result.data. */
  data: unknown;
  /** `error` says why the row failed or waits. It may quote a page. */
  error?: string;
  /** `input` is the row's cells by column. A column of passwords is masked. */
  input: Record<string, string>;
  key: string;
  /** `number` counts the batch's rows from 1. */
  number: number;
  /** `reason` is why a row waits: uncertain_effect, or another reason of a run's pause. */
  reason?: string;
  required_action?: RequiredAction;
  /** `run_id` is the row's newest run. It is null until the row starts. */
  run_id: string | null;
  /** `sent` says that a write may have reached the site, so that a retry leaves the row alone. */
  sent: boolean;
  /** `settled_by` is who said whether the row took effect. */
  settled_by?: string;
  state: RowState;
}

/** BatchSpec is a batch's rows, and how they are to be worked through. */
export interface BatchSpec {
  /** `concurrency` is how many rows run side by side. Default: 1. */
  concurrency?: number;
  /** `date_format` spells the cells of a workbook that Excel shows by its reader's locale. Default: yyyy-mm-dd. */
  date_format?: string;
  /** `file_id` is an uploaded CSV, XLSX or JSON lines file. */
  file_id?: string;
  /** `key` is the column that names a row. No two rows may share its value. Default: the row's number. */
  key?: string;
  /** `name` is a label for people. */
  name?: string;
  /** `pause_after_failures` is how many failures in a row pause the batch. Default: 5. */
  pause_after_failures?: number;
  /** `rate` is the most rows that start in a minute, evenly spaced. Default: no limit. */
  rate?: number;
  /** `rows` is a list of objects, or a list of lists whose first is the header. Give it or `file_id`. */
  rows?: Array<Record<string, unknown> | Array<unknown>>;
  /** `sheet` picks one of a workbook's sheets. */
  sheet?: string;
  /** `try_first` runs the first row alone, and then pauses until the batch is resumed. */
  try_first?: boolean;
  /** `webhook_url` is told of the batch's end, and when it pauses by itself. Default: that of Run. */
  webhook_url?: string;
}

/** BatchStatus is where a batch stands. */
export type BatchStatus = "running" | "paused" | "waiting" | "completed" | "cancelled";

/** Brain says whether there is a model for agent runs. */
export interface Brain {
  configured: boolean;
  /** `models` are the names that a run may choose from, the default first. It is absent unless there are several. */
  models?: Array<string>;
}

/** One request to a browser, or one step of a script. Each action reads only its own fields. */
export interface BrowserAction {
  action: BrowserVerb;
  /** For extract. Keep only what follows this text. */
  after?: string;
  /** For read_file, extract, extract_table, google_request, for_each. The name under which it is kept. */
  as?: string;
  /** For extract. Keep only what precedes this text. */
  before?: string;
  /** For google_request. */
  body?: unknown;
  /** Give only the page's address, title, status and dialog. */
  brief?: boolean;
  /** For click. */
  button?: "left" | "middle" | "right";
  /** For wait, click, hover, fill, select, check, type, press, scroll, upload, extract, extract_table, fill_credential, expect. What the element must read or be labelled, whichever way finds it. */
  caption?: string;
  /** For fill, check. The state of a checkbox or a radio button. */
  checked?: boolean;
  /** For wait, click, hover, fill, select, check, type, press, scroll, upload, extract, extract_table, fill_credential, expect. With row, that row's cell under this header. */
  column?: string;
  /** For extract, extract_table. The fields to keep of each entry: by header for a table, and by selector with each. */
  columns?: Record<string, string>;
  /** For click. 2 for a double click. */
  count?: number;
  /** For fill_credential. A stored credential's name. */
  credential?: string;
  /** For dialog_policy. */
  dialog_mode?: "accept" | "dismiss";
  /** For wait. Wait until the files that are on their way have arrived. */
  downloads?: boolean;
  /** For extract. Give a list, with an entry for each match of this selector inside the element. */
  each?: string;
  /** For wait, click, hover, fill, select, check, type, press, scroll, upload, extract, extract_table, fill_credential, expect. Match the whole of name, label or text. */
  exact?: boolean;
  /** For evaluate. The JavaScript to run. */
  expression?: string;
  /** For fill. For upload. A file field, or the button or area that asks for files. */
  field_id?: string;
  /** For fill_form. By field id: text, an option's id or label for a select, a list of them for a multiple select, true or false for a checkbox or radio. Such as {"field-1": "Ada", "field-2": "option-3", "field-3": true}. */
  fields?: BrowserFields;
  /** For upload, read_file, google_request. A file's id, or last_download. */
  file_id?: string;
  /** For upload, google_request. Several files' ids. */
  file_ids?: Array<string>;
  /** For snapshot. Show the parts of the page that match this text. */
  focus?: string;
  /** For wait, click, hover, fill, select, check, type, press, scroll, upload, extract, extract_table, fill_credential, expect. The CSS selector of the iframe to look in. */
  frame?: string;
  /** For drag. Where to press: a control, or x and y. */
  from?: BrowserSpot;
  /** For drag. */
  from_x?: number;
  /** For drag. */
  from_y?: number;
  /** For wait. Wait for it to go, not to appear. */
  gone?: boolean;
  /** For create. The viewport's height. */
  height?: number;
  /** A locator. The step is skipped unless it is on the page. */
  if_visible?: BrowserLocator;
  /** For for_each. The name of a list in variables or in extracted data. */
  in?: string;
  /** For press. Such as Enter, Escape, ArrowDown or Control+A. */
  key?: string;
  /** For wait, click, hover, fill, select, check, type, press, scroll, upload, extract, extract_table, fill_credential, expect. A locator: a field's label. */
  label?: string;
  /** For follow. */
  link_id?: string;
  /** For screenshot. Draw the controls' ids on it. */
  marks?: boolean;
  /** For snapshot, read_file. How much text to read. */
  max_chars?: number;
  /** For extract_table. Stop after so many pages. */
  max_pages?: number;
  /** For google_request. */
  method?: string;
  /** `agent`, or left out. A low-level `dialog_policy` has `accept` or `dismiss` here. */
  mode?: "agent" | "accept" | "dismiss" | "";
  /** For click, drag. Keys to hold meanwhile. */
  modifiers?: Array<string>;
  /** For wait, click, hover, fill, select, check, type, press, scroll, upload, extract, extract_table, fill_credential, expect. With role, the element's accessible name. */
  name?: string;
  /** For extract_table. The locator of the control that shows the next page. It is followed to the end. */
  next?: BrowserLocator;
  /** For extract_table. The control that shows the next page. It is followed to the end. */
  next_id?: string;
  /** For snapshot, read_file. Where in the text to begin. */
  offset?: number;
  /** The step's failure is reported, and does not fail the run. */
  optional?: boolean;
  /** For wait, click, hover, fill, select, check, type, press, scroll, upload, extract, extract_table, fill_credential, expect. Other locators, each tried when those before it match nothing. */
  or?: BrowserWays;
  /** The observation that the control ids come from. It names the session too. */
  page_id?: string;
  /** For fill_credential. */
  part?: "password" | "totp" | "username";
  /** The name of saved logins. */
  profile?: string;
  /** For dialog_policy. The answer to a prompt. */
  prompt_text?: string;
  /** New for each intended action. Agent mode needs one, except to read. */
  request_id?: string;
  /** For wait, click, hover, fill, select, check, type, press, scroll, upload, extract, extract_table, fill_credential, expect. A locator: an ARIA role, such as button or link. */
  role?: string;
  /** For wait, click, hover, fill, select, check, type, press, scroll, upload, extract, extract_table, fill_credential, expect. Look in the one table row whose cells are exactly these, by header or column number. */
  row?: BrowserRow;
  /** For wait. The longest to wait. */
  seconds?: number;
  /** For wait, click, hover, fill, select, check, type, press, scroll, upload, extract, extract_table, fill_credential, expect. A locator: a CSS selector. */
  selector?: string;
  /** The writes that the step must send, and the only ones that it may. */
  sends?: Array<BrowserWrite>;
  /** `navigate`, `snapshot` and `tabs` may leave it out while the key has exactly one session. */
  session_id?: string;
  /** From this step on, a page that asks for a sign-in gets its origin's stored credential. */
  sign_in?: boolean;
  /** For wait, expect. The state that the element must reach. The default is visible. */
  state?: "attached" | "checked" | "detached" | "disabled" | "enabled" | "hidden" | "unchecked" | "visible";
  /** For for_each. The steps to repeat. */
  steps?: Array<BrowserAction>;
  /** The tab to act in. The default is the active one. */
  tab_id?: string;
  /** For click. Such as button-4. For hover. For type, press. The control to focus first. For scroll. Any control in the pane to scroll. Without it, the pane last used. For extract. The control whose value or text it is. For extract_table. The table, or any control in it. */
  target_id?: string;
  /** For wait. The text to wait for. For click, hover, fill, select, check, press, scroll, upload, extract_table, fill_credential, expect. A locator: text that the element shows. For type. The text to type. For extract. Instead of target_id: the value exactly as the page shows it now. */
  text?: string;
  /** How long to wait for the target. The default is 12000. */
  timeout_ms?: number;
  /** For press. How often. The default is 1. */
  times?: number;
  /** For drag. Where to let go: a control, or x and y. */
  to?: BrowserSpot;
  /** For drag. */
  to_x?: number;
  /** For drag. */
  to_y?: number;
  /** An http or https URL. */
  url?: string;
  /** For fill, select, expect. Text, or the options to choose. */
  value?: unknown;
  /** For drag. Points to pass on the way. */
  via?: Array<BrowserPoint>;
  /** Also give page.view: one text in reading order, with the controls where they stand. */
  view?: boolean;
  /** For create. The viewport's width. */
  width?: number;
  /** For click, hover. With y, instead of a control: a point in the screenshot's pixels. For scroll. Pixels to scroll right. */
  x?: number;
  /** For click, hover. For scroll. Pixels to scroll down. */
  y?: number;
}

/** Answer is what came of an action. */
export interface BrowserAnswer {
  accessibility?: string;
  action?: BrowserVerb;
  action_ok?: boolean;
  /** `applied` lists the fields that were filled before the end or the failure. */
  applied?: Array<string>;
  /** `arriving` names the files that are still on their way. A later answer lists them in `downloads`. */
  arriving?: Array<string>;
  code?: FaultCode;
  /** `copied` is the text that the page put on the clipboard. */
  copied?: string;
  downloads?: Array<BrowserDownload>;
  /** `duplicate` says that the request id was seen before and nothing was dispatched. */
  duplicate?: boolean;
  elements?: Array<BrowserElement>;
  error?: string;
  /** How long the session lasts without another request. */
  expires_in_seconds?: number;
  /** `file` is what a read_file read. */
  file?: BrowserFileText;
  frames?: Array<BrowserFrame>;
  http_status?: number;
  last_dialog?: BrowserDialog | null;
  /** `messages` were shown since the last answer, and have gone again. */
  messages?: Array<string>;
  /** `notes` tell where the outcome is not quite what was asked, as when a field rewrote its value. */
  notes?: Array<string>;
  /** `ok` says that the request was processed; `action_ok`, that the action completed. */
  ok: boolean;
  /** The observation in agent mode. The low-level one is `url`, `text`, `elements` and the fields beside them. */
  page?: BrowserPage;
  /** What to do next: `open_new_session`, `inspect_page` or `retry_later`. */
  recovery?: string;
  /** `rejected` says that nothing was dispatched; `uncertain`, that something may have taken effect although the answer is incomplete. */
  rejected?: boolean;
  request_id?: string;
  /** `result` is the value of an evaluate, an extract or a google_request. */
  result?: unknown;
  retry_after?: number;
  retry_note?: string;
  /** `screenshot` is a PNG of the viewport. */
  screenshot?: string;
  /** The session is gone, with its page and control ids. */
  session_closed?: boolean;
  session_id?: string;
  sessions?: Array<BrowserSession>;
  /** `skipped` says that a step's if_visible was not on the page. */
  skipped?: boolean;
  status?: BrowserPageStatus;
  tab_id?: string;
  tabs?: Array<BrowserTab>;
  /** `takeover_url` is the console page on which a signed-in person can take the session over. */
  takeover_url?: string;
  text?: string;
  title?: string;
  uncertain?: boolean;
  url?: string;
}

/** Control is something on a page that a person could operate. */
export interface BrowserControl {
  checked?: boolean;
  /** `context` is the text of the control's row, given when its label alone is ambiguous. */
  context?: string;
  disabled?: boolean;
  expanded?: boolean;
  href?: string;
  /** `id` is "field-N", "button-N" or "link-N", counted through the observation. */
  id: string;
  label: string;
  options?: Array<BrowserOption>;
  readonly?: boolean;
  required?: boolean;
  role?: string;
  tag: string;
  type?: string;
  value?: string;
}

/** Dialog is an alert, confirm, prompt or beforeunload that a page raised. */
export interface BrowserDialog {
  accepted: boolean;
  message: string;
  type: string;
}

/** Download is a file that a page delivered. GET /api/artifacts/{id} has its bytes. */
export interface BrowserDownload {
  id: string;
  name: string;
  sha256: string;
  size: number;
}

/** Effect is a kind of change that needs a person's yes, or a policy that names it. */
export type BrowserEffect = "purchase" | "transfer" | "delete" | "send";

/** Element is a control as the low-level mode shows it: with a selector and a place in the viewport instead of an id. */
export interface BrowserElement {
  checked?: boolean;
  disabled?: boolean;
  /** `frame` goes with `selector`, for a control inside an iframe. */
  frame?: string;
  href?: string;
  label: string;
  role?: string;
  selector?: string;
  tag: string;
  type?: string;
  value?: string;
  x: number;
  y: number;
}

/** An error, with what is known of the action and its session. */
export interface BrowserFailure {
  accessibility?: string;
  action?: BrowserVerb;
  action_ok?: boolean;
  /** `applied` lists the fields that were filled before the end or the failure. */
  applied?: Array<string>;
  /** `arriving` names the files that are still on their way. A later answer lists them in `downloads`. */
  arriving?: Array<string>;
  code: FaultCode;
  /** The run that took over, with the code `already_continued`. */
  continued_by?: string;
  /** `copied` is the text that the page put on the clipboard. */
  copied?: string;
  downloads?: Array<BrowserDownload>;
  /** `duplicate` says that the request id was seen before and nothing was dispatched. */
  duplicate?: boolean;
  elements?: Array<BrowserElement>;
  /** What happened. */
  error: string;
  /** How long the session lasts without another request. */
  expires_in_seconds?: number;
  /** `file` is what a read_file read. */
  file?: BrowserFileText;
  frames?: Array<BrowserFrame>;
  http_status?: number;
  last_dialog?: BrowserDialog | null;
  /** `messages` were shown since the last answer, and have gone again. */
  messages?: Array<string>;
  /** `notes` tell where the outcome is not quite what was asked, as when a field rewrote its value. */
  notes?: Array<string>;
  ok: boolean;
  /** The observation in agent mode. The low-level one is `url`, `text`, `elements` and the fields beside them. */
  page?: BrowserPage;
  /** What to do next: `open_new_session`, `inspect_page` or `retry_later`. */
  recovery?: string;
  /** `rejected` says that nothing was dispatched; `uncertain`, that something may have taken effect although the answer is incomplete. */
  rejected?: boolean;
  request_id?: string;
  /** `result` is the value of an evaluate, an extract or a google_request. */
  result?: unknown;
  /** `retry_after` is the number of seconds to wait before a new attempt. */
  retry_after?: number;
  /** `retry_note` says what the caller can do about it. */
  retry_note: string;
  /** `screenshot` is a PNG of the viewport. */
  screenshot?: string;
  /** The session is gone, with its page and control ids. */
  session_closed?: boolean;
  session_id?: string;
  sessions?: Array<BrowserSession>;
  /** `skipped` says that a step's if_visible was not on the page. */
  skipped?: boolean;
  status?: BrowserPageStatus;
  tab_id?: string;
  tabs?: Array<BrowserTab>;
  /** `takeover_url` is the console page on which a signed-in person can take the session over. */
  takeover_url?: string;
  text?: string;
  title?: string;
  uncertain?: boolean;
  url?: string;
}

/** Control ids and their values, filled in this order. A select takes an option id, and a checkbox true or false. */
export type BrowserFields = Record<string, string | number | boolean | Array<unknown>>;

/** FileText is a piece of a file's text. An image has none: it comes as the answer's screenshot. */
export interface BrowserFileText {
  /** `format` is "text", "xlsx", "pdf" or "image". */
  format: string;
  /** `length` counts the characters of the whole text. */
  length: number;
  name: string;
  /** `next_offset` is set when the text goes on: a read_file with this offset reads on. */
  next_offset?: number;
  text: string;
}

/** FormValue is a field of a form and what it holds. Secrets are masked. */
export interface BrowserFormValue {
  label: string;
  value: string;
}

/** Frame is an iframe of a page. `selector` is what a locator's frame takes. */
export interface BrowserFrame {
  name?: string;
  selector?: string;
  url: string;
}

/** Health is the answer of GET /api/browser?health=1 while a browser is ready. */
export interface BrowserHealth {
  ok: boolean;
  ready: boolean;
  version: string;
}

/** Locator finds one element by one of four forms: `selector`, `role` with an optional `name`, `label`, or `text`. */
export interface BrowserLocator {
  /** `caption` is what the element must read or be labelled, whichever way finds it. */
  caption?: string;
  /** `column` narrows it further, to that row's cell under a header. */
  column?: string;
  exact?: boolean;
  /** `frame` is the CSS selector of the iframe to look in. */
  frame?: string;
  label?: string;
  name?: string;
  /** `or` lists other ways to the element, each tried when those before it match nothing. */
  or?: BrowserWays;
  role?: string;
  /** `row` narrows the search to the one table row whose cells are exactly these. */
  row?: BrowserRow;
  selector?: string;
  text?: string;
}

/** Option is one choice of a select. */
export interface BrowserOption {
  disabled?: boolean;
  id: string;
  label: string;
  selected?: boolean;
}

/** Page is an agent-mode observation. Its control ids last until the tab's next one or, if it has a view, as long as their elements do. */
export interface BrowserPage {
  controls: Array<BrowserControl>;
  /** `http_status` is that of the document, when it came from the network. */
  http_status?: number;
  last_dialog?: BrowserDialog;
  /** `messages` were shown since the last answer, and have gone again. */
  messages?: Array<string>;
  /** `next_offset` is set when the text goes on, or the view if there is one: a snapshot with this offset reads on. */
  next_offset?: number;
  /** `page_id` is the session id, a dot, and a part of its own. */
  page_id: string;
  session_id: string;
  status: BrowserPageStatus;
  tab_id: string;
  tabs: Array<BrowserTab>;
  text: string;
  title: string;
  total_controls: number;
  truncated: boolean;
  url: string;
  /** `view` is the text and the controls together, in reading order, if the action asked for it. */
  view?: string;
  /** `view_breaks` are places at which a reader with less room may cut the view. */
  view_breaks?: Array<BrowserViewBreak>;
}

/** PageStatus says whether a page can be read, and what stands in the way. */
export type BrowserPageStatus = "ready" | "loading" | "login_required" | "verification_required";

/** Point is a place in the viewport, in the pixels of a screenshot. */
export interface BrowserPoint {
  x: number;
  y: number;
}

/** Row names a table's row by some of its cells: the text of each, by its header or its column's number. */
export type BrowserRow = Record<string, string | number>;

/** Session is one line of the sessions listing. */
export interface BrowserSession {
  busy: boolean;
  idle_seconds: number;
  session_id: string;
  tabs: number;
}

/** Spot is one end of a drag: a control by its id or a locator, or a point. */
export interface BrowserSpot {
  /** `caption` is what the element must read or be labelled, whichever way finds it. */
  caption?: string;
  /** `column` narrows it further, to that row's cell under a header. */
  column?: string;
  exact?: boolean;
  /** `frame` is the CSS selector of the iframe to look in. */
  frame?: string;
  label?: string;
  name?: string;
  /** `or` lists other ways to the element, each tried when those before it match nothing. */
  or?: BrowserWays;
  role?: string;
  /** `row` narrows the search to the one table row whose cells are exactly these. */
  row?: BrowserRow;
  selector?: string;
  target_id?: string;
  text?: string;
  x?: number;
  y?: number;
}

/** Tab is one of a session's tabs. */
export interface BrowserTab {
  active: boolean;
  tab_id: string;
  title: string;
  url: string;
}

/** The name of an action. - `open` (agent mode): Open a URL, in a new session if the key has none. - `navigate` (agent mode, low-level mode, scripts): Open a URL in the current tab. - `snapshot` (agent mode, low-level mode, scripts): Read the page again. - `back` (agent mode, low-level mode, scripts): Go back one page. - `forward` (agent mode, low-level mode, scripts): Go forward one page. - `reload` (agent mode, low-level mode, scripts): Load the page again, unless that would send a form again. - `wait` (agent mode, low-level mode, scripts): Wait until a text appears or goes, or else for so many seconds. - `dialog_policy` (agent mode, low-level mode, scripts): Set how the page's confirm and prompt dialogs are answered from now on. Then repeat the action that raised one. - `evaluate` (low-level mode, scripts): Run JavaScript in the page, and give its value. - `click` (agent mode, low-level mode, scripts): Click a control, or a point. - `follow` (agent mode): Click a link. - `hover` (agent mode, low-level mode, scripts): Move the pointer onto a control or a point, to show its menu, buttons or tip. - `drag` (agent mode, low-level mode, scripts): Press on one control or point, move, and let go on another. - `fill_form` (agent mode): Fill up to 20 fields, in order, replacing what they hold. It sets selects, sliders and editors too. It does not submit. - `fill` (agent mode, low-level mode, scripts): Replace what a field, a slider or an editor holds. - `select` (low-level mode, scripts): Choose an option, or a list of them. - `check` (low-level mode, scripts): Set a checkbox or a radio button. - `type` (agent mode, low-level mode, scripts): Type at the cursor, keeping what is there. A line break presses Enter. - `press` (agent mode, low-level mode, scripts): Press a key, on a control or wherever the focus is. - `scroll` (agent mode, low-level mode, scripts): Scroll by so many pixels, by default down. Negative is left or up. - `upload` (agent mode, low-level mode, scripts): Attach files that the person gave or that were downloaded. - `screenshot` (agent mode, low-level mode, scripts): Look at the screen, when the page's text is not enough. - `read_file` (agent mode, low-level mode, scripts): Read a file that was downloaded or given: text, CSV, JSON, XLSX, PDF or an image. - `extract` (agent mode, low-level mode, scripts): Save a value of the page in the run's result, in a way that can be repeated on another day. - `extract_table` (agent mode, low-level mode, scripts): Save all the rows of a table in the run's result and as a CSV file, turning its pages if asked. - `save_pdf` (agent mode, low-level mode, scripts): Save the page as a PDF file. - `tabs` (agent mode, low-level mode, scripts): List the tabs. - `new_tab` (agent mode, low-level mode, scripts): Open a tab. - `switch_tab` (agent mode, low-level mode, scripts): Show another tab. - `close_tab` (agent mode, low-level mode, scripts): Close a tab. - `create` (low-level mode): Open an isolated session. - `sessions` (agent mode, low-level mode): List the key's sessions. - `save_profile` (low-level mode): Save the session's logins under a name. - `delete_profile` (low-level mode): Delete saved logins. - `takeover` (agent mode, low-level mode): Give a link at which a person can operate the session. - `close` (agent mode, low-level mode): Close the session. - `fill_credential` (scripts): Fill a field with one part of a stored credential. It works only on the credential's own origin. - `google_request` (scripts): Call a Google API with the person's connected account. A mail is read as text, and is sent with the body {to, subject, text}, never in base64. A download becomes a file. To upload or attach one, give its id. - `expect` (scripts): Fail the run unless the page comes to be as described. - `for_each` (scripts): Repeat steps for each item of a list. */
export type BrowserVerb = "open" | "create" | "navigate" | "snapshot" | "fill_form" | "fill" | "click" | "follow" | "type" | "press" | "select" | "check" | "hover" | "scroll" | "drag" | "wait" | "screenshot" | "tabs" | "new_tab" | "switch_tab" | "close_tab" | "back" | "forward" | "reload" | "evaluate" | "dialog_policy" | "upload" | "read_file" | "extract" | "extract_table" | "save_pdf" | "save_profile" | "delete_profile" | "sessions" | "takeover" | "close" | "fill_credential" | "google_request" | "expect" | "for_each";

/** ViewBreak says that a snapshot with `offset` reads on after so many `bytes` of a view. */
export interface BrowserViewBreak {
  bytes: number;
  offset: number;
}

/** Ways are locators of one form each. They share the frame, the row and the caption of the locator that lists them. */
export type BrowserWays = Array<BrowserLocator>;

/** Write is a request that a step sends. A * in its URL stands for anything. */
export interface BrowserWrite {
  method: string;
  /** `optional` marks a write that may come during any step of the script, or not at all. */
  optional?: boolean;
  url: string;
}

/** CancelAnswer lists the runs that were asked to stop, or with a dry run would be. */
export interface CancelAnswer {
  dry_run: boolean;
  /** `more` says that the filter has further runs, which another request takes. */
  more: boolean;
  run_ids: Array<string>;
}

/** CancelRequest is the body of POST /api/runs/cancel. It needs a filter, and takes the runs that meet all that it has. */
export interface CancelRequest {
  computer_id?: string;
  /** `dry_run` lists the runs, and cancels none. */
  dry_run?: boolean;
  /** `since` and `until` bound the time of creation. Both ends are included. */
  since?: string;
  /** `status` is queued, preparing, running or waiting_for_input. */
  status?: Status;
  until?: string;
}

/** Capabilities says what a computer can be used for now. */
export interface Capabilities {
  agent: boolean;
  browser: boolean;
  script: boolean;
  takeover: boolean;
}

/** ClientCertificate is what a browser proves itself with to one origin. A request gives `certificate` and `key`, or `pkcs12`, or the `sha256` of the one to keep. An answer has only `subject`, `expires_at` and `sha256`. */
export interface ClientCertificate {
  /** `certificate` is PEM, with any intermediates after it. It may hold the key too. */
  certificate?: string;
  expires_at?: string;
  key?: string;
  passphrase?: string;
  /** `pkcs12` is a .p12 or .pfx file in base64, and `passphrase` opens it. */
  pkcs12?: string;
  sha256?: string;
  subject?: string;
}

/** Computer is an account's lasting browser. */
export interface Computer {
  availability: Availability;
  height?: number;
  id: string;
  label: string;
  /** `locale` is a language tag such as de-CH. It sets Accept-Language, and the page's dates and numbers. */
  locale?: string;
  pool: string;
  /** `run_id` is the run that holds it. */
  run_id?: string;
  state: string;
  /** `time_zone` is a name such as Europe/Zurich. */
  time_zone?: string;
  /** `width` and `height` are the window's, in pixels. */
  width?: number;
}

/** ComputerAnswer is the answer of POST /api/admin/accounts/{id}/computers. */
export interface ComputerAnswer {
  computer: Computer;
}

/** ComputerChange is the body of PATCH /api/admin/computers/{id}. What it leaves out stays as it is. */
export interface ComputerChange {
  height?: number;
  label?: string;
  /** These hold from the computer's next session. An empty one goes back to its default. */
  locale?: string;
  pool?: string;
  time_zone?: string;
  width?: number;
}

/** ComputerList is the answer of GET /api/computers. */
export interface ComputerList {
  computers: Array<Computer>;
}

/** ComputerRequest is the body of POST /api/admin/accounts/{id}/computers. */
export interface ComputerRequest {
  height?: number;
  label: string;
  /** `locale` is a language tag such as de-CH. It sets Accept-Language, and the page's dates and numbers. */
  locale?: string;
  pool?: string;
  /** `time_zone` is a name such as Europe/Zurich. */
  time_zone?: string;
  /** `width` and `height` are the window's, in pixels. */
  width?: number;
}

/** ComputerStatus is the answer of GET /api/status. */
export interface ComputerStatus {
  brain: Brain;
  capabilities: Capabilities;
  /** `computer` is null if none was named and the account does not have exactly one. */
  computer: Computer | null;
}

/** Content is what a request carries, decoded and masked. */
export interface Content {
  /** `address` is the request's URL without its query, whose parameters are among the fields. */
  address?: string;
  /** `digest` is a keyed hash of the whole request but for its anti-forgery tokens. */
  digest?: string;
  fields: Array<Field>;
  /** `format` is the body's: "form", "multipart", "json", "graphql", "text" or "binary". It is empty if there is no body. */
  format?: string;
  method?: string;
  /** `omitted` counts the fields that there was no room to list. */
  omitted?: number;
}

/** ContinueRequest is the body of POST /api/runs/{id}/continue. */
export interface ContinueRequest {
  /** Required here or as the `Idempotency-Key` header. */
  idempotency_key?: string;
  /** Model calls before a `continue` pause. The default is 50. */
  max_calls?: number;
  /** `message` is passed on to the model. */
  message?: string;
}

/** Credential is all that any route tells of a credential. */
export interface Credential {
  name: string;
  origin: string;
  totp: boolean;
  updated_at: string;
}

/** CredentialAnswer is the answer of PUT /api/credentials/{name}. */
export interface CredentialAnswer {
  credential: Credential;
}

/** CredentialChange is the body of PATCH /api/credentials/{name}. What it leaves out stays as it is. */
export interface CredentialChange {
  /** `origin` moves the credential to another site. Its secrets must then be given again. */
  origin?: string;
  password?: string;
  /** `totp_secret` is removed by an empty one. */
  totp_secret?: string;
  username?: string;
}

/** CredentialList is the answer of GET /api/credentials. */
export interface CredentialList {
  credentials: Array<Credential>;
}

/** CredentialRequest is the body of PUT /api/credentials/{name}. */
export interface CredentialRequest {
  origin: string;
  password?: string;
  /** `totp_secret` is a base32 secret, or the otpauth:// URL that holds one. */
  totp_secret?: string;
  username?: string;
}

/** CreditEntry is a grant, or with `run_id` a charge, whose amount is negative. */
export interface CreditEntry {
  amount: number;
  at: string;
  balance: number;
  run_id?: string;
}

/** Credits is the answer of GET /api/credits. */
export interface Credits {
  /** `available` is the balance less what model calls under way have reserved. */
  available: number;
  balance: number;
  /** `entries` are the latest grants and charges, newest first. */
  entries: Array<CreditEntry>;
  /** `metered` is false until the account's first grant. */
  metered: boolean;
}

/** Details names what a pause is about. Each kind of pause fills its own fields. */
export interface Details {
  /** `amount` is the credits that the next model call may cost. */
  amount?: number;
  /** `changes` say how this differs from what a person last said yes to. */
  changes?: Array<Difference>;
  control?: string;
  /** `earlier` are writes that have left already, and that this one may repeat. */
  earlier?: Array<EarlierWrite>;
  effect?: BrowserEffect;
  /** `fingerprint` stands for exactly what is to be approved. A yes is bound to it. */
  fingerprint?: string;
  form?: Array<BrowserFormValue>;
  /** `message` is the words of the agent or the provider. It is untrusted text. */
  message?: string;
  /** `method` and URL are a write's. URL alone is the page's. */
  method?: string;
  /** `name` is a credential's. `origin` is the credential's, or that of the control to approve. */
  name?: string;
  origin?: string;
  page?: PageSummary;
  provider?: string;
  /** `requests` are the writes to approve, decoded, and `page` what the page said as they were sent. */
  requests?: Array<Content>;
  /** `rule` is what a yes to a read_request adds to the reads of the site. */
  rule?: RequestRule;
  scopes?: Array<string>;
  /** `screenshot` is the id of the artifact that shows what is to be approved. */
  screenshot?: string;
  url?: string;
  /** `waiting` says that those very requests wait to be forwarded. Otherwise a yes has their action done again. */
  waiting?: boolean;
}

/** Difference is one way in which a request is not the one that was approved. An empty side was absent. */
export interface Difference {
  name: string;
  now: string;
  was: string;
}

/** Done is the answer of a route that has nothing else to say. */
export interface Done {
  ok: boolean;
}

/** EarlierWrite is a write that has left already, and that the one to approve may repeat. */
export interface EarlierWrite {
  at: string;
  method: string;
  /** `person` is who sent it by hand, if anyone did. */
  person?: string;
  /** `state` is "answered" or "uncertain", and `status` the site's HTTP status if it gave one. */
  state: string;
  status?: number;
  url: string;
}

/** Effect is a write that a run's browser sent, or was kept from sending. */
export interface Effect {
  approved_by: string | null;
  at: string;
  body_sha256: string;
  /** `content` is its fields, decoded and masked. */
  content?: Content;
  event_id: number;
  id?: string;
  /** `in_doubt` says that it is for a person to find out whether it happened. `settled` is their word. */
  in_doubt?: boolean;
  method: string;
  /** `page_own` marks the page's own write, such as a heartbeat, which no action caused. */
  page_own?: boolean;
  /** `pending` says that its answer is still awaited. Until then its state is "uncertain". */
  pending?: boolean;
  /** `person` is who sent it by hand, while in control of the browser. */
  person?: string;
  /** `reason` is why it was refused, or why it got no answer. */
  reason?: string;
  /** `event_id` is the event of run `run_id` that last recorded it. It is 0 until the action under way ends. */
  run_id: string;
  settled?: Settlement;
  /** `sign_in` marks a write that passed because it signs in. */
  sign_in?: boolean;
  /** `state` is "answered", "uncertain", "blocked" or "held". */
  state: "answered" | "uncertain" | "blocked" | "held";
  /** `status` is the site's HTTP status, or 0 if it gave none. */
  status: number;
  url: string;
}

/** EffectAnswer is the answer of a route that gives one write. */
export interface EffectAnswer {
  effect: Effect;
}

/** EffectList is the writes of a run and its predecessors, oldest first. */
export interface EffectList {
  effects: Array<Effect>;
}

/** Event is the public part of one of a run's facts. Ids count from 1 with no gap. */
export interface Event {
  /** `actor` is who caused it: "key:`id`", "person:`id`" or "service:NAME/BOOT". */
  actor?: string;
  /** `actor_name` is a person's name at the time. */
  actor_name?: string;
  at: string;
  data: unknown;
  id: number;
  type: string;
}

/** EventPage is the events after a cursor. An empty page gives the cursor back. */
export interface EventPage {
  /** `ended` says that the run has ended, and has no event after this page. */
  ended?: boolean;
  events: Array<Event>;
  next_after: number;
}

/** Failure is the body of every answer that is an error. */
export interface Failure {
  code: FaultCode;
  /** The run that took over, with the code `already_continued`. */
  continued_by?: string;
  /** What happened. */
  error: string;
  ok: boolean;
  /** `retry_after` is the number of seconds to wait before a new attempt. */
  retry_after?: number;
  /** `retry_note` says what the caller can do about it. */
  retry_note: string;
}

/** Code names a kind of failure. Clients must expect codes that they do not know. */
export type FaultCode = string;

/** Field is one value that a request carries. */
export interface Field {
  /** `digest` is a keyed hash of a value that is masked or cut short. */
  digest?: string;
  /** `file` is set for an upload, and for a body that is not text. `value` then describes it. */
  file?: FieldFile;
  /** `in` is "query" or "body". */
  in: string;
  /** `name` is a path, such as items[0].sku, for a value inside JSON. */
  name: string;
  /** `token` marks an anti-forgery token, whose value is not shown and may change. */
  token?: boolean;
  value: string;
}

/** FieldFile is a file inside a request. */
export interface FieldFile {
  name?: string;
  sha256: string;
  size: number;
}

/** File is an upload that a run or a session may attach. */
export interface File {
  id: string;
  name: string;
  sha256: string;
  size: number;
}

/** FileAnswer is the answer of POST /api/files. */
export interface FileAnswer {
  file: File;
}

/** Firing is one entry in a schedule's history. */
export interface Firing {
  batch_id?: string;
  /** `error` is why it could not start. */
  error?: string;
  /** `missed` is how many times a missed entry stands for: those from `since` through `time`. */
  missed?: number;
  /** `number` counts a schedule's entries from 1. */
  number: number;
  run_id?: string;
  since?: string;
  state: FiringState;
  /** `time` is when it was due, or triggered. */
  time: string;
  /** `trigger` is the idempotency key of a firing that someone triggered. */
  trigger?: string;
}

/** FiringList is a page of a schedule's history, newest first. `next_before` is null on the last page. */
export interface FiringList {
  firings: Array<Firing>;
  next_before: string | null;
}

/** FiringState is where a firing stands. */
export type FiringState = "queued" | "running" | "succeeded" | "failed" | "cancelled" | "skipped" | "missed";

/** Gap is something that a recipe leaves out. */
export interface Gap {
  /** `accepted` lets a saved recipe run in spite of it. */
  accepted?: boolean;
  /** `after_step` counts the steps that come before it. */
  after_step: number;
  description: string;
  /** `variable` is set when giving this variable fills the gap. */
  variable?: string;
}

/** GrantAnswer is the account's balance now. `duplicate` says that nothing was added. */
export interface GrantAnswer {
  balance: number;
  duplicate?: boolean;
}

/** GrantRequest is the body of POST /api/admin/accounts/{id}/credits. */
export interface GrantRequest {
  amount: number;
  idempotency_key?: string;
}

/** Halt is why a batch or a schedule is paused. */
export interface Halt {
  /** `message` says what happened and what to do. It may quote a page. */
  message: string;
  reason: string;
}

/** Health is the answer of /healthz and /readyz. Each check is "ok" or what is wrong. */
export interface Health {
  checks?: Record<string, string>;
  ok: boolean;
}

/** Intervention is the answer of GET /api/runs/{id}/intervention-descriptor. */
export interface Intervention {
  explanation: string;
  required_action: RequiredAction | null;
  url: string;
}

/** Key is an API key. `secret` is shown once, when the key is made. */
export interface Key {
  created_at: string;
  id: string;
  label?: string;
  purpose: Purpose;
  restricted: boolean;
  secret?: string;
}

/** KeyAnswer is the answer of POST /api/admin/accounts/{id}/keys. */
export interface KeyAnswer {
  key: Key;
}

/** KeyList is the answer of GET /api/admin/accounts/{id}/keys. */
export interface KeyList {
  keys: Array<Key>;
}

/** KeyRequest is the body of POST /api/admin/accounts/{id}/keys. */
export interface KeyRequest {
  label?: string;
  purpose: Purpose;
  /** `restricted` keeps a runner key from authorising effects in advance, and from the browser API. */
  restricted?: boolean;
}

/** Link is a console page. It has no credential in it, unless it is a one-time sign-in link. */
export interface Link {
  url: string;
}

/** NeedType is a kind of pause. */
export type NeedType = "takeover" | "credential" | "connection" | "continue" | "credits" | "approval";

/** Notice is the body of a webhook: a run's pause or ending, as its events list it. */
export interface Notice {
  event: Event;
  /** `metadata` is the run's, as its creator gave it. */
  metadata: unknown;
  run_id: string;
}

/** Outcome is how a run came out. */
export type Outcome = "success" | "failure" | "error" | "cancelled" | "needs_input";

/** Overlap says what becomes of a firing while the one before has not ended. */
export type Overlap = "skip" | "queue";

/** PageSummary is what a page said as a control was operated. A yes is bound to it. */
export interface PageSummary {
  /** `amounts` are the page's lines that state a sum of money. */
  amounts?: Array<string>;
  heading?: string;
  url: string;
}

/** Person is someone who may sign in to an account's console. */
export interface Person {
  created_at: string;
  /** `email` is empty for a first owner who has given none. */
  email: string;
  id: string;
  muted?: boolean;
  name: string;
  role: Role;
  /** `signed_in_at` is their last sign-in. */
  signed_in_at?: string;
}

/** PersonAnswer is the answer of every route that gives one person. */
export interface PersonAnswer {
  /** `link` is a URL that signs them in once. Only an invitation gives it. */
  link?: string;
  person: Person;
}

/** PersonChange is the body of PATCH /api/admin/accounts/{id}/people/{person}. What it leaves out stays as it is. */
export interface PersonChange {
  email?: string;
  /** `muted` keeps mail about pauses from them. */
  muted?: boolean;
  name?: string;
  role?: Role;
}

/** PersonList is the answer of GET /api/admin/accounts/{id}/people. */
export interface PersonList {
  people: Array<Person>;
}

/** PersonRequest is the body of POST /api/admin/accounts/{id}/people. */
export interface PersonRequest {
  /** `email` is what they sign in with, by password or by single sign-on, and where they are told of pauses. */
  email: string;
  name: string;
  role: Role;
}

/** Policy is what a run's browser may do. It is enforced on the network. */
export interface Policy {
  /** `allowed_origins`, if set, are the only origins that the browser may reach. */
  allowed_origins?: Array<string>;
  /** `approve_writes` makes every write need a person's yes. */
  approve_writes?: boolean;
  /** `authorize` names the sensitive effects that need no approval. */
  authorize?: Array<BrowserEffect>;
  /** `read_requests` are URL patterns, with * wildcards, of POSTs and WebSockets that only read. */
  read_requests?: Array<string>;
}

/** Preparation is the opening of a run's browser. */
export interface Preparation {
  state: PreparationState;
}

/** PreparationState says how far the opening of a run's browser has come. */
export type PreparationState = "pending" | "preparing" | "ready" | "failed" | "unknown";

/** ProposalRequest is the body of POST /api/recipes/{name}/accept and /reject. */
export interface ProposalRequest {
  /** `run_id` picks the proposal. It may be left out when there is one. */
  run_id?: string;
}

/** Purpose says what a key may call. */
export type Purpose = "runner" | "task_observer" | "admin";

/** Recipe is the part of a script's request that repeats a successful run with no model. */
export interface Recipe {
  allow_mutations: boolean;
  /** `gaps` lists what a person did, which the steps do not repeat. */
  gaps: Array<Gap>;
  policy: Policy;
  /** `result_schema` is the shape in which the steps' data is given. */
  result_schema?: unknown;
  steps: Array<BrowserAction>;
  variables: Variables;
}

/** RecipeChange is one difference between two versions. `before` is absent for what was added, and `after` for what was removed. */
export interface RecipeChange {
  after?: unknown;
  before?: unknown;
  /** `where` is "step 3", "step 3.1" inside a loop, or the name of a field. */
  where: string;
}

/** RecipeDiff is the answer of GET /api/recipes/{name}/diff. */
export interface RecipeDiff {
  changes: Array<RecipeChange>;
  from: number;
  to: number;
}

/** RecipeList is a page of recipes, by name. `next_before` is null on the last page. */
export interface RecipeList {
  next_before: string | null;
  recipes: Array<RecipeSummary>;
}

/** RecipeProposal is a version that a run's repair proposes. */
export interface RecipeProposal {
  at: string;
  /** `base_version` is the version that was repaired. */
  base_version: number;
  changes: Array<RecipeChange>;
  run_id: string;
}

/** RecipeRequest is the body of PUT /api/recipes/{name}: a recipe, or from_run. What GET gave may be sent back as it is. */
export interface RecipeRequest {
  /** `accept_gaps` accepts every gap. Sent alone, it accepts those of the newest version. */
  accept_gaps?: boolean;
  allow_mutations?: boolean;
  /** `from_run` names a successful run, whose recipe is saved. */
  from_run?: string;
  /** `gaps` lists what a person did, which the steps do not repeat. */
  gaps?: Array<Gap>;
  /** `latest_version` is the number of the newest version. */
  latest_version?: number;
  name?: string;
  policy?: Policy;
  /** `proposals` are repairs of the newest version that wait to be accepted. */
  proposals?: Array<RecipeProposal>;
  /** `result_schema` is the shape in which the steps' data is given. */
  result_schema?: unknown;
  saved_at?: string;
  saved_by?: string;
  /** `source_run_id` is the run that it was made from, or that repaired it. */
  source_run_id?: string;
  /** `start_url` becomes the first step, as in a script's file. */
  start_url?: string;
  steps?: Array<BrowserAction>;
  variables?: Variables;
  version?: number;
}

/** RecipeSummary is a recipe's line in a list. */
export interface RecipeSummary {
  name: string;
  /** `open_gaps` counts the gaps that keep it from running. */
  open_gaps: number;
  proposals: number;
  saved_at: string;
  steps: number;
  /** `variables` are the names that its steps use. */
  variables: Array<string>;
  version: number;
}

/** RequestRule picks out requests. In its patterns * stands for anything, and \* for a star. */
export interface RequestRule {
  /** `fields` are patterns of values. The request must carry each, in its query or its body, and with no other value. */
  fields?: Record<string, string>;
  /** `others`, if given, are patterns of the only other names that the request may carry, anti-forgery tokens and paging parameters aside. */
  others?: Array<string>;
  /** `ruled_by` is the person who answered a run's request_read with this rule. It is ignored in a request. */
  ruled_by?: string;
  /** URL is a pattern of the whole URL or of its path. The query counts only if the pattern has one. */
  url: string;
}

/** RequiredAction is what a paused run waits for. */
export interface RequiredAction {
  /** `approved` is a person's answer to an approval, once they have given one. */
  approved?: boolean;
  details: Details;
  /** `ready` says whether continue would succeed now. */
  ready: boolean;
  reason: string;
  resume: string;
  type: NeedType;
}

/** Result is what a run that has paused or ended has to say. */
export interface Result {
  /** `code` names the cause when `outcome` is OutcomeError. */
  code?: string;
  data?: unknown;
  outcome: Outcome;
  summary: string;
  /** `warnings` tell of a script's optional steps that failed, its repairs and its gaps. */
  warnings?: Array<string>;
}

/** ResumeRequest is the body of POST /api/batches/{id}/resume. The fields of its pace that are set replace the batch's. */
export interface ResumeRequest {
  /** `concurrency` is how many rows run side by side. Default: 1. */
  concurrency?: number;
  /** `pause_after_failures` is how many failures in a row pause the batch. Default: 5. */
  pause_after_failures?: number;
  /** `rate` is the most rows that start in a minute, evenly spaced. Default: no limit. */
  rate?: number;
  /** `try_first` runs only the first row, and then pauses again. */
  try_first?: boolean;
}

/** Role says what a person may do in an account's console. Every role may look. */
export type Role = "owner" | "operator" | "approver" | "viewer";

/** RowList is a page of rows, in the order of the input. `next_before` is null on the last page. */
export interface RowList {
  next_before: string | null;
  rows: Array<BatchRow>;
}

/** RowSettlement is the body of POST /api/batches/{id}/rows/{number}/settle. */
export interface RowSettlement {
  /** `happened` says whether the site has the row. If not, a retry may send it again. */
  happened: boolean;
}

/** RowState is where one row of a batch stands. */
export type RowState = "queued" | "running" | "waiting" | "succeeded" | "failed" | "cancelled";

/** Run is a run as clients see it. What does not apply to it is null. */
export interface Run {
  allow_mutations: boolean;
  /** `batch_id` and `batch_row` name the row that the run is for, if any. */
  batch_id?: string;
  batch_row?: number;
  /** `cancelling` says that the run was asked to stop, and has not yet. */
  cancelling?: boolean;
  computer_id: string;
  continued_by: string | null;
  /** `controlled_by` is the person in control of the run's browser. */
  controlled_by?: string;
  created_at: string;
  id: string;
  idempotency_key: string;
  last_event_id: number;
  metadata: unknown;
  /** `model` is the model that the run chose, or the one that has taken it over. It is absent for the default one. */
  model?: string;
  preparation: Preparation;
  /** `previous_run_id` is the run that this one continues. `root_run_id` is the first of the chain, perhaps this one. */
  previous_run_id: string | null;
  prompt: string;
  /** `recipe` is the saved recipe that the run ran, as "name@3". */
  recipe?: string;
  required_action: RequiredAction | null;
  result: Result | null;
  root_run_id: string;
  runtime: Runtime;
  start_url?: string;
  status: Status;
  updated_at: string;
  usage: Usage;
  /** `waiting_for` says what a queued run lacks, when no executor could take it. */
  waiting_for?: string;
}

/** RunAnswer is the answer of every route that gives one run. */
export interface RunAnswer {
  /** `duplicate` says that the idempotency key had been used, and nothing new was made. */
  duplicate?: boolean;
  run: Run;
}

/** RunList is a page of runs, newest first. `next_before` is null on the last page. */
export interface RunList {
  next_before: string | null;
  runs: Array<Run>;
}

/** RunRequest with every field optional. The client fills in what is required. */
export interface RunOptions {
  /** Without it no write leaves the browser, signing in aside. */
  allow_mutations?: boolean;
  /** The id of one of the account's computers. */
  computer_id?: string;
  /** `gaps` are those of a recipe whose steps were pasted. The result warns of each. */
  gaps?: Array<Gap>;
  /** Required here or as the `Idempotency-Key` header. */
  idempotency_key?: string;
  /** Model calls before a `continue` pause. The default is 50. */
  max_calls?: number;
  /** The caller's own JSON. */
  metadata?: unknown;
  /** `model` is one of the names in brain.models of GET /api/status. Without it the run uses the first. */
  model?: string;
  /** `pictures` keeps a screenshot of each step of a script. An agent's steps always have one. */
  pictures?: boolean;
  policy?: Policy;
  /** `prompt` is the goal. With a script, it lets the agent finish what the script cannot. */
  prompt?: string;
  /** `recipe` names a saved recipe to run in place of steps, as "name" or "name@3". */
  recipe?: string;
  /** `record` hands the browser to a person, and keeps what they do for the run's recipe. It takes no steps. */
  record?: boolean;
  /** A JSON Schema that `result.data` must meet. */
  result_schema?: unknown;
  runtime?: Runtime;
  /** `start_by` is when a run that is still queued fails. */
  start_by?: string;
  /** Opened during preparation. */
  start_url?: string;
  /** A script's low-level browser actions. `{{name}}` is replaced in their text. */
  steps?: Array<BrowserAction>;
  variables?: Variables;
  /** Gets a signed notice of each pause and of the end. */
  webhook_url?: string;
}

/** RunRequest is the body of POST /api/runs. */
export interface RunRequest {
  /** Without it no write leaves the browser, signing in aside. */
  allow_mutations?: boolean;
  /** The id of one of the account's computers. */
  computer_id: string;
  /** `gaps` are those of a recipe whose steps were pasted. The result warns of each. */
  gaps?: Array<Gap>;
  /** Required here or as the `Idempotency-Key` header. */
  idempotency_key?: string;
  /** Model calls before a `continue` pause. The default is 50. */
  max_calls?: number;
  /** The caller's own JSON. */
  metadata?: unknown;
  /** `model` is one of the names in brain.models of GET /api/status. Without it the run uses the first. */
  model?: string;
  /** `pictures` keeps a screenshot of each step of a script. An agent's steps always have one. */
  pictures?: boolean;
  policy?: Policy;
  /** `prompt` is the goal. With a script, it lets the agent finish what the script cannot. */
  prompt?: string;
  /** `recipe` names a saved recipe to run in place of steps, as "name" or "name@3". */
  recipe?: string;
  /** `record` hands the browser to a person, and keeps what they do for the run's recipe. It takes no steps. */
  record?: boolean;
  /** A JSON Schema that `result.data` must meet. */
  result_schema?: unknown;
  runtime?: Runtime;
  /** `start_by` is when a run that is still queued fails. */
  start_by?: string;
  /** Opened during preparation. */
  start_url?: string;
  /** A script's low-level browser actions. `{{name}}` is replaced in their text. */
  steps?: Array<BrowserAction>;
  variables?: Variables;
  /** Gets a signed notice of each pause and of the end. */
  webhook_url?: string;
}

/** Runtime says what decides a run's next step. */
export type Runtime = "agent" | "script";

/** SavedRecipe is one version of a recipe. Its allow_mutations and policy say what a run of it needs, and grant nothing: the run's own decide. */
export interface SavedRecipe {
  allow_mutations: boolean;
  /** `gaps` lists what a person did, which the steps do not repeat. */
  gaps: Array<Gap>;
  /** `latest_version` is the number of the newest version. */
  latest_version?: number;
  name?: string;
  policy: Policy;
  /** `proposals` are repairs of the newest version that wait to be accepted. */
  proposals?: Array<RecipeProposal>;
  /** `result_schema` is the shape in which the steps' data is given. */
  result_schema?: unknown;
  saved_at?: string;
  saved_by?: string;
  /** `source_run_id` is the run that it was made from, or that repaired it. */
  source_run_id?: string;
  steps: Array<BrowserAction>;
  variables: Variables;
  version?: number;
}

/** Schedule is a schedule as clients see it. What its run would type is masked, and its rows are left out. */
export interface Schedule {
  /** `batch`, if set, makes each firing a batch of `run` over these rows. */
  batch?: BatchSpec;
  /** `catch_up` fires what came due while the service was down: the newest time, or with the overlap queue up to 100 in turn. */
  catch_up: boolean;
  /** `cron` has the five fields minute, hour, day, month and weekday, or six with seconds first, or is a word such as @daily. */
  cron: string;
  last_firing: Firing | null;
  name: string;
  /** `next_runs` are the next five times, in its time zone. It is empty while the schedule is paused. */
  next_runs: Array<string>;
  /** `overlap` is skip by default. */
  overlap?: Overlap;
  /** `pause` is why it is paused. */
  pause?: Halt;
  /** `pause_on_failure` pauses the schedule when a firing fails. */
  pause_on_failure: boolean;
  paused: boolean;
  /** `run` is what each firing does. It has no idempotency key. */
  run: RunRequest;
  /** `saved_by` is whose rights its firings have. */
  saved_by: string;
  /** `time_zone` is an IANA name such as Europe/Berlin. Default: UTC. */
  time_zone?: string;
  updated_at: string;
}

/** ScheduleAnswer is the answer of every route that gives one schedule. */
export interface ScheduleAnswer {
  /** `next_runs` is that of the schedule. */
  next_runs: Array<string>;
  schedule: Schedule;
}

/** ScheduleList is an account's schedules, by name. */
export interface ScheduleList {
  schedules: Array<Schedule>;
}

/** ScheduleRequest is the body of PUT /api/schedules/{name}. */
export interface ScheduleRequest {
  /** `batch`, if set, makes each firing a batch of `run` over these rows. */
  batch?: BatchSpec;
  /** `catch_up` fires what came due while the service was down: the newest time, or with the overlap queue up to 100 in turn. */
  catch_up?: boolean;
  /** `cron` has the five fields minute, hour, day, month and weekday, or six with seconds first, or is a word such as @daily. */
  cron: string;
  /** `overlap` is skip by default. */
  overlap?: Overlap;
  /** `pause_on_failure` pauses the schedule when a firing fails. */
  pause_on_failure?: boolean;
  paused?: boolean;
  /** `run` is what each firing does. It has no idempotency key. */
  run: RunRequest;
  /** `time_zone` is an IANA name such as Europe/Berlin. Default: UTC. */
  time_zone?: string;
}

/** SettleRequest is the body of POST /api/runs/{id}/effects/{effect}/settle. */
export interface SettleRequest {
  /** `by` is the name of the person who looked. In the console it is whoever is signed in. */
  by: string;
  /** `happened` says whether the write took effect. */
  happened: boolean | null;
  note?: string;
}

/** Settlement is a person's word on a write whose outcome was uncertain. */
export interface Settlement {
  at: string;
  by: string;
  happened: boolean;
  note?: string;
}

/** SignIn is when, and from which IP address, a person signed in to the console. */
export interface SignIn {
  address?: string;
  at: string;
}

/** Site is what an account has learnt of one origin. It is the body of PUT /api/sites/{name}, and what GET gave can be sent back. */
export interface Site {
  client_certificate?: ClientCertificate;
  /** `headers` are added to each request to the origin. An answer masks their values; sending a mask back keeps the value. */
  headers?: Record<string, string>;
  /** `name` and `updated_at` are ignored in a request. */
  name?: string;
  origin: string;
  /** `quiet` are the writes that are dropped with no question, as if the browser were offline. */
  quiet?: Array<RequestRule>;
  /** `reads` are the POSTs and WebSockets that only read. */
  reads?: Array<RequestRule>;
  updated_at?: string;
}

/** SiteAnswer is the answer of PUT and GET /api/sites/{name}. */
export interface SiteAnswer {
  site: Site;
}

/** SiteList is a page of sites, newest first. `next_before` is null on the last page. */
export interface SiteList {
  next_before: string | null;
  sites: Array<Site>;
}

/** Status is where a run stands. */
export type Status = "queued" | "preparing" | "running" | "waiting_for_input" | "continued" | "completed" | "failed" | "cancelled";

/** StepKind says what a step of a story tells of. */
export type StepKind = "action" | "write" | "reason" | "person" | "run";

/** Story is the answer of GET /api/runs/{id}/story: a run, with those before and after it, as a person would tell it. */
export interface Story {
  /** `last_run_id` is the newest run of the story. */
  last_run_id: string;
  steps: Array<StoryStep>;
}

/** StoryStep is a sentence or two of a run's story. `words` is untrusted text, for people: its wording may change. */
export interface StoryStep {
  artifacts?: Array<Artifact>;
  at: string;
  event_id: number;
  kind: StepKind;
  /** `event_id` is the event of run `run_id` that it tells of. */
  run_id: string;
  /** `trouble` marks what did not go as asked. */
  trouble?: boolean;
  words: string;
}

/** TriggerAnswer is a firing, with its run or batch if that has started. */
export interface TriggerAnswer {
  batch?: Batch;
  firing: Firing;
  run?: Run;
}

/** TriggerRequest is the body of POST /api/schedules/{name}/trigger. */
export interface TriggerRequest {
  /** `idempotency_key`, if given, makes a repeated request give the same firing. */
  idempotency_key?: string;
}

/** Usage is what a run has spent. */
export interface Usage {
  /** `cached_tokens` is the part of `input_tokens` that the provider read from its cache, which has a price of its own. */
  cached_tokens?: number;
  credits: number;
  input_tokens: number;
  model_calls: number;
  output_tokens: number;
}

/** Variables are the values of a script's {{name}} placeholders. */
export type Variables = Record<string, string | number | boolean | Array<unknown>>;

/** WebhookSecret is the answer of GET and POST /api/webhook-secret. */
export interface WebhookSecret {
  secret: string;
}
