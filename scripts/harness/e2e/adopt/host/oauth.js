// An MCP host on the TypeScript SDK that is given a URL and no key. It prints the address of the consent, and then starts a run.
// Usage: node oauth.js GATEWAY
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { UnauthorizedError } from "@modelcontextprotocol/sdk/client/auth.js";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const callback = createServer((_, response) => response.end("You may close this tab.")).listen(0, "127.0.0.1");
await once(callback, "listening");
const redirectUrl = `http://127.0.0.1:${callback.address().port}/callback`;

const kept = {};
const authProvider = {
  redirectUrl,
  clientMetadata: { client_name: "Test <host>", redirect_uris: [redirectUrl], grant_types: ["authorization_code", "refresh_token"] },
  state: () => "a state & more",
  clientInformation: () => kept.client,
  saveClientInformation: (client) => void (kept.client = client),
  tokens: () => kept.tokens,
  saveTokens: (tokens) => void (kept.tokens = tokens),
  codeVerifier: () => kept.verifier,
  saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
  redirectToAuthorization: (url) => console.log(url.href),
};
const transport = () => new StreamableHTTPClientTransport(new URL("/mcp", process.argv[2]), { authProvider });

const called = once(callback, "request");
const refused = transport();
await assert.rejects(new Client({ name: "test-host", version: "1" }).connect(refused), UnauthorizedError);
const answer = new URL((await called)[0].url, redirectUrl).searchParams;
assert.equal(answer.get("state"), "a state & more");
await refused.finishAuth(answer.get("code"));

const client = new Client({ name: "test-host", version: "1" });
await client.connect(transport());
const call = async (name, args) => JSON.parse((await client.callTool({ name, arguments: args })).content[0].text);
assert.ok(!(await client.listTools()).tools.some((tool) => tool.name === "browser"));
const computer_id = (await call("computers_list")).computers[0].id;
const request = { runtime: "script", computer_id, idempotency_key: "by-oauth", steps: [{ action: "snapshot" }] };
assert.equal((await call("run_start", { ...request, allow_mutations: true, policy: { authorize: ["purchase"] } })).code, "forbidden");
console.log((await call("run_start", request)).run.id);

await client.close();
callback.close().closeAllConnections();
