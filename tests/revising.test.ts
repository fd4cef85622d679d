import { describe, expect, test } from "vitest";
import { withOperations } from "../lib/scenario/documents.ts";
import { asOwn, revised } from "../lib/scenario/revise.ts";

const read = (address) => ({ op: "read", address });
const set = (document, path, value) => revised(document, [], path, value);

describe("a stop", () => {
  const program = [read("a"), read("a"), read("b")];
  const document = { program, stops: [{ operation: 2, say: "mine" }] };
  const operationAfter = (path, value) => set(document, path, value).stops[0].operation;

  test("stays with its own operation, and not with an equal one", () => {
    expect(operationAfter(["program", 1, "address"], "c")).toBe(2);
    expect(operationAfter(["program"], program.slice(1))).toBe(1);
    expect(operationAfter(["program"], [program[1], program[0], program[2]])).toBe(1);
    expect(withOperations({ document }, 0, [read("a")]).stops[0].operation).toBe(3);
  });

  test("outlives its operation", () => {
    expect(set(document, ["program"], program.toSpliced(1, 1)).stops).toEqual([{ operation: 0, say: "mine" }]);
  });
});

describe("stops and expectations keep their lanes", () => {
  const document = {
    schemes: ["nested", "shadow"],
    stops: [{}, { scheme: "shadow", try: { goal: ["shadow.cycles < nested.cycles"] } }, { compare: true }],
    expect: { nested: { references: 1 }, shadow: { references: 2 } },
  };

  test("when those are reordered", () => {
    expect(set(document, ["schemes"], ["shadow", "nested"]).stops.map(({ scheme }) => scheme)).toEqual([
      "nested",
      "shadow",
      undefined,
    ]);
  });

  test("when one is relabelled", () => {
    const { stops, expect: counters } = set(document, ["schemes"], ["nested", { scheme: "shadow", label: "my own" }]);
    expect(stops[1]).toEqual({ scheme: "my own", try: { goal: ["my own.cycles < nested.cycles"] } });
    expect(counters).toEqual({ nested: { references: 1 }, "my own": { references: 2 } });
  });

  test("and an expectation goes with its lane, or with the example", () => {
    expect(Object.keys(set(document, ["schemes"], ["shadow"]).expect)).toEqual(["shadow"]);
    expect([asOwn({ shipped: true }, document).expect, asOwn({}, document).expect]).toEqual([
      undefined,
      document.expect,
    ]);
  });
});

describe("a new name reaches its uses", () => {
  const process = (name) => ({ name, copies: 2, regions: [{ name: "heap" }, { name: "heap2" }] });
  const [fork, to] = [(process) => ({ op: "fork", process }), (process) => ({ op: "switch", process })];
  const loop = { op: "repeat", program: [{ op: "workload", region: "heap" }] };
  const document = {
    processes: [process("a"), process("b")],
    program: [read("heap+8"), read("heap2"), fork("c"), to("b 2"), read("heap"), to("c"), loop],
  };

  test("a region's, in its own process and that one's children", () => {
    const { program } = set(document, ["processes", 0, "regions", 0, "name"], "data");
    expect([0, 1, 4].map((index) => program[index].address)).toEqual(["data+8", "heap2", "heap"]);
    expect(program[6].program[0].region).toBe("data");
  });

  test("a process's, its copies' and a child's", () => {
    const named = ({ program }) => program.flatMap(({ process }) => process ?? []);
    expect(named(set(document, ["processes", 1, "name"], "z"))).toEqual(["c", "z 2", "c"]);
    expect(named(set(document, ["program", 2, "process"], "kid"))).toEqual(["kid", "b 2", "kid"]);
  });
});
