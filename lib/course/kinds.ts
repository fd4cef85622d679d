import type { Maker } from "./exercise.ts";
import { agileWins, alwaysMiss, faultOnHit, modelLimits, shadowWins } from "./kinds/constructions.ts";
import { accessTime, breakEven, nestedCount, tableSize } from "./kinds/counts.ts";
import { nestedToy, rawDump, superpage, twoLevelFlags } from "./kinds/dumps.ts";
import { alwaysOrNever, shadowEvents } from "./kinds/events.ts";
import { agilePolicy, directArithmetic, fourSchemes, switchingRules } from "./kinds/papers.ts";
import { dirtyBit, tlbTrace, tlbWorksheet } from "./kinds/tlbs.ts";

export interface Kind {
  group: string;
  title: string;
  make: Maker;
}

const groups: Record<string, Record<string, [title: string, Maker]>> = {
  "Page tables": {
    "table-size": ["Size the tables", tableSize],
    "raw-dump": ["Walk a raw dump", rawDump],
    "two-level-flags": ["32-bit x86, with flags", twoLevelFlags],
    superpage: ["Sv39, with a superpage", superpage],
  },
  TLBs: {
    "tlb-worksheet": ["A set-associative TLB", tlbWorksheet],
    "tlb-trace": ["Trace a TLB", tlbTrace],
    "access-time": ["Effective access time", accessTime],
    "always-or-never": ["Always, sometimes or never", alwaysOrNever],
    "dirty-bit": ["Emulate the dirty bit", dirtyBit],
  },
  "Virtual machines": {
    "nested-walk": ["A nested walk, by hand", nestedToy],
    "nested-count": ["Count a nested miss", nestedCount],
    "shadow-events": ["Exits under shadow paging", shadowEvents],
    "break-even": ["Where shadow and nested tie", breakEven],
  },
  "The papers": {
    "four-schemes": ["Shadow, agile and TPT", fourSchemes],
    "agile-policy": ["Agile paging’s policy", agilePolicy],
    "direct-arithmetic": ["DMT and HSPT arithmetic", directArithmetic],
    "switching-rules": ["Dynamic switching’s rules", switchingRules],
  },
  "Build it": {
    "always-miss": ["Make every access miss", alwaysMiss],
    "fault-on-hit": ["Fault without a miss", faultOnHit],
    "shadow-wins": ["Make shadow beat nested", shadowWins],
    "agile-wins": ["Make agile beat both", agileWins],
  },
  Prose: { "model-limits": ["What the model leaves out", modelLimits] },
};

/** By the names that templates use, which are a promise. */
export const kinds = new Map<string, Kind>(
  Object.entries(groups).flatMap(([group, members]) =>
    Object.entries(members).map(([name, [title, make]]): [string, Kind] => [name, { group, title, make }]),
  ),
);
