import { gunzipSync, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { wholeText } from "../lib/engine/file-text.ts";
import { follow } from "../web/state/following.ts";
import { refusal } from "./support/traces.ts";

const trace = (lines) =>
  Array.from({ length: lines }, (_, line) => ` L ${((line * 2654435761) % 2 ** 24).toString(16)},8\n`).join("");
const [first, second] = [gzipSync(trace(20)), gzipSync(trace(9))];
const both = Buffer.concat([first, second]);
const unpacked = (bytes) => wholeText(new Blob([bytes])).catch(({ diagnostic }) => diagnostic.message);
const damaged = /^The gzip data is cut or damaged/;

test("every cut is refused, but the one between members", async () => {
  for (let length = 2; length < both.length; length++)
    expect(await unpacked(both.subarray(0, length)), `${length}`).toMatch(
      length === first.length ? trace(20) : damaged,
    );
});

test("every flipped bit is refused, unless zlib too finds the text unchanged", async () => {
  for (let bit = 16; bit < 8 * both.length; bit++) {
    const flipped = both.map((byte, at) => (at === bit >> 3 ? byte ^ (1 << (bit & 7)) : byte));
    const text = await unpacked(flipped);
    if (!damaged.test(text)) expect([text, gunzipSync(flipped).toString()]).toEqual([trace(20) + trace(9), text]);
  }
});

test("a member may end anywhere in a piece, and zeros may follow, but nothing else", async () => {
  for (let length = 2 ** 14 - 26; length < 2 ** 14 - 20; length++) {
    const stored = gzipSync("a".repeat(length), { level: 0 });
    expect(await unpacked(Buffer.concat([stored, gzipSync("b"), Buffer.alloc(9)]))).toBe(`${"a".repeat(length)}b`);
  }
  for (const length of [2 ** 18 - 1, 2 ** 18, 2 ** 19])
    expect(await unpacked(gzipSync("a".repeat(length)))).toHaveLength(length);
  expect(await unpacked(Buffer.concat([first, Buffer.from(" L 10,4\n")]))).toMatch(damaged);
});

test("damage is named as the cause, not the line that it spoiled", async () => {
  const stored = gzipSync(trace(40_000), { level: 0 });
  stored[stored.indexOf(",8", 100) + 1] = 120;
  expect(await refusal(stored)).toMatch(/cut or damaged/);
});

test("a link that was changed does not open", async () => {
  const packed = gzipSync('{ "seed": 1 }', { level: 0 });
  packed[packed.indexOf("1 }")] ^= 2;
  await expect(follow(`#scenario=${packed.toString("base64url")}`, "file:///index.html")).rejects.toThrow(damaged);
});
