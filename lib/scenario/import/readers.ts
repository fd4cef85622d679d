// Every kind of text that becomes a scenario, other than a trace.

import { refuse } from "../../engine/errors.ts";
import { fromDumpedTables, wordsMark } from "./dumped-tables.ts";
import type { Corrections, TextKind } from "./kinds.ts";
import type { Conversion, Line } from "./lines.ts";
import { fromGdb, fromMaps, fromPmap, gdbMark, mapsMark, pmapMark } from "./maps.ts";
import { fromInfoMem, fromInfoTlb, infoMemMark, infoTlbMark } from "./monitor.ts";
import { fromOstep, ostepMark } from "./ostep.ts";
import { registersMark } from "./registers.ts";
import { fromReplacement, replacementMark } from "./replacement.ts";
import { arm64OopsMark, fromArm64Oops } from "./reports/arm64-oops.ts";
import { fromKvmEpt, kvmEptMark } from "./reports/kvm-ept.ts";
import { fromPte, fromVtop, pteMark, vtopMark } from "./reports/windbg.ts";
import { fromX86Oops, x86OopsMark } from "./reports/x86-oops.ts";
import { fromXen, xenMark } from "./reports/xen.ts";
import { fromVmprint, vmprintMark } from "./vmprint.ts";

interface Reader {
  /** One of its lines matches this. */
  mark: RegExp;
  read(lines: Line[], corrections: Corrections): Conversion;
}

/** The first whose mark is found takes the text. */
export const readers: Record<TextKind, Reader> = {
  "ostep-replacement": { mark: replacementMark, read: fromReplacement },
  ostep: { mark: ostepMark, read: fromOstep },
  vmprint: { mark: vmprintMark, read: fromVmprint },
  xen: { mark: xenMark, read: fromXen },
  "kvm-ept": { mark: kvmEptMark, read: fromKvmEpt },
  "arm64-oops": { mark: arm64OopsMark, read: fromArm64Oops },
  "x86-oops": { mark: x86OopsMark, read: fromX86Oops },
  "windbg-pte": { mark: pteMark, read: fromPte },
  "windbg-vtop": { mark: vtopMark, read: fromVtop },
  maps: { mark: mapsMark, read: fromMaps },
  "gdb-mappings": { mark: gdbMark, read: fromGdb },
  pmap: { mark: pmapMark, read: fromPmap },
  "info-tlb": { mark: infoTlbMark, read: fromInfoTlb },
  "info-mem": { mark: infoMemMark, read: fromInfoMem },
  "hex-dump": { mark: wordsMark, read: fromDumpedTables },
  registers: {
    mark: registersMark,
    read: () =>
      refuse(
        "These are registers, with no memory to walk.",
        "Give them together with a memory image, or with a dump of the tables.",
      ),
  },
};
