import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";

/** Starts the Chromium that $CHROMIUM names, or the one on the PATH. */
export function launchChromium(...flags: string[]): Promise<Browser> {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const onPath = (process.env.PATH ?? "").split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!executablePath) throw new Error("Chromium is not on the PATH. Install it, or set CHROMIUM.");
  return chromium.launch({ executablePath, args: ["--disable-quic", "--enable-unsafe-swiftshader", ...flags] });
}

export interface Visit {
  page: Page;
  /** Errors and dialogs. */
  faults: string[];
  requests: string[];
}

export async function visit(browser: Browser, url: string, options: BrowserContextOptions = {}): Promise<Visit> {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
  const [faults, requests]: string[][] = [[], []];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("dialog", (dialog) => faults.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on("request", (request) => requests.push(request.url()));
  // tsx names functions through a helper of its own, which the functions that we send to the page still call.
  await page.addInitScript("globalThis.__name = (value) => value");
  await page.goto(url, { timeout: 120_000 });
  return { page, faults, requests };
}

/** Waits until what was asked for has been drawn. */
export async function drawn(page: Page): Promise<void> {
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  await page.waitForFunction(() => !document.querySelector("canvas")?.style.transform);
}

/** The file that clicking the button `name` downloads. */
export async function downloaded(page: Page, name: string): Promise<Buffer> {
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name }).click()]);
  return readFileSync(await download.path());
}

/** Runs one check, and says how it went. A failure makes the script fail once it has run to its end. */
export async function check(name: string, body: () => Promise<void>): Promise<void> {
  try {
    await body();
    console.log(`ok   ${name}`);
  } catch (error) {
    console.log(`FAIL ${name}\n${(error as Error).stack}`);
    process.exitCode = 1;
  }
}
