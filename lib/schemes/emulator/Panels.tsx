// Under the picture: what a guest's load is translated to, and the emulator's counters.
import type { ReactElement } from "react";
import { type Column, columnsBetween } from "../../draw/geometry.ts";
import type { ToneName } from "../../draw/palette.ts";
import { Label } from "../../draw/parts/Label.tsx";
import { canvas, useScene } from "../../draw/scene.ts";
import type { LaneInfo, Snapshot } from "../../engine/generated.ts";
import { bytesText, compactText } from "../../engine/quantities.ts";

interface Panel {
  title: string;
  tone: ToneName;
  /** The first of each line is code, unless the panel is of counters. */
  lines: [string, string][];
}

const lookup: Panel["lines"] = [
  ["shr esi, 12", "page number"],
  ["and esi, entries-1", "index"],
  ["cmp edx, tlb[rsi].gva", "tag"],
  ["jne slow_path", "miss"],
  ["add rbx, tlb[rsi].offset", "hVA"],
  ["mov eax, [rbx]", "the load"],
];

function codeOf({ scheme, options }: LaneInfo): Panel[] {
  if (scheme === "soft-mmu") {
    const slow: Panel["lines"] = [
      ["save_registers()", ""],
      ["gpa = walk(gva)", "or a fault"],
      ["hva = mmt(gpa)", ""],
      ["tlb[index] = gva, hva", ""],
      ["restore_registers()", ""],
      ["mov eax, [hva]", "the load"],
    ];
    return [
      { title: `A hit, in outline: ${options.hitInstructions} instructions`, tone: "shadow", lines: lookup },
      { title: `A miss: ${options.missInstructions} instructions`, tone: "plain", lines: slow },
    ];
  }
  const [embedded, adds] = [scheme === "espt", options.addressing === "add"];
  const host: Panel["lines"] = embedded
    ? [
        ["mov eax, [rbx]", "the load"],
        ["jmp next", "skips fault code"],
      ]
    : adds
      ? [
          ["add rbx, r15", "r15 is the base"],
          ["mov eax, [rbx]", "the load"],
        ]
      : [["mov eax, gs:[rbx]", "gs is the base"]];
  const lines: Panel["lines"] = [
    ["; eax = guest memory at rbx", ""],
    ...host,
    ["; no lookup, no compare:", ""],
    ["; a miss is a SIGSEGV", ""],
  ];
  return [
    { title: `A guest load: ${host.length} host instruction${host.length > 1 ? "s" : ""}`, tone: "shadow", lines },
    { title: "A software MMU’s: 10 to 20", tone: "muted", lines: lookup },
  ];
}

function countersOf({ breakdowns: { signals, emulation }, counters }: Snapshot, { scheme }: LaneInfo): Panel {
  const count = (value = 0): string => compactText(value, 1e7);
  const lines: Panel["lines"] =
    scheme === "soft-mmu"
      ? [
          ["Guest accesses", count(counters.accesses)],
          ["Software TLB hits", count(emulation.softTlbHits)],
          ["Software TLB misses", count(emulation.softTlbMisses)],
          ["Host instructions", count(emulation.hostInstructions)],
        ]
      : [
          ["Signals: first touch", count(signals.firstTouch)],
          ["Signals: permissions", count(signals.permissions)],
          ["Signals: guest fault", count(signals.guestFault)],
          ["Entries synchronized", count(emulation.entriesSynchronized)],
          ["Entries prefilled", count(emulation.entriesPrefilled)],
          ["Address space reserved", bytesText(emulation.reservedBytes ?? 0)],
        ];
  return { title: "So far", tone: "plain", lines };
}

const top = 300;

export function Panels(): ReactElement {
  const { snapshot, lane, palette } = useScene();
  const columns = columnsBetween(-3, canvas.width + 3, 3);
  return (
    <g>
      {[...codeOf(lane), countersOf(snapshot, lane)].map(({ title, tone, lines }, position) => {
        const [{ left, width }, isCode] = [columns[position] as Column, position < 2];
        return (
          <g key={title}>
            <rect
              x={left + 4}
              y={top}
              width={width - 8}
              height={canvas.height - top}
              rx={6}
              fill={palette.muted.wash}
            />
            <Label at={[left + 14, top + 13]} anchor="start" tone={tone} size={12.5} bold>
              {title}
            </Label>
            {lines.map(([first, second], line) => {
              const y = top + 31 + line * 15.6;
              return (
                <g key={first}>
                  <Label
                    at={[left + 14, y]}
                    anchor="start"
                    tone={isCode && !first.startsWith(";") ? tone : "muted"}
                    size={12}
                    mono={isCode}
                  >
                    {first}
                  </Label>
                  <Label
                    at={[left + width - 14, y]}
                    anchor="end"
                    tone={isCode ? "muted" : "plain"}
                    size={12}
                    bold={!isCode}
                  >
                    {second}
                  </Label>
                </g>
              );
            })}
          </g>
        );
      })}
    </g>
  );
}
