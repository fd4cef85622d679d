// A first program for an image: a few telling accesses, and a loop that gives Compare something to count.

import type { Mapping } from "../../../engine/generated.ts";
import type { JsonObject } from "../../../engine/json.ts";
import { hex } from "../lines.ts";
import type { ImageSetup, OpenImage } from "./open-image.ts";

const loopedPages = 24;
const loops = 10;

function readOf({ start, permissions }: Mapping, offset = 0n): JsonObject {
  return {
    op: "read",
    address: hex(BigInt(start) + offset),
    ...(!permissions.endsWith("u") && { mode: "supervisor" }),
  };
}

/** Evenly spread over the pages of `mappings`. */
function samples(mappings: Mapping[], count: number): JsonObject[] {
  const pagesIn = ({ size, pageSize }: Mapping): number => Number(BigInt(size) / BigInt(pageSize));
  const stride = Math.ceil(mappings.reduce((sum, mapping) => sum + pagesIn(mapping), 0) / count);
  let next = 0;
  return mappings.flatMap((mapping) => {
    const reads: JsonObject[] = [];
    for (; next < pagesIn(mapping); next += stride)
      reads.push(readOf(mapping, BigInt(next) * BigInt(mapping.pageSize)));
    next -= pagesIn(mapping);
    return reads;
  });
}

export async function firstProgram(
  image: OpenImage,
  setup: ImageSetup,
  { pc, sp }: { pc?: string; sp?: string },
): Promise<JsonObject[]> {
  const mappings = (await image.mappings(setup)).filter(({ permissions }) => permissions.startsWith("r"));
  const [users, kernels] = [true, false].map((isUsers) =>
    mappings.filter(({ permissions }) => permissions.endsWith("u") === isUsers),
  ) as [Mapping[], Mapping[]];
  const smallest = Math.min(...mappings.map(({ pageSize }) => Number(pageSize)));
  const inEitherMode = (op: string, address?: string): JsonObject[] =>
    address
      ? [
          { op, address },
          { op, address, mode: "supervisor" },
        ]
      : [];
  const firstOf = (some: Mapping[]): JsonObject[] => some.slice(0, 8).map((mapping) => readOf(mapping));
  const wanted: [say: string, candidates: JsonObject[]][] = [
    ["The instruction at which the machine was stopped.", inEitherMode("execute", pc)],
    ["The top of its stack.", inEitherMode("read", sp)],
    ["A huge page.", firstOf(mappings.filter(({ pageSize }) => Number(pageSize) > smallest))],
    ["A page that only the kernel may read.", firstOf(kernels)],
    [
      "A loop over some of the mapped pages, for Compare to count.",
      samples(users.length > 0 ? users : kernels, loopedPages),
    ],
  ];
  // Under a host, an access to a device's page would not complete.
  const completing = await image.completing(
    setup,
    wanted.flatMap(([, candidates]) => candidates),
    ["nested"],
  );
  const program = wanted.flatMap(([say, candidates], index): JsonObject[] => {
    const [first, ...others] = candidates.filter((access) => completing.includes(access));
    if (!first) return [];
    return index < wanted.length - 1
      ? [{ ...first, say }]
      : [{ op: "repeat", times: loops, program: [first, ...others], say }];
  });
  return program.length > 0
    ? program
    : [{ op: "read", address: pc ?? "0x0", mode: "supervisor", say: "This root maps nothing that the image holds." }];
}
