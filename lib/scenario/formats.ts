// Giving a scenario's machine another architecture.
import type { JsonValue, Overview } from "../engine/generated.ts";
import type { JsonObject } from "../engine/json.ts";
import { objectIn } from "../engine/json.ts";
import type { withMachineKey } from "./documents.ts";

/** Each with the bits of a user's addresses, and the host format of the same architecture. */
export const guestFormats: Record<string, [userBits: number, host: string]> = {
  "x86-64": [47, "ept"],
  "x86-64-la57": [56, "ept-5"],
  "x86-32": [32, "ept"],
  "x86-pae": [32, "ept"],
  aarch64: [48, "aarch64-s2"],
  armv7: [32, "aarch64-s2"],
  sv32: [32, "sv39x4"],
  sv39: [38, "sv39x4"],
  sv48: [47, "sv48x4"],
  sv57: [56, "sv57x4"],
};

export const hostFormats = ["ept", "ept-5", "npt", "aarch64-s2", "sv39x4", "sv48x4", "sv57x4", "flat"];

/** The guest starts with small pages again. Addresses that the new format cannot hold lose their upper bits. */
export function withFormat(overview: Overview, format: string, withKey: typeof withMachineKey): JsonObject {
  const [[bits, host] = [64, ""], { lane }] = [guestFormats[format], overview];
  const own = objectIn(overview.document);
  let document = own.processes ? objectIn(narrowed(own, bits)) : own;
  document = withKey({ ...overview, document }, ["guest"], { format });
  const keepsHost = lane.emulated || (lane.host ? lane.host.name === "flat" : overview.lanes.length === 1);
  return keepsHost ? document : withKey({ ...overview, document }, ["host", "format"], host);
}

function narrowed(value: JsonValue, bits: number, key = ""): JsonValue {
  if (Array.isArray(value)) return value.map((item) => narrowed(item, bits));
  if (objectIn(value) === value)
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, narrowed(inner ?? null, bits, key)]));
  const digits = String(value).replaceAll("_", "");
  const address = /^(start|address)$/.test(key) && /^(0x[\da-f]+|\d+)$/i.test(digits) ? BigInt(digits) : 0n;
  return address >> BigInt(bits) ? `0x${BigInt.asUintN(bits, address).toString(16)}` : value;
}
