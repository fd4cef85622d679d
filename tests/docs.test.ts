import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { runScenario } from "../lib/engine/runs.ts";
import { jsonOf, textOf } from "./support/files.ts";

const pages = [
  "README.md",
  ...readdirSync("docs").flatMap((name) => (name.endsWith(".md") ? [join("docs", name)] : [])),
];
const matches = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);

describe.each(pages)("%s", (page) => {
  test("names only files that exist", () => {
    const links = matches(textOf(page), /\]\((?!http)([^)#]+)/g).map((link) => join(dirname(page), link));
    const paths = matches(textOf(page), /`((?:wasm-core|lib|web|cli|scenarios|scripts|tests|public)\/[\w./-]*)`/g);
    expect([...links, ...paths].filter((path) => !existsSync(path))).toEqual([]);
  });

  test.each(matches(textOf(page), /```json\n(.*?)```/gs))("has a working scenario (%#)", async (text) => {
    expect(
      (await runScenario(text, { find: () => new Blob([" L 1000,8"]) })).flatMap((result) => result.mismatches),
    ).toEqual([]);
  });
});

test("the format's page lists every operation and machine key", () => {
  const { Op, MachineSpec } = jsonOf("public/scenario.schema.json").definitions;
  const names = [...Op.oneOf.map((op) => op.properties.op.const), ...Object.keys(MachineSpec.properties)];
  expect(names.filter((name) => !new RegExp(`\`${name}[\`.]`).test(textOf("docs/scenarios.md")))).toEqual([]);
});
