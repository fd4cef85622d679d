import { existsSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { attach } from "../lib/engine/attachments.ts";
import { runScenario } from "../lib/engine/runs.ts";
import { TraceStore } from "../lib/engine/trace-store.ts";
import { jsonFilesIn, jsonOf } from "./support/files.ts";
import { refusal, replay } from "./support/traces.ts";

describe.each(jsonFilesIn("tests/vectors/cachegrind"))("%s", (path) => {
  const { trace, records } = jsonOf(path);
  // A cache is a TLB if its lines are pages. The other geometries have lines of 64 bytes.
  const geometries = jsonOf(path).geometries.filter(({ D1 }) => D1.line === 4096);
  const file = new Blob([readFileSync(`tests/vectors/cachegrind/${trace}`)]);
  const counters = (schemes, keys) =>
    runScenario(JSON.stringify({ schemes, program: [{ op: "trace", file: trace, ...keys }] }), {
      find: () => file,
    }).then((results) => results.map((result) => result.counters));
  const tlb = ({ entries, ways }, serves) => ({ entries, ways, serves });

  test.each([
    ["native", true],
    ["native", false],
    ["nested", true],
    ["shadow", false],
  ])("TLB misses equal cachegrind's under %s, populate %s", async (scheme, populate) => {
    const lanes = geometries.map(({ name, D1 }) => ({ scheme, label: name, machine: { tlb: [tlb(D1)] } }));
    expect(await counters(lanes, { populate })).toMatchObject(
      geometries.map(({ d1_misses }) => ({ tlbMisses: d1_misses, accesses: records.L + records.S + records.M })),
    );
  });

  test("with fetches, a split first level misses as its two caches do", async () => {
    const lanes = geometries.map(({ name, D1, I1 }) => ({
      scheme: "native",
      label: name,
      machine: { tlb: [tlb(D1, "data"), tlb(I1, "fetch")] },
    }));
    expect(await counters(lanes, { fetches: true })).toMatchObject(
      geometries.map(({ d1_misses, cachegrind }) => ({ tlbMisses: d1_misses + cachegrind.I1mr })),
    );
  });
});

// These are other people's files, so they are read from beside the project where they are present.
const samples = "../shared/vectors/formats";

test.skipIf(!existsSync(samples))("each real sample gives its known records", async () => {
  const kinds = {
    S: "write",
    M: "write",
    W: "write",
    1: "write",
    write: "write",
    I: "execute",
    2: "execute",
    ifetch: "execute",
  };
  for (const [name, { parsed }] of Object.entries(jsonOf(`${samples}/parsed.json`))) {
    const { accesses, skippedLines } = await replay(readFileSync(`${samples}/${name}`));
    expect([accesses.map((access) => access.replace(/ \d+$/, "")), skippedLines], name).toEqual([
      parsed.map(([kind, address]) => `${kinds[kind] ?? "read"} ${address}`),
      0,
    ]);
  }
});

test.each([
  [
    "lackey",
    "==7== Lackey\nI  00400a10,3\nI am the program\nsum: 12 M 7ff00b20,16\n--7-- note\n",
    ["execute 0x400a10 3", "write 0x7ff00b20 16"],
  ],
  ["dinero", "2 0x408ed4\n4 0\n1 1000 a remark", ["execute 0x408ed4 1", "write 0x1000 1"]],
  ["dinero", "r 1000 10\ni 2000 4\n", ["read 0x1000 16", "execute 0x2000 4"]],
  ["pin", "# Pin\n0x4008: W 0x6020  8 0x2a\n0x400c: R 0x6028; TID: 7\n#eof\n", ["write 0x6020 8", "read 0x6028 1"]],
  ["address-kind", "00410000 R\n12345678 w\n", ["read 0x410000 1", "write 0x12345678 1"]],
  ["address-kind", 'address;kind\n0x10;"W"\n;\n', ["write 0x10 1"]],
  ["kind-address", "W 4096\nR 16", ["write 0x1000 1", "read 0x10 1"]],
  ["kind-address", "W 4096\nR 1a", ["write 0x4096 1", "read 0x1a 1"]],
  ["list", "4096\n\n0x20\n", ["read 0x1000 1", "read 0x20 1"]],
  [
    "dynamorio",
    "  9 2: T7 <marker: x>\nT7 ifetch 5 byte(s) @ 0x40 e8\n 10 2: 7 prefetch-r-L1 1 byte(s) @ 0x0\n 11 2: 7 write  8 byte(s) @ 0x7f00 by PC 0x40\n",
    ["execute 0x40 5", "write 0x7f00 8"],
  ],
])("a file of the %s dialect is recognized however it is saved (%#)", async (dialect, text, accesses) => {
  const saved = [
    text,
    text.replaceAll("\n", "\r\n"),
    text.replaceAll("\n", "\r"),
    `\ufeff${text}`,
    Buffer.from(`\ufeff${text}`, "utf16le"),
    gzipSync(text),
  ];
  for (const contents of [...saved, Buffer.concat([gzipSync(text.slice(0, 5)), gzipSync(text.slice(5))])])
    expect(await replay(contents)).toMatchObject({ dialect, accesses });
});

test("the base is decided by the whole file, and can be overruled", async () => {
  const digits = "12345678 R\n".repeat(25_000);
  const first = async (...args) => (await replay(...args)).accesses[0];
  expect(await first(digits, {})).toBe("read 0xbc614e 1");
  expect(await first(`${digits}a0 R\n`, {})).toBe("read 0x12345678 1");
  expect(await first("16\n", { base: "hex", unit: "4KiB" })).toBe("read 0x16000 1");
});

test("a wrong line, an ambiguous file and a file that is no trace each name their cause", async () => {
  expect(await refusal(" L 10,4\n S 7ff0")).toMatch(/^2: "S 7ff0" is not a record of the lackey/);
  expect(await refusal("0 10\n0 1g\n0 30\n")).toMatch(/^2: "0 1g" is not a record of the dinero/);
  expect(await refusal(`${"1000\n".repeat(200)}10a0\n`)).toMatch(/^201: This address has hexadecimal letters/);
  expect(await refusal("0x11112222333344445 R")).toMatch(/^1: .* more than 64 bits/);
  expect(await refusal("Dear reader,\nhello.\n")).toMatch(/no access in it/);
  expect(await refusal(Buffer.from([1, 0, 2]))).toMatch(/binary data/);
  expect(await refusal(gzipSync("16\n".repeat(1000)).subarray(0, 20))).toMatch(/cut or damaged/);
  expect(await refusal(" L 7ff000398,8\n", {}, { machine: { guest: { format: "x86-32" } } })).toMatch(
    /0x7ff00039f, which is beyond the x86-32/,
  );
});

test("gzip bombs meet a limit", async () => {
  const bomb = (text, members) => Buffer.concat(Array(members).fill(gzipSync(text.repeat(2 ** 24 / text.length))));
  expect(await refusal(bomb(`1 #${"x".repeat(1020)}\n`, 400))).toMatch(/the file is larger than 2 GiB/);
  expect(await refusal(bomb("1\n", 20))).toMatch(/more than 50 million accesses/);
  expect(await refusal(bomb("\n", 8))).toMatch(/million lines/);
  expect(await refusal(bomb("7", 8))).toMatch(/^1: This line is longer/);
});

test("declared regions are kept to, and inferred ones hold every access", async () => {
  const trace = " L 10,4\n S 1ffffe,4\n L ffffffffff600000,8\n";
  const processes = [{ name: "a", regions: [{ name: "low", start: 0, size: 4096, populate: true }] }];
  const faults = async (...args) => (await replay(trace, ...args)).counters.guestFaults;
  expect([await faults(), await faults({ populate: false }), await faults({}, { processes })]).toEqual([0, 4, 2]);
});

test("a page, which knows no folders, refuses two traces of one name", async () => {
  const text = JSON.stringify({ program: ["a/t", "b/t"].map((file) => ({ op: "trace", file })) });
  const attachments = attach([new File(["R 0x10"], "t")]);
  await expect(new TraceStore().openInput({ text, attachments }, [], () => {})).rejects.toThrow(/have one name/);
});
