// A Postgres server of our own, in a temporary folder, that listens only on a socket there.
import { execFileSync } from "node:child_process";
import { chownSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Runs a statement; `input` feeds COPY FROM STDIN. */
export type Sql = (statement: string, input?: Uint8Array) => Buffer;

/** The server refuses to run as root. */
function serverAccount(): { uid: number; gid: number } | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const [uid, gid] = ["-u", "-g"].map((flag) => Number(execFileSync("id", [flag, "nobody"])));
  return { uid, gid };
}

/** The programs are in $POSTGRES_BIN, or else on PATH. */
export function withPostgres<Result>(work: (sql: Sql) => Result): Result {
  const folder = mkdtempSync(join(tmpdir(), "nodevec-pg-"));
  const data = join(folder, "data");
  const account = serverAccount();
  if (account) chownSync(folder, account.uid, account.gid);
  // Variables such as PGHOSTADDR or PGSERVICE must not send us to another server.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("PG")));
  const call = (program: string, args: string[], input?: Uint8Array): Buffer =>
    execFileSync(join(process.env.POSTGRES_BIN ?? "", program), args, {
      cwd: folder,
      env,
      input,
      maxBuffer: 1 << 28,
      ...account,
    });
  try {
    call("initdb", ["-D", data, "-U", "nodevec", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"]);
    call("pg_ctl", ["start", "-w", "-D", data, "-l", "log", "-o", `-c listen_addresses='' -k '${folder}' -F`]);
    try {
      const connection = ["-h", folder, "-U", "nodevec", "-d", "dbname=postgres client_encoding=UTF8"];
      return work((statement, input) => call("psql", [...connection, "-XAtq", "-c", statement], input));
    } finally {
      call("pg_ctl", ["stop", "-w", "-D", data, "-m", "immediate"]);
    }
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
