import { expect, test } from "vitest";
import { runScenario } from "../lib/engine/runs.ts";
import { jsonFilesIn, jsonOf, textOf } from "./support/files.ts";

test.each(jsonFilesIn("tests/cases"))("%s meets its expectations", async (path) => {
  const { expect: counters = {}, program } = jsonOf(path);
  expect([...Object.values(counters), ...program.flatMap((operation) => operation.expect ?? [])]).not.toEqual([]);
  expect((await runScenario(textOf(path))).flatMap((result) => result.mismatches)).toEqual([]);
});
