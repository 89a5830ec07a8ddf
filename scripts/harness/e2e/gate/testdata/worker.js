// Posts to the address in its own query, as a dedicated or a shared worker, and says when it has tried.
const tried = fetch(location.search.slice(1), { method: "POST", body: "x" }).catch(() => {});
if ("onconnect" in self) self.onconnect = (event) => tried.then(() => event.ports[0].postMessage("tried"));
else tried.then(() => postMessage("tried"));
