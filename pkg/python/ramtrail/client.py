"""Runs, pauses, recipes, batches and files."""

import json
import math
import os
import time
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Unpack, cast

from . import types as t
from .transport import RamtrailError, Transport, route

_ENDED = ("completed", "failed", "cancelled")
# For the other pauses, "ready" does not show that a person has been there.
_MET_BY_A_PERSON = ("approval", "credential", "connection")
_NOT_YET = ("already_continued", "control_held", "requirement_unmet", "run_active")


class _Deadline:
    def __init__(self, timeout: float | None, what: str) -> None:
        self._at, self._what = math.inf if timeout is None else time.monotonic() + timeout, what

    def wait(self, longest: float = 30) -> float:
        """Say how long the next long poll may take."""
        return round(max(0, min(longest, self._at - time.monotonic())), 3)

    def check(self) -> None:
        if time.monotonic() >= self._at:
            raise TimeoutError(f"{self._what} has not stopped yet, and goes on")


class Client:
    """One account on one gateway. What is left out is read from RAM_URL, RAM_API_KEY and RAM_COMPUTER.

    A request that is safe to repeat is tried again for `patience` seconds, with the same idempotency key.
    """

    def __init__(self, url: str = "", key: str = "", *, computer_id: str = "", patience: float = 30) -> None:
        url, key = url or os.environ.get("RAM_URL", ""), key or os.environ.get("RAM_API_KEY", "")
        self._http = Transport(url.strip(), key.strip(), patience)
        self._computer = computer_id or os.environ.get("RAM_COMPUTER", "")

    def request(self, method: str, path: str, body: Any = None, **query: Any) -> Any:
        """Call any route, such as request("GET", "/api/credits")."""
        if not path.startswith("/"):
            raise ValueError("the path must begin with /")
        return self._http.json(method.upper(), path, body, **query)

    def run(
        self,
        *,
        on_pause: Callable[[t.Run, t.Intervention], object] | None = None,
        timeout: float | None = None,
        **options: Unpack[t.RunOptions],
    ) -> t.Run:
        """Start a run, and wait for it as `wait` does."""
        return self.wait(self.start(**options)["id"], on_pause=on_pause, timeout=timeout)

    def start(self, **options: Unpack[t.RunOptions]) -> t.Run:
        """Start a run and return at once. Give an idempotency_key of your own to be safe across your program's restarts."""
        return cast(t.Run, self._http.json("POST", route("runs"), _keyed(self._filled(options)))["run"])

    def get(self, run_id: str, *, wait: float | None = None) -> t.Run:
        """Return a run as it stands, or once it stops within `wait` seconds."""
        return cast(t.Run, self._http.json("GET", route("runs", run_id), wait=wait)["run"])

    def wait(
        self, run_id: str, *, on_pause: Callable[[t.Run, t.Intervention], object] | None = None, timeout: float | None = None
    ) -> t.Run:
        """Follow a run and its continuations, and return the last once it has ended or, with no `on_pause`, paused.

        `on_pause` is called once for each pause, and the wait goes on. The run is continued as soon as a person has
        answered an approval, stored a credential or connected an account. After any other pause, call `resume`.
        """
        deadline, told = _Deadline(timeout, run_id), ""
        while True:
            run = self.get(run_id, wait=deadline.wait())
            if run["continued_by"]:
                run_id = run["continued_by"]
                continue
            paused = run["status"] == "waiting_for_input"
            if run["status"] in _ENDED or run["preparation"]["state"] == "unknown" or (paused and not on_pause):
                return run
            if paused and on_pause and told != run_id:
                told = run_id
                on_pause(run, self.pause(run_id))
            elif paused:
                self._await_person(run, deadline)
            deadline.check()

    def _await_person(self, run: t.Run, deadline: _Deadline) -> None:
        need = run["required_action"]
        try:
            if need and need["ready"] and need["type"] in _MET_BY_A_PERSON:
                self.resume(run["id"])
                return
        except RamtrailError as error:
            if error.code not in _NOT_YET:
                raise
        # Storing a credential is no event of the run, so this wait is short.
        self._http.json("GET", route("runs", run["id"], "events"), after=run["last_event_id"], wait=deadline.wait(2))

    def events(self, run_id: str, after: int = 0) -> Iterator[t.Event]:
        """Yield each of a run's events as it happens, once and in order, until it ends or is continued."""
        while True:
            page: t.EventPage = self._http.json("GET", route("runs", run_id, "events"), after=after, wait=30)
            yield from page["events"]
            if page.get("ended"):
                return
            after = page["next_after"]

    def pause(self, run_id: str) -> t.Intervention:
        """Say what a paused run needs, with the link at which a person can give it."""
        return cast(t.Intervention, self._http.json("GET", route("runs", run_id, "intervention-descriptor")))

    def resume(self, run_id: str, **options: Unpack[t.ContinueRequest]) -> t.Run:
        """Continue a paused or ended run, and return the new run that goes on from it."""
        return cast(t.Run, self._http.json("POST", route("runs", run_id, "continue"), _keyed(options))["run"])

    def cancel(self, run_id: str) -> t.Run:
        """Ask a run to stop. Nothing that it has done is undone."""
        return cast(t.Run, self._http.json("POST", route("runs", run_id, "cancel"), repeatable=True)["run"])

    def effects(self, run_id: str) -> list[t.Effect]:
        """List the writes that a run and its predecessors sent, or were kept from sending."""
        return list(self._http.json("GET", route("runs", run_id, "effects"))["effects"])

    def artifacts(self, run_id: str) -> list[t.Artifact]:
        """List the screenshots and downloads of a run and its predecessors."""
        return list(self._http.json("GET", route("runs", run_id, "artifacts"))["artifacts"])

    def download(self, artifact_id: str) -> bytes:
        """Return the bytes of an artifact."""
        return self._http.send("GET", route("artifacts", artifact_id))

    def upload(self, path: str | os.PathLike[str], data: bytes | None = None) -> t.File:
        """Store a file, or `data` under that name, for a run to attach or a batch to read."""
        boundary, name = uuid.uuid4().hex, Path(path).name.translate({34: '\\"', 92: "\\\\", 10: " ", 13: " "})
        head = f'--{boundary}\r\nContent-Disposition: form-data; name="file"; filename="{name}"\r\n\r\n'.encode()
        body = head + (Path(path).read_bytes() if data is None else data) + f"\r\n--{boundary}--\r\n".encode()
        answer = self._http.send("POST", route("files"), body, f"multipart/form-data; boundary={boundary}")
        return cast(t.File, json.loads(answer)["file"])

    def save_recipe(self, name: str, recipe: t.RecipeRequest, /) -> t.SavedRecipe:
        """Save steps, or {"from_run": run_id}, as the next version of a recipe. Run it with recipe=name."""
        return cast(t.SavedRecipe, self._http.json("PUT", route("recipes", name), recipe))

    def recipe(self, name: str) -> t.SavedRecipe:
        """Return a saved recipe."""
        return cast(t.SavedRecipe, self._http.json("GET", route("recipes", name)))

    def start_batch(self, run: t.RunOptions, **options: Unpack[t.BatchOptions]) -> t.Batch:
        """Start a run for each of `rows`, or for each row of the file `file_id`."""
        if options.get("dry_run"):
            raise ValueError("a dry run starts no batch; call preview_batch")
        return cast(t.Batch, self._http.json("POST", route("batches"), _keyed({**options, "run": self._filled(run)}))["batch"])

    def preview_batch(self, run: t.RunOptions, **options: Unpack[t.BatchOptions]) -> t.BatchPreview:
        """Check a batch and return its rows as they were understood. Nothing starts."""
        request = _keyed({**options, "run": self._filled(run), "dry_run": True})
        return cast(t.BatchPreview, self._http.json("POST", route("batches"), request)["preview"])

    def wait_batch(self, batch_id: str, *, timeout: float | None = None) -> t.Batch:
        """Return a batch once it has ended, or can go no further without a person."""
        deadline = _Deadline(timeout, batch_id)
        while True:
            batch: t.Batch = self._http.json("GET", route("batches", batch_id), wait=deadline.wait())["batch"]
            if batch["status"] != "running" and not batch["counts"]["running"]:
                return batch
            deadline.check()

    def batch_rows(self, batch_id: str, *, state: t.RowState | None = None) -> Iterator[t.BatchRow]:
        """Yield a batch's rows with what came of each, in the order of the input."""
        before = None
        while True:
            page: t.RowList = self._http.json("GET", route("batches", batch_id, "rows"), state=state, before=before)
            yield from page["rows"]
            if not (before := page["next_before"]):
                return

    def retry_batch(self, batch_id: str) -> t.Batch:
        """Run again the failed rows that sent nothing."""
        return cast(t.Batch, self._http.json("POST", route("batches", batch_id, "retry"))["batch"])

    def cancel_batch(self, batch_id: str) -> t.Batch:
        """Stop a batch. What its rows have sent is not undone."""
        return cast(t.Batch, self._http.json("POST", route("batches", batch_id, "cancel"), repeatable=True)["batch"])

    def webhook_secret(self) -> str:
        """Return the secret that verify_webhook takes."""
        return str(self._http.json("GET", route("webhook-secret"))["secret"])

    def _filled(self, options: t.RunOptions) -> dict[str, Any]:
        scripted = options.get("steps") or options.get("recipe") or options.get("record")
        computer = options.get("computer_id") or self._only_computer()
        return {"runtime": "script" if scripted else "agent", **options, "computer_id": computer}

    def _only_computer(self) -> str:
        if not self._computer:
            computers = self._http.json("GET", route("computers"))["computers"]
            if len(computers) != 1:
                raise ValueError(f"the account has {len(computers)} computers; give computer_id, or set RAM_COMPUTER")
            self._computer = computers[0]["id"]
        return self._computer


def _keyed(body: Any) -> dict[str, Any]:
    """Give a request its idempotency key before the first attempt, so that every attempt has the same."""
    return {**body, "idempotency_key": body.get("idempotency_key") or str(uuid.uuid4())}
