import Ajv from "ajv";
import { describe, expect, test } from "vitest";
import { runScenario } from "../web/engine/runs.ts";
import { examples } from "../web/walk/examples.ts";
import { jsonFilesIn, jsonOf, textOf } from "./support/files.ts";

const validate = new Ajv({ strict: false, validateFormats: false }).compile(jsonOf("public/scenario.schema.json"));

describe.each([...jsonFilesIn("scenarios"), ...jsonFilesIn("tests/cases")])("%s", (path) => {
  test("meets its expectations", async () => {
    expect(Object.keys(jsonOf(path).expect)).not.toEqual([]);
    const results = await runScenario(textOf(path));
    expect(results.flatMap((result) => result.mismatches)).toEqual([]);
  });

  test("fits the schema", () => {
    validate(jsonOf(path));
    expect(validate.errors).toBeNull();
  });
});

test("the schema refuses what the core refuses", () => {
  const good = jsonOf("tests/cases/basics/cold-miss.json");
  const changes = [
    { titel: "x" },
    { schemes: [{ scheme: "nested", sync: "unsync" }] },
    { program: [{ op: "read" }] },
    { program: [{ op: "flush", address: 0 }] },
    { machine: { tlb: [{ entries: "many" }] } },
  ];
  for (const change of changes) expect(validate({ ...good, ...change }), JSON.stringify(change)).toBe(false);
});

test("the page offers every shipped scenario", () => {
  expect(examples.map(({ id }) => `scenarios/${id}.json`).sort()).toEqual(jsonFilesIn("scenarios").sort());
});

test.each(jsonFilesIn("scenarios").filter((path) => /-(wins|loses)\.json$/.test(path)))(
  "%s does as its name says",
  async (path) => {
    const [own, ...others] = (await runScenario(textOf(path))).map((result) => result.counters.cycles);
    expect(own < Math.min(...others) ? "wins" : "loses").toBe(/(wins|loses)\.json/.exec(path)[1]);
  },
);
