// Reaching the Temporal server, with the settings that Temporal's own tools read.
import { type ClientConnectConfig, loadClientConfigProfile, toClientOptions } from "@temporalio/envconfig";
import { NodevecError } from "nodevec/shares";

/** Each option overrides its TEMPORAL_* variable, which overrides the profile in temporal.toml. */
export interface ServerOptions {
  /** host:port. Default: localhost:7233. */
  address?: string;
  namespace?: string;
  /** Turns TLS on, unless `tls` is false. */
  apiKey?: string;
  tls?: boolean;
  tlsCaPath?: string;
  tlsCertPath?: string;
  tlsKeyPath?: string;
  tlsServerName?: string;
  profile?: string;
  configFile?: string;
}

export interface Server {
  namespace: string;
  options: Pick<ClientConnectConfig["connectionOptions"], "apiKey" | "tls" | "metadata"> & { address: string };
}

const VARIABLES: Record<Exclude<keyof ServerOptions, "configFile">, string> = {
  address: "TEMPORAL_ADDRESS",
  namespace: "TEMPORAL_NAMESPACE",
  apiKey: "TEMPORAL_API_KEY",
  tls: "TEMPORAL_TLS",
  tlsCaPath: "TEMPORAL_TLS_SERVER_CA_CERT_PATH",
  tlsCertPath: "TEMPORAL_TLS_CLIENT_CERT_PATH",
  tlsKeyPath: "TEMPORAL_TLS_CLIENT_KEY_PATH",
  tlsServerName: "TEMPORAL_TLS_SERVER_NAME",
  profile: "TEMPORAL_PROFILE",
};

function load(given: ServerOptions): ClientConnectConfig {
  const overrideEnvVars = { ...process.env } as Record<string, string>;
  for (const [name, variable] of Object.entries(VARIABLES)) {
    const value = given[name as keyof ServerOptions];
    if (value !== undefined) overrideEnvVars[variable] = String(value);
  }
  const configSource = given.configFile === undefined ? undefined : { path: given.configFile };
  const profile = loadClientConfigProfile({ overrideEnvVars, configSource });
  if (!profile.tls?.clientCert !== !profile.tls?.clientKey) {
    throw new Error("a client certificate and its key go together");
  }
  return toClientOptions(profile);
}

export function serverOf(given: ServerOptions): Server {
  try {
    const { namespace = "default", connectionOptions } = load(given);
    const { address = "localhost:7233", apiKey, tls, metadata } = connectionOptions;
    return { namespace, options: { address, apiKey, tls, metadata } };
  } catch (error) {
    throw new NodevecError(`Cannot use these Temporal settings: ${(error as Error).message}.`);
  }
}

/** The message at the bottom of a chain of causes. Native code wraps it in a dump of a structure. */
export function causeOf(error: unknown): string {
  const { cause, message } = error as Error;
  return cause instanceof Error ? causeOf(cause) : (/[{,] message: "(.+?)"[, ]/.exec(message)?.[1] ?? message);
}

export function unreachable({ namespace, options }: Server, error: unknown): NodevecError {
  return new NodevecError(
    `Cannot use the namespace "${namespace}" of Temporal at ${options.address}: ${causeOf(error).replace(/\.$/, "")}. ` +
      "Check that the server runs, and the address, namespace, TLS and API-key settings.",
  );
}
