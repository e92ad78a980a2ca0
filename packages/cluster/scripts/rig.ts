// A Temporal server and nodevec processes on loopback, for the check and the benchmark. All end with the script.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Connection } from "@temporalio/client";
import { CLI, scratchFolder } from "../../../scripts/lib/run.ts";

const PATIENCE_MS = 300_000;
const children = new Set<ChildProcess>();
process.on("exit", () => {
  for (const child of children) child.kill("SIGKILL");
});
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

export const scratch = scratchFolder();

/** Without the user's own Temporal settings, which may name a real server. */
const environment = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("TEMPORAL_"))),
  TEMPORAL_CONFIG_FILE: join(scratch, "none.toml"),
  TEMPORAL_VERSION_CHECK_DISABLED: "1",
};

export class Running {
  stdout = "";
  stderr = "";
  readonly child: ChildProcess;
  /** The exit status, or null after a fatal signal. */
  readonly ended: Promise<number | null>;

  constructor(program: string, args: (string | number)[], env: object = {}) {
    this.child = spawn(program, args.map(String), { cwd: scratch, env: { ...environment, ...env } });
    children.add(this.child);
    for (const name of ["stdout", "stderr"] as const) {
      this.child[name]?.on("data", (text) => {
        this[name] += text;
      });
    }
    this.ended = once(this.child, "close").then(([status]) => status);
  }

  /** Resolves as soon as stderr matches. */
  says(pattern: RegExp): Promise<RegExpExecArray> {
    return this.within(
      new Promise((resolve, reject) => {
        const look = (): void => {
          const match = pattern.exec(this.stderr);
          if (match) resolve(match);
        };
        look();
        this.child.stderr?.on("data", look);
        this.ended.then(() => reject(new Error(`Ended without saying ${pattern}:\n${this.stderr}`)), reject);
      }),
    );
  }

  async exits(expected: number | null): Promise<this> {
    const status = await this.within(this.ended);
    if (status !== expected) throw new Error(`Ended with ${status}, not ${expected}:\n${this.stderr}`);
    return this;
  }

  private within<Value>(work: Promise<Value>): Promise<Value> {
    const late = sleep(PATIENCE_MS, null, { ref: false });
    return Promise.race([work, late.then(() => Promise.reject(new Error(`Timed out after:\n${this.stderr}`)))]);
  }
}

export function start(args: (string | number)[], env: object = {}, cli: string = CLI): Running {
  return new Running(process.execPath, [cli, ...args], env);
}

export async function startWorker(args: (string | number)[], env?: object, cli?: string): Promise<Running> {
  const worker = start(["worker", "--workers", 1, ...args], env, cli);
  await worker.says(/^Working for/m);
  return worker;
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

/** Starts `temporal` from $TEMPORAL_BIN or PATH, with dynamic `settings`. */
export async function startServer(...settings: string[]): Promise<{ address: string; connection: Connection }> {
  const port = await freePort();
  const config = ["frontend.enableServerVersionCheck=false", ...settings].flatMap((one) => [
    "--dynamic-config-value",
    one,
  ]);
  const args = ["server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", port, ...config];
  const server = new Running(process.env.TEMPORAL_BIN ?? "temporal", args);
  await Promise.race([once(server.child.stdout as NodeJS.ReadableStream, "data"), server.exits(0)]).catch((error) => {
    throw new Error(`Could not start Temporal. Put temporal on PATH, or in $TEMPORAL_BIN. ${error.message}`);
  });
  const address = `127.0.0.1:${port}`;
  return { address, connection: await Connection.connect({ address, connectTimeout: PATIENCE_MS }) };
}
