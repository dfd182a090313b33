// Drives a server with the official TypeScript SDK, which checks every result against the tool's output schema.
// Usage: node sdk.js FOLDER COMMAND...
import assert from "node:assert/strict";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const [folder, command, ...args] = process.argv.slice(2);
const client = new Client({ name: "sdk-test", version: "1" }, { capabilities: { roots: {} } });
client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: [{ uri: pathToFileURL(folder).href }] }));
const errors = [];
client.onerror = (error) => errors.push(error);
await client.connect(new StdioClientTransport({ command, args, env: process.env }));

const call = async (name, args, options) => {
  const result = await client.callTool({ name, arguments: args }, undefined, options);
  assert.ok(!result.isError, JSON.stringify(result));
  return result.structuredContent;
};
const { tools } = await client.listTools();
assert.ok(tools.length > 40);

const inputs = [join(folder, "a.txt")];
writeFileSync(inputs[0], "abc");
assert.match((await call("checksum-calculator", { inputs })).data.hashes["SHA-256"], /^ba7816bf/);
assert.equal((await call("run_utility", { id: "reverse", input: "abc" })).output, "cba");
assert.equal((await call("run_pipeline", { steps: [{ utilityId: "json_pretty", onError: "stop" }], input: "{" })).halted, true);
assert.equal((await call("list_utilities", {})).items.length, 50);
assert.equal((await call("describe_utility", { id: "case" })).params.mode.kind, "select");
assert.equal((await call("detect_format", { input: "{}" })).candidates[0].format, "JSON");

const abort = new AbortController();
const onprogress = ({ message }) => message === "copied" && abort.abort();
await assert.rejects(call("rig", { inputs, then: "hang" }, { signal: abort.signal, onprogress }));
const { job } = await call("zip-files", { inputs, background: true });
assert.equal((await call("job-status", { id: job.id })).outputs[0].mime, "application/zip");
assert.deepEqual(readdirSync(folder), ["a.txt", "a.zip"]);

assert.equal((await client.listResources()).resources[0].uri, "subelt://utilities");
assert.equal(JSON.parse((await client.readResource({ uri: "subelt://utility/trim" })).contents[0].text).id, "trim");
assert.match((await client.getPrompt({ name: "pdf-to-text", arguments: { file: "/a.pdf" } })).messages[0].content.text, /\/a\.pdf/);

await client.close();
// The SDK handles a notification later than a result that arrives with it, so a quick job's progress can seem stray.
assert.deepEqual(errors.filter(({ message }) => !message.includes("progress notification for an unknown token")), []);
