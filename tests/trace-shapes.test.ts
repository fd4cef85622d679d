import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { describeTrace, needsTelling } from "../lib/scenario/import/kinds.ts";
import { jsonOf } from "./support/files.ts";
import { refusal, replay } from "./support/traces.ts";

const addressesIn = async (...args) => (await replay(...args)).accesses.map((access) => access.split(" ")[1]);

test.each(Object.entries(jsonOf("tests/vectors/traces/answers.json")))(
  "%s gives its addresses",
  async (name, right) => {
    expect(await addressesIn(readFileSync(`tests/vectors/traces/${name}`))).toEqual(right);
  },
);

const records = [
  { pc: 0x400810, kind: "R", address: 0x60204c, size: 4, time: 1000, core: 0 },
  { pc: 0x400814, kind: "W", address: 0x7ffd1008, size: 8, time: 1250, core: 3 },
  { pc: 0x40081b, kind: "R", address: 0x1a05000, size: 8, time: 1700, core: 1 },
  { pc: 0x40081e, kind: "W", address: 0x602040, size: 2, time: 2100, core: 0 },
];
const orders = (names) =>
  names.length === 0
    ? [[]]
    : names.flatMap((name, at) => orders(names.toSpliced(at, 1)).map((rest) => [name, ...rest]));
const cell = (record, name, prefix) =>
  name === "pc" || name === "address" ? prefix + record[name].toString(16) : record[name];
const table = (names, gap, prefix) =>
  records.map((record) => names.map((name) => cell(record, name, prefix)).join(gap)).join("\n");
const right = records.map(({ kind, address }) => `${kind === "R" ? "read" : "write"} 0x${address.toString(16)}`);
const withoutSizes = ({ accesses }) => accesses.map((access) => access.replace(/ \d+$/, ""));

describe.each(
  [["size"], ["time"], ["core"], ["pc"], ["time", "core"], ["size", "time"], ["pc", "size"]].map((more) => [more]),
)("with %j in any order", (more) => {
  const tables = orders(["kind", "address", ...more]).flatMap((names) =>
    [
      [" ", "0x"],
      [",", "0x"],
      ["\t", ""],
    ].map(([gap, prefix]) => ({ names, heading: names.join(gap), text: table(names, gap, prefix) })),
  );

  test("the address is found, unless an instruction pointer stands where it could be one", async () => {
    for (const { names, text } of tables) {
      const [pc, kind, address] = ["pc", "kind", "address"].map((name) => names.indexOf(name));
      if (pc < 0 || (pc < kind && kind < address)) expect(withoutSizes(await replay(text)), text).toEqual(right);
      else expect(await refusal(text), text).toMatch(/^1: .* more than one of its columns could be the address/);
    }
  });

  test("a heading or the scenario's columns settle it", async () => {
    const sized = right.map((access, index) => `${access} ${more.includes("size") ? records[index].size : 1}`);
    for (const { names, heading, text } of tables) {
      expect(await replay(`${heading}\n${text}`), heading).toMatchObject({ accesses: sized, skippedLines: 0 });
      expect((await replay(text, { columns: names })).accesses, heading).toEqual(sized);
    }
  });
});

test.each([
  [
    "memtrace_simple",
    "Format: <data address>: <data size>, <(r)ead/(w)rite/opcode>\n0x00400810:  3, add\n0x00602040:  8, w\n",
    ["execute 0x400810 3", "write 0x602040 8"],
  ],
  [
    "gem5 with ids, flags and pc",
    "7,r,4100,4,256,1000,4196368\n8,w,8200,8,0,1500,4196372\n",
    ["read 0x1004 4", "write 0x2008 8"],
  ],
  ["DRAMSim", "0x2000D5C0 P_MEM_RD 5000\n0x1FF96FC0 WRITE 5160\n", ["read 0x2000d5c0 1", "write 0x1ff96fc0 1"]],
  [
    "a size after Pin's colon",
    "0x400810: R 8 0x602040\n0x400814: W 4 0x7ffd1000\n",
    ["read 0x602040 8", "write 0x7ffd1000 4"],
  ],
  ["lackey's records after a time", "100 L 7ff000398,8\n250 S 60a0,4\n", ["read 0x7ff000398 8", "write 0x60a0 4"]],
  ["colons", "R:4:58a0\nW:8:7b08\n", ["read 0x58a0 4", "write 0x7b08 8"]],
  [
    "labels",
    "addr=0x602040 op=R pc=0x400810\naddr=0x602048 op=W pc=0x400814\n",
    ["read 0x602040 1", "write 0x602048 1"],
  ],
  ["a value for each write", "W 0x1000 42\nR 0x2000\n", ["write 0x1000 1", "read 0x2000 1"]],
  ["a time in seconds and a thread", "0.25 T1 load 0x10\n0.75 T2 store 0x20\n", ["read 0x10 1", "write 0x20 1"]],
  ["no kind", "100 0x602040\n250 0x601000\n", ["read 0x602040 1", "read 0x601000 1"]],
  [
    "a spreadsheet",
    ',When,Virtual Address,Is Write,Note\n0,1 May 10:00,0x10,TRUE,"a, b"\n1,,0x20,FALSE,\n',
    ["write 0x10 1", "read 0x20 1"],
  ],
  ["a heading in a comment", "# TID, IP, ADDR, WEIGHT\n77 0x400810 0x602040 31\n", ["read 0x602040 1"]],
  ["a flag for reads", "address,is_read\n0x10,1\n0x20,0\n", ["read 0x10 1", "write 0x20 1"]],
  ["a time where lackey has a size", "L 0x10,100\nS 0x20,200\n", ["read 0x10 1", "write 0x20 1"]],
  ["one instruction in a loop", "0x400810 W 0x1000\n0x400810 W 0x2000\n", ["write 0x1000 1", "write 0x2000 1"]],
  ["Markdown", "| op | address |\n|---|---|\n| W | 0x10 |\n", ["write 0x10 1"]],
  ["joined files", "op,addr\nR,0x10\nop,addr\nW,0x20\n", ["read 0x10 1", "write 0x20 1"]],
  ["pages of one process", "pid page\n7 21\n7 3\n", ["read 0x15000 1", "read 0x3000 1"]],
  [
    "no-break spaces",
    "\u00a0L\u00a07ff000398,8\n\u202fS 10,4\u00a0\n\u200b L 20,1\n",
    ["read 0x7ff000398 8", "write 0x10 4", "read 0x20 1"],
  ],
  ["quoted mail", ">  L 10,4\n> >  S 20,8\n", ["read 0x10 4", "write 0x20 8"]],
  ["inline code", "`R 0x10`\n`W 0x20`\n", ["read 0x10 1", "write 0x20 1"]],
  ["output that looks like Valgrind's", " L 10,4\n** done ** S 04222cac,8\n", ["read 0x10 4", "write 0x4222cac 8"]],
  [
    "a titled reference string",
    "Reference string: 1, 7, 0,\n12, 0.\n",
    [1, 7, 0, 12, 0].map((page) => `read 0x${(page * 4096).toString(16)} 1`),
  ],
  ["a short reference string", "[1, 0, 2]", ["read 0x1000 1", "read 0x0 1", "read 0x2000 1"]],
  ["addresses in a row", "0x10 0x2000 0x30 0x40", ["read 0x10 1", "read 0x2000 1", "read 0x30 1", "read 0x40 1"]],
])("%s", async (_, text, accesses) => {
  expect(await replay(text)).toMatchObject({ accesses, skippedLines: 0 });
});

test.each([
  ["R 400000\nW 401000\nR 402000\n", "0x400000", "hex"],
  ["400000\n401000\n402000\n".repeat(2000), "0x400000", "hex"],
  ["R 1008\nR 1010\nR 1014\nR 1018\n", "0x1008", "hex"],
  ["4096 R\n8192 W\n12288 R\n", "0x1000", "decimal"],
  ["r 4096 8\nw 8192 8\nr 12288 4\n", "0x1000", "decimal"],
  ["400810 R 602040\n400814 W 602048\n400818 R 602050\n", "0x602040", "hex"],
  ["0 1000\n1 2000\n", "0x1000", "hex"],
  ["100\n200\n300\n", "0x64", "decimal"],
  ["00010011\n00101100\n", "0x13", "binary"],
  ["00010000 R\n00011000 W\n", "0x10000", "hex"],
])("a base that is not proved is told as a guess (%#)", async (text, first, base) => {
  const trace = await replay(text);
  expect([trace.accesses[0].split(" ")[1], trace.base, needsTelling(trace)]).toEqual([first, base, true]);
});

test.each([
  ["0 21\n1 22\n2 57\n0 3\n", /^1: .* could be a process/],
  ["1 0x1a\n2 0x3f\n1 0x1a\n3 0x8\n", /^1: .* could be a process/],
  ["1 0x1000\n2 0x2000\n1 0x3000\n", /^1: .* could be a process/],
  ["0 10\n1 20\n2 30\n", /^1: .* could be a process/],
  ["1 R 21\n2 W 22\n1 R 3\n", /^1: .* is ambiguous/],
  ["(1, 21), (2, 22), (1, 3)\n", /^1: .* is ambiguous/],
  ["address,type\n0x10,data\n", /^2: .* not a record/],
  ["1 21\n12 7\n", /^2: .* could be a process/],
  ["0 4096\n1 8192\n", /^1: .* could be a process, a time or a kind/],
  ["pid,page\n1,21\n1,22\n2,21\n", /^4: .* second process/],
  ["0x400810 0x602040\n0x400814 0x602048\n", /^1: .* more than one of its columns/],
  ["0x602040 W 0xdeadbeef\n0x602048 W 0xcafef00d\n", /^1: .* more than one of its columns/],
  ["R 16,916\nW 62,493\n", /^1: .* commas between its thousands/],
  ["R 1, W 2, R 3\n", /^1: .* more than one kind/],
  ["0x400810 R 0x602040\n0x400814 W 0x7ffd1000\n0x400818 R\n", /^3: .* columns here are: other, kind, address/],
  ["R,8,0x1000,100\nW,4,0x2000,200\nR,8,,300\n", /^3: .* not a record/],
  ["T7 read 8 byte(s) @ 0x40\nT7 write 8 by", /^2: .* not a record/],
  [Array.from({ length: 60 }, (_, page) => `${(page + 400) * 1000} R\n`).join(""), /base is ambiguous/],
  ["# 0 7fffed80 1\n", /only blank lines, comments/],
  ["R,NaN,64\nR,0x10,64\n", /^1: .* not a record/],
  ["Q 10\n", /no format that Pagewalk knows/],
])("a file that cannot be told is refused with its cause (%#)", async (text, cause) => {
  expect(await refusal(text)).toMatch(cause);
});

test.each([
  "0 10a0\n4 0\n1 20b0\n",
  "r,4096,64,100\nu,8192,64,200\nw,64,64,300\n",
  "T7 read 8 byte(s) @ 0x40\nT7 prefetch-r-L1 1 byte(s) @ 0x0\nT7 write 8 byte(s) @ 0x80\n",
])("a record that is not replayed is counted (%#)", async (text) => {
  const trace = await replay(text);
  expect([needsTelling(trace), describeTrace({ ...trace, accesses: trace.accesses.length })]).toEqual([
    true,
    expect.stringContaining("2 accesses; 1 record of other kinds passed over"),
  ]);
});
