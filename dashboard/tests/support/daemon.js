import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

import { strToU8, zipSync } from "fflate";

export const PASSWORD = "dashboard-password";
const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const PROGRAM = resolve(ROOT, process.env.TUTTI ?? "build/bin/tutti");

/** `files` is from paths to texts. */
export function zip(files) {
  const entries = Object.entries(files).map(([path, text]) => [`blueprint/${path}`, strToU8(text)]);
  return Buffer.from(zipSync(Object.fromEntries(entries)));
}

/** `tutti serve` on a scratch store and a loopback port, which it keeps when it starts again. */
export class Daemon {
  folder = mkdtempSync(join(tmpdir(), "tutti-dashboard-"));
  url = "http://127.0.0.1:0";

  async start() {
    const options = [
      "--listen",
      new URL(this.url).host,
      "--data-dir",
      join(this.folder, "data"),
      "--offline",
    ];
    this.process = spawn(
      PROGRAM,
      ["serve", ...options, "--task-retries", "1", "--task-retry-interval", "0.3"],
      {
        env: { ...process.env, TUTTI_ADMIN_PASSWORD: PASSWORD },
        stdio: ["ignore", "pipe", "pipe"],
      },
    );
    let log = "";
    this.process.stderr.on("data", (text) => (log += text));
    for await (const line of createInterface(this.process.stdout)) {
      this.url = /^Listening on (\S+)/.exec(line)?.[1];
      if (this.url) return this;
    }
    throw new Error(`the daemon did not start: ${log}`);
  }

  async kill() {
    if (this.process.kill("SIGKILL")) await once(this.process, "exit");
  }

  async close() {
    await this.kill();
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }

  async call(method, path, body, tenant = "default_tenant") {
    const reply = await fetch(`${this.url}/api/v3.1${path}`, {
      method,
      headers: {
        Authorization: `Basic ${btoa(`admin:${PASSWORD}`)}`,
        "Content-Type": "application/json",
        Connection: "close",
        Tenant: tenant,
      },
      body: Buffer.isBuffer(body) ? body : JSON.stringify(body),
    });
    const text = await reply.text();
    if (!reply.ok) throw new Error(`${method} ${path}: ${reply.status} ${text}`);
    return JSON.parse(text || "null");
  }

  /** Uploads a blueprint and creates a deployment, both called `id`. */
  async deploy(id, files, fields = {}) {
    await this.call("PUT", `/blueprints/${id}`, zip(files));
    await this.call("PUT", `/deployments/${id}`, { blueprint_id: id, ...fields });
  }

  execute(deployment_id, workflow_id) {
    return this.call("POST", "/executions", { deployment_id, workflow_id });
  }

  async run(deployment, workflow) {
    let execution = await this.execute(deployment, workflow);
    while (!execution.ended_at)
      execution = await this.call("GET", `/executions/${execution.id}?_wait=10`);
    return execution;
  }
}
