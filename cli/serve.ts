import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";

import send from "send";
import { failWith, print, Status } from "./output.ts";
import { site } from "./site.ts";

export async function serve({ port }: { port: number }): Promise<void> {
  if (!existsSync(join(site, "index.html"))) return refuse("The site is not built. Run `npm run build` first.");
  const server = createServer((request, response) =>
    send(request, (request.url ?? "/").replace(/[?#].*/, ""), { root: site, extensions: ["html"] }).pipe(response),
  ).listen(port, "127.0.0.1");
  try {
    await once(server, "listening");
  } catch (error) {
    return refuse(
      `Cannot listen on port ${port} (${(error as NodeJS.ErrnoException).code}). Choose another with --port.`,
    );
  }
  await print([`Pagewalk is at http://127.0.0.1:${(server.address() as AddressInfo).port}/`], process.stderr);
}

function refuse(message: string): Promise<void> {
  failWith(Status.badInput);
  return print([message], process.stderr);
}
