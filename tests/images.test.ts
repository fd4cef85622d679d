// Memory images: our own tiny kernel's, and where they are at hand, those of Linux and xv6.
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, describe, expect, test } from "vitest";
import { DiskFile } from "../cli/disk-file.ts";
import { attach } from "../lib/engine/attachments.ts";
import { runScenario } from "../lib/engine/runs.ts";
import { Session } from "../lib/engine/session.ts";
import { convert } from "../lib/scenario/import/convert.ts";
import { ImageImporter, shareable } from "../lib/scenario/import/images/importer.ts";
import { jsonOf, textOf } from "./support/files.ts";

const folder = mkdtempSync(join(tmpdir(), "pagewalk-"));
afterAll(() => rmSync(folder, { recursive: true }));

const tiny = readFileSync("tests/vectors/tiny-kernel/memory.elf");
const registers = textOf("tests/vectors/tiny-kernel/info-registers.txt");
/** Where the kernel starts, with a jump over its multiboot header. */
const headerBytes = tiny.indexOf("02b0ad1b", "hex") - 4;

function fileOf(bytes, size = bytes.length) {
  const path = join(mkdtempSync(join(folder, "image-")), "image");
  writeFileSync(path, bytes);
  truncateSync(path, size);
  return Object.assign(new DiskFile(path, size, "image"), { path });
}

async function imported(file, corrections) {
  const { text, ...findings } = await convert("image", file, corrections);
  return { ...findings, scenario: JSON.parse(text) };
}

const run = (file, scenario, options) =>
  runScenario(JSON.stringify(scenario), { accesses: true, find: () => file, ...options });
const refusal = (task) =>
  task.then(
    () => "accepted",
    ({ diagnostic }) => `${diagnostic.message} ${diagnostic.hint}`,
  );
const edited = (change) => {
  const copy = Buffer.from(tiny);
  change(copy);
  return copy;
};
const stored = [{ op: "read", address: "0x402010" }];

test("an ELF image needs only its name, and a host can be laid under it", async () => {
  const results = await run(fileOf(tiny), {
    schemes: ["native", "nested", "shadow", "agile", "tpt"],
    memory: { file: "image" },
    program: stored,
  });
  const [native, ...hosted] = results.map(({ accesses }) => accesses[0]);
  expect(native).toEqual({ address: "0x402010", physical: "0x103010", value: "0x2a" });
  expect(new Set(hosted.map(({ physical, value }) => `${physical} ${value}`))).toEqual(
    new Set([`${hosted[0].physical} 0x2a`]),
  );
  expect(results[1].counters.references).toBe(24);
});

test("map lists the leaves that QEMU does, through the recursive slot too", async () => {
  const [{ mappings }] = await run(fileOf(tiny), { memory: { file: "image" } }, { mappings: true });
  const starts = mappings.flatMap(({ start, size, pageSize }) =>
    Array.from({ length: size / pageSize }, (_, page) => BigInt(start) + BigInt(page * pageSize)),
  );
  expect(starts).toEqual(
    textOf("tests/vectors/tiny-kernel/info-tlb.txt")
      .match(/^\w+/gm)
      .map((digits) => BigInt(`0x${digits}`)),
  );
});

test("another process's root is found, and wins over the file's", async () => {
  const file = fileOf(tiny);
  const { roots } = await imported(file, { allRoots: true });
  expect(roots.map(({ label }) => label)).toEqual(["0x109000: running", "0x110000: 5 user pages"]);
  const [{ accesses }] = await run(file, {
    ...(await imported(file, { root: roots[1].value })).scenario,
    program: stored,
  });
  expect(accesses).toMatchObject([{ physical: "0x106010", value: "0x0" }]);
});

test("raw memory takes a base, and registers or a format", async () => {
  const raw = fileOf(tiny.subarray(headerBytes, headerBytes + 0x20000));
  for (const corrections of [{ registers }, { format: "x86-64" }]) {
    const { scenario } = await imported(raw, { as: "image", start: "0x100000", ...corrections });
    expect((await run(raw, { ...scenario, program: stored }))[0].accesses[0].value).toBe("0x2a");
  }
  expect(await refusal(imported(raw))).toMatch(/does not say what its architecture is/);
  expect(await refusal(imported(raw, { registers }))).toMatch(/0x109000, which the image lacks.*base address/);
});

test("flips and writes lie over the image, which stays as it is", async () => {
  const file = fileOf(tiny);
  const program = [
    { op: "write", address: "0x402010", value: 1 },
    { op: "poke", address: "0x403000", present: false },
    ...stored,
    { op: "read", address: "0x403000" },
  ];
  for (const { accesses } of await run(file, { schemes: ["native", "nested"], memory: { file: "image" }, program }))
    expect(accesses.slice(1)).toMatchObject([{ value: "0x1" }, { fault: "page-fault" }]);
  expect(readFileSync(file.path).equals(tiny)).toBe(true);
});

test("a sparse image of 16 GiB is opened by reading under a MiB of it", async () => {
  // The second segment's sizes in the file and in memory.
  const file = fileOf(
    edited((bytes) =>
      [32, 40].map((field) => bytes.writeBigUInt64LE(2n ** 34n, Number(bytes.readBigUInt64LE(32)) + 56 + field)),
    ),
    headerBytes + 2 ** 34,
  );
  let bytes = 0;
  const readInto = file.readInto.bind(file);
  file.readInto = (offset, buffer) => {
    bytes += buffer.length;
    readInto(offset, buffer);
  };
  const { scenario, found } = await imported(file);
  const results = await run(file, { ...scenario, program: stored });
  expect([found, ...results.map(({ accesses }) => accesses[0].value)]).toEqual([
    "16 GiB of x86-64",
    ...Array(5).fill("0x2a"),
  ]);
  expect(bytes).toBeLessThan(2 ** 20);
});

test("what is shared needs no file, and ends as the image does", async () => {
  const file = fileOf(tiny);
  const { scenario } = await imported(file);
  scenario.program.push({ op: "poke", address: "0x401000", level: 2, writable: false });
  const { text, attachments } = await shareable(
    { name: "image", text: JSON.stringify(scenario), attachments: attach([file]) },
    new ImageImporter(),
  );
  const ends = (results) => results.map(({ accesses, counters }) => [accesses, counters.references, counters.vmExits]);
  expect(ends(await run(undefined, JSON.parse(text)))).toEqual(ends(await run(file, scenario)));
  expect([attachments.files.size, text.length < 4000]).toEqual([0, true]);
});

test("an image that shrinks while it is open is an error, and not zeros", async () => {
  const [file, session] = [fileOf(tiny), new Session()];
  const program = [
    { op: "repeat", times: 600, program: stored },
    { op: "read", address: "0x7fffffffeff8" },
  ];
  await session.open({ text: JSON.stringify({ memory: { file: "image" }, program }), attachments: attach([file]) });
  truncateSync(file.path, 100);
  expect((await session.seek({ action: 600, event: 0 })).diagnostic.message).toMatch(/can no longer be read/);
});

test.each([
  [tiny.subarray(0, 70_000), /cut short: it has 70000 bytes.*Copy it again/],
  [tiny.subarray(0, 20), /cut short/],
  [edited((bytes) => bytes.writeUInt16LE(2, 16)), /a program or a kernel/],
  // The first note becomes a process's auxiliary vector.
  [edited((bytes) => bytes.writeUInt32LE(6, bytes.indexOf("CORE") - 4)), /core dump of one process.*dump-guest-memory/],
  [edited((bytes) => bytes.writeUInt16LE(21, 18)), /another architecture/],
  [Buffer.from("KDUMP   \x06\0\0\0"), /compressed kdump.*none of -z/],
  [Buffer.from("makedumpfile\0\0\0\0"), /compressed kdump/],
  [gzipSync(tiny), /compressed with gzip.*Unpack/],
  [Buffer.from("\xfd7zXZ\0", "latin1"), /compressed with xz/],
])("another kind of file is named, with how to make the right one (%#)", async (bytes, cause) => {
  expect(await refusal(imported(fileOf(bytes)))).toMatch(cause);
});

const dumps = "../shared/vectors/dumps";

describe.skipIf(!existsSync(dumps))("images of Linux and xv6", () => {
  test.each(["linux-x86-64", "linux-la57", "linux-aarch64", "linux-kvm", "xv6-riscv"])(
    "%s answers every probe",
    async (name) => {
      const path = join(folder, name);
      execFileSync("sh", ["-c", 'xz -dc "$0" > "$1"', `${dumps}/${name}.elf.xz`, path]);
      const [file, { probes, leaves }] = [new DiskFile(path, statSync(path).size), jsonOf(`${dumps}/${name}.json`)];
      const program = probes.map(({ what, address, physical, value }) => ({
        op: "read",
        address,
        mode: what === "kernel" || name === "linux-kvm" ? "supervisor" : "user",
        expect: physical ? { physical, value } : { fault: true },
      }));
      for (const corrections of [{}, { registers: textOf(`${dumps}/${name}.registers.txt`) }]) {
        const [{ mismatches, mappings }] = await run(
          file,
          { ...(await imported(file, corrections)).scenario, program },
          { first: true, mappings: Boolean(leaves) },
        );
        expect(mismatches).toEqual([]);
        const pages = (some) => some.reduce((sum, { size, pageSize }) => sum + size / pageSize, 0);
        if (leaves)
          expect({ all: pages(mappings), huge: pages(mappings.filter(({ pageSize }) => pageSize > 4096)) }).toEqual(
            leaves,
          );
      }
      rmSync(path);
    },
  );
});
