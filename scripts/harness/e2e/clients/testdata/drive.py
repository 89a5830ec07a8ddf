"""Uses the installed package as a program would. It prints "approve RUN" for a person, and reads a webhook from its input."""

import json
import os
from collections.abc import Callable
from typing import TypeVar

from ramtrail import Client, InvalidWebhookError, RamtrailError, verify_webhook
from ramtrail.types import BrowserAction

E = TypeVar("E", bound=Exception)


def _raised(kind: type[E], attempt: Callable[[], object]) -> E:
    try:
        attempt()
    except kind as error:
        return error
    raise AssertionError(f"no {kind.__name__}")


client, site = Client(), os.environ["SITE"]

paused = client.run(prompt=os.environ["GOAL"], start_url=site, allow_mutations=True, webhook_url=os.environ["HOOK"])
assert paused["required_action"]
assert paused["required_action"]["type"] == "approval"
assert _raised(RamtrailError, lambda: client.resume(paused["id"])).code == "requirement_unmet"
_raised(TimeoutError, lambda: client.wait(paused["id"], on_pause=lambda *_: None, timeout=0.1))

run = client.wait(paused["id"], on_pause=lambda waiting, pause: print("approve", waiting["id"], pause["url"], flush=True))
assert run["result"]
assert (run["result"]["outcome"], run["root_run_id"]) == ("success", paused["id"])
assert [event["id"] for event in client.events(run["id"], after=1)] == list(range(2, run["last_event_id"] + 1))
assert [effect["state"] for effect in client.effects(run["id"])].count("answered") == 1
picture = client.artifacts(run["id"])[0]
assert len(client.download(picture["id"])) == picture["size"]

secret, hook = client.webhook_secret(), json.loads(input())
assert verify_webhook(secret, hook["headers"], hook["body"].encode())["event"]["type"].startswith("run.")
_raised(InvalidWebhookError, lambda: verify_webhook(secret, hook["headers"], hook["body"].encode() + b" "))
_raised(InvalidWebhookError, lambda: verify_webhook(secret, hook["stale"], hook["body"].encode()))

assert client.save_recipe("order", {"from_run": run["id"]})["version"] == 1
steps: list[BrowserAction] = [
    {"action": "navigate", "url": site + "/teas/{{tea}}"},
    {"action": "extract", "selector": "h1", "as": "name"},
]
client.save_recipe("look", {"steps": steps, "variables": {"tea": "assam"}})
assert len(client.recipe("look")["steps"]) == len(steps)
rows = client.upload('teas "März".csv', b"Tea\nassam\njasmine\n")
assert rows["name"].endswith(".csv")
assert client.preview_batch({"recipe": "look"}, file_id=rows["id"])["total"] == 2
batch = client.wait_batch(client.start_batch({"recipe": "look"}, file_id=rows["id"], key="Tea")["id"])
assert [(row["key"], row["key"] in row["data"]["name"].lower()) for row in client.batch_rows(batch["id"])] == [
    ("assam", True),
    ("jasmine", True),
]

assert _raised(RamtrailError, lambda: client.get("../computers")).status == 404
assert _raised(RamtrailError, lambda: Client(os.environ["NOWHERE"]).get("run")).code == "no_answer"
