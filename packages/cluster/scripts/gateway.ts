// What stands before a secured Temporal server: it wants TLS, a client certificate and an API key.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect, createSecureServer, type ServerHttp2Stream } from "node:http2";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { run } from "../../../scripts/lib/run.ts";
import { scratch } from "./rig.ts";

const UNAUTHENTICATED = 16;

/** One self-signed certificate, for the name `localhost`, serves as the authority's, the server's and the client's. */
export async function startGateway(
  upstream: string,
  apiKey: string,
): Promise<{ address: string; cert: string; key: string }> {
  const [cert, key] = [join(scratch, "cert.pem"), join(scratch, "key.pem")];
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=localhost";
  const extensions = ["subjectAltName=DNS:localhost", "basicConstraints=CA:FALSE"].flatMap((one) => ["-addext", one]);
  run("openssl", [...request.split(" "), ...extensions, "-out", cert, "-keyout", key]);
  const pem = readFileSync(cert);
  const session = connect(`http://${upstream}`);
  const server = createSecureServer({ cert: pem, key: readFileSync(key), ca: pem, requestCert: true });
  server.on("stream", (call: ServerHttp2Stream, headers) => {
    call.on("error", () => {});
    if (headers.authorization !== `Bearer ${apiKey}`) {
      const refusal = { "grpc-status": UNAUTHENTICATED, "grpc-message": "wrong key" };
      return call.respond({ "content-type": "application/grpc", ...refusal }, { endStream: true });
    }
    const onward = session.request({ ...headers, ":scheme": "http" }).on("error", () => call.destroy());
    let trailers = {};
    call.on("close", () => onward.close()).pipe(onward);
    call.on("wantTrailers", () => call.sendTrailers(trailers));
    onward.on("trailers", (received) => {
      trailers = received;
    });
    onward.on("response", (response) => {
      if (call.destroyed) return;
      if ("grpc-status" in response) return call.respond(response, { endStream: true });
      call.respond(response, { waitForTrailers: true });
      onward.pipe(call);
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { address: `127.0.0.1:${(server.address() as AddressInfo).port}`, cert, key };
}
