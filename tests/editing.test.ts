import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { getLanguageService, TextDocument } from "vscode-json-languageservice";
import { runScenario } from "../lib/engine/runs.ts";
import { treeOf } from "../lib/engine/syntax.ts";
import { operationOf } from "../lib/scenario/blanks.ts";
import { memoryIn } from "../lib/scenario/import/hex-dump.ts";
import { patched } from "../lib/scenario/patch.ts";
import { jsonOf, textOf } from "./support/files.ts";

const plain = (value) => JSON.parse(JSON.stringify(value));

describe("patching", () => {
  const text = `/* head */ {
  "a": [ // opens
    // above one
    1, // after one
    /* before two */ 2,
    { "x": 0x10, 'y': 1_000 } // after three, with a comma
    // last
  ],
  b: [1, 2] // after b
}`;
  const three = { x: "0x10", y: "1_000" };

  test("comments go with the items that they stand by", () => {
    expect(patched(text, { b: [0, 1, 2], a: [three, 7, 1, 2], c: { d: null } })).toBe(`/* head */ {
  "a": [ // opens
    { "x": 0x10, 'y': 1_000 }, // after three, with a comma
    7,
    // above one
    1, // after one
    /* before two */ 2
    // last
  ],
  b: [0, 1, 2], // after b
  "c": { "d": null }
}`);
  });

  test("the result always says what was wanted", () => {
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom(1, 2, null, "//", "a,b", '"}', three),
        fc.array(tie("value"), { maxLength: 4 }),
        fc.dictionary(fc.constantFrom("a", "b", "x", "y"), tie("value")),
      ),
    }));
    const gaps = fc.array(fc.constantFrom("", " ", "\n  ", " // c, ]\n", "/* , */", "/* a\n// b */"), { minLength: 1 });
    const property = fc.property(value, value, gaps, (before, after, spaces) => {
      let count = 0;
      const written = JSON.stringify({ before }).replace(/"(?:\\.|[^"\\])*"|./g, (token) =>
        /\w/.test(token) ? token : spaces[count++ % spaces.length] + token + spaces[count++ % spaces.length],
      );
      expect(plain(treeOf(patched(written, { before: after })).value)).toEqual(plain({ before: after }));
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });
});

test("nearly every operation that the form offers runs as it is offered", async () => {
  const document = jsonOf("scenarios/basics/1-cold-miss.json");
  const names = jsonOf("public/scenario.schema.json").definitions.Op.oneOf.map(({ properties }) => properties.op.const);
  const refused = [];
  for (const op of names) {
    const program = [operationOf(op, {}, document, { indexBits: [9, 9, 9, 9], offsetBits: 12 })];
    await runScenario(JSON.stringify({ ...document, schemes: ["native"], expect: {}, program })).catch(() =>
      refused.push(op),
    );
  }
  expect(refused).toEqual(["trace"]);
});

describe("hex dumps", () => {
  const bytesOf = (memory) =>
    Object.entries(memory).flatMap(([address, { bytes }]) =>
      bytes.split(" ").map((byte, offset) => [Number(address) + offset, byte]),
    );
  const wanted = [..."61 62 20 20 7c 3e 63 64 85 00".split(" ").entries()].map(([offset, byte]) => [
    0x40 + offset,
    byte,
  ]);

  test.each(
    Object.entries({
      xxd: "00000040: 6162 2020 7c3e 6364 8500                 ab  |>cd..",
      "xxd with short lines":
        "$ xxd -c2 f\r\n00000040: 6162  ab\r\n00000042: 2020    \r\n00000044: 7c3e 6364 8500  |>cd..",
      "hexdump -C": "00000040  61 62 20 20 7c 3e 63 64  85 00                    |ab  |>cd..|\n0000004a",
      gdb: "(gdb) x/5xh 0x40\n0x40 <table>:\t0x6261\t0x2020\t0x3e7c\t0x6463\n0x48 <table+8>:\t0x0085",
      qemu: "0000000000000040: 0x64633e7c20206261\n0000000000000048: 0x85 0x00",
      typed: "# a table\n\n40: 61, 62, 20, 20\n0x44: 7C3E6364 85\u00a000",
    }),
  )("%s", (_, text) => {
    expect(bytesOf(memoryIn(text))).toEqual(wanted);
  });

  test("od prints what is read back, repeated lines too", () => {
    const input = Buffer.from([...Array(64).fill(0x7f), 1, 2]);
    const memory = memoryIn(execFileSync("od", ["-Ax", "-tx1z"], { input }).toString());
    expect(
      Buffer.from(
        bytesOf(memory)
          .map(([, byte]) => byte)
          .join(""),
        "hex",
      ),
    ).toEqual(input);
  });

  test.each([
    ["0000040 6261 2020", "two ways"],
    ["40 6261 2020", "byte order"],
    ["40: 61 6", "not whole bytes"],
    ["40: 61\n0x40: 62", "repeats"],
    ["40 = 20", "no clear base"],
    ["0: 61\n*\nffffffffff: 62", "limit"],
  ])("%j is refused", (text, message) => {
    expect(() => memoryIn(text)).toThrow(message);
  });
});

test("VS Code's language service completes from the published schema", async () => {
  const service = getLanguageService({ schemaRequestService: async () => textOf("public/scenario.schema.json") });
  const labelsAt = async (text) => {
    const document = TextDocument.create(
      "file:///mine.json",
      "json",
      1,
      `{ "$schema": "scenario.schema.json", ${text}`,
    );
    const { items } = await service.doComplete(
      document,
      document.positionAt(document.getText().indexOf('""') + 1),
      service.parseJSONDocument(document),
    );
    return items.map(({ label }) => label.replaceAll('"', ""));
  };
  expect(await labelsAt('"program": [{ "op": "" }] }')).toContain("set-entry");
  expect(await labelsAt('"schemes": [{ "scheme": "shadow", "" }] }')).toContain("sync");
});

test("no depth of brackets overflows the reading of a text", () => {
  for (let depth = 1000; depth <= 16_000; depth += 250)
    expect(() => treeOf("[".repeat(depth) + "]".repeat(depth)), String(depth)).not.toThrow();
});
