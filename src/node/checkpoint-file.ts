// A checkpoint on disk: a line with the version, a record that names the run, and for each stage a record and its
// state. A record is its length in 4 bytes, then JSON. Every record and every state is followed by its SHA-256.
import { createHash, type Hash } from "node:crypto";
import { createReadStream } from "node:fs";
import { open, stat } from "node:fs/promises";
import { NodevecError } from "../core/errors.ts";
import { named } from "../core/option-names.ts";
import type { Stage } from "../embed/trainer/checkpointer.ts";
import { checkWritable, writeAtomically } from "./output.ts";

const SIGNATURE = "nodevec checkpoint ";
const VERSION = 1;
const FIRST_LINE = `${SIGNATURE}${VERSION}\n`;
const DIGEST_BYTES = 32;

export function startAgain(): string {
  return `Delete it to start again, or give ${named("checkpoint")} another path.`;
}

function sha256(bytes: Uint8Array): Buffer {
  return createHash("sha256").update(bytes).digest();
}

function record(value: object): Buffer {
  const json = Buffer.from(JSON.stringify(value));
  const length = Buffer.alloc(4);
  length.writeUInt32LE(json.length);
  return Buffer.concat([length, json, sha256(json)]);
}

export class CheckpointFile<Run extends object> {
  /** The run that saved the file, if there is a file. */
  saved?: Run;
  private size = 0;
  /** Where the first stage starts, and where the complete stages that this run has been through end. */
  private stagesStart = 0;
  private stagesEnd = 0;
  private readonly unread: { stage: Stage; start: number }[] = [];
  private reading?: { stage: Stage; at: number; end: number; hash: Hash };

  constructor(readonly path: string) {}

  /** Checks that the path can be written, and that what is there already is a whole checkpoint. */
  async open(): Promise<void> {
    const { path } = this;
    const found = await stat(path).catch(() => undefined);
    if (path === "" || path === "-" || /\.gz$/i.test(path) || (found && !found.isFile())) {
      throw new NodevecError(`A checkpoint must be a plain, uncompressed file, not "${path}". Choose another path.`);
    }
    await checkWritable(path);
    this.size = found?.size ?? 0;
    if (this.size === 0) return;
    this.checkVersion((await this.bytesAt(0, Math.min(this.size, 32))).toString("latin1"));
    [this.saved, this.stagesStart] = await this.recordAt<Run>(FIRST_LINE.length);
    let at = this.stagesStart;
    this.stagesEnd = at;
    do {
      const [stage, start] = await this.recordAt<Stage>(at);
      this.unread.push({ stage, start });
      at = start + stage.bytes + DIGEST_BYTES;
    } while (at < this.size);
    if (at > this.size) throw this.damaged("it is cut short");
  }

  /** The next stage, whose state `read` then gives. */
  nextStage(): Stage | undefined {
    const next = this.unread.shift();
    if (!next) return undefined;
    const { stage, start } = next;
    this.reading = { stage, at: start, end: start + stage.bytes, hash: createHash("sha256") };
    return stage;
  }

  /** The stage that `nextStage` would give. */
  get upcoming(): Stage | undefined {
    return this.unread[0]?.stage;
  }

  /** The next `length` bytes of the state, and the stage if they are its last. Those are given only if all were sound. */
  async read(length: number): Promise<[bytes: Uint8Array, ended?: Stage]> {
    const reading = this.reading as NonNullable<typeof this.reading>;
    const { stage, at, end, hash } = reading;
    const bytes = await this.bytesAt(at, length);
    hash.update(bytes);
    reading.at += length;
    if (reading.at < end) return [bytes];
    if (!hash.digest().equals(await this.bytesAt(end, DIGEST_BYTES))) throw this.damaged("its checksum does not match");
    if (stage.walks === stage.total) this.stagesEnd = end + DIGEST_BYTES;
    return [bytes, stage];
  }

  /** Replaces the file with one that holds the complete stages, then `stage`. Until then the old file stays whole. */
  async save(run: Run, stage: Stage, state: AsyncIterable<Uint8Array>): Promise<void> {
    const { path, stagesStart, stagesEnd } = this;
    const [head, label] = [Buffer.concat([Buffer.from(FIRST_LINE), record(run)]), record(stage)];
    async function* content(): AsyncGenerator<Uint8Array> {
      yield head;
      if (stagesEnd > stagesStart) yield* createReadStream(path, { start: stagesStart, end: stagesEnd - 1 });
      yield label;
      const hash = createHash("sha256");
      for await (const piece of state) {
        hash.update(piece);
        yield piece;
      }
      yield hash.digest();
    }
    await writeAtomically(path, content(), { durable: true });
    const added = stage.walks === stage.total ? label.length + stage.bytes + DIGEST_BYTES : 0;
    [this.stagesStart, this.stagesEnd] = [head.length, head.length + stagesEnd - stagesStart + added];
  }

  damaged(cause: string): NodevecError {
    return new NodevecError(`The checkpoint ${this.path} is damaged: ${cause}. ${startAgain()}`);
  }

  private checkVersion(start: string): void {
    if (start.startsWith(FIRST_LINE)) return;
    const version = start.startsWith(SIGNATURE) && /^(\d+)\n/.exec(start.slice(SIGNATURE.length))?.[1];
    throw new NodevecError(
      version
        ? `The checkpoint ${this.path} has version ${version}, and this nodevec reads ${VERSION}. ${startAgain()}`
        : `${this.path} exists and is not a nodevec checkpoint. Give ${named("checkpoint")} another path.`,
    );
  }

  private async bytesAt(at: number, length: number): Promise<Buffer> {
    if (at + length > this.size) throw this.damaged("it is cut short");
    const file = await open(this.path);
    const bytes = Buffer.alloc(length);
    await file.read(bytes, 0, length, at).finally(() => file.close());
    return bytes;
  }

  private async recordAt<Value>(at: number): Promise<[value: Value, end: number]> {
    const length = (await this.bytesAt(at, 4)).readUInt32LE();
    if (length > 1e6) throw this.damaged("a record has an impossible length");
    const json = await this.bytesAt(at + 4, length);
    const digest = await this.bytesAt(at + 4 + length, DIGEST_BYTES);
    if (!sha256(json).equals(digest)) throw this.damaged("its checksum does not match");
    return [JSON.parse(json.toString()), at + 4 + length + DIGEST_BYTES];
  }
}
