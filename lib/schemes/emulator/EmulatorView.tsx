import type { ReactElement } from "react";
import { currentEvent, editsTables, named } from "../../draw/attempt.ts";
import type { ToneName } from "../../draw/palette.ts";
import { Arrow } from "../../draw/parts/Arrow.tsx";
import { Box } from "../../draw/parts/Box.tsx";
import { Label } from "../../draw/parts/Label.tsx";
import { StaircaseView } from "../../draw/StaircaseView.tsx";
import { useScene } from "../../draw/scene.ts";
import type { RamPage } from "../../engine/generated.ts";
import { faultNames } from "../../text/terms.ts";
import { Area } from "./Area.tsx";
import { inside, middleOf, ramTop, rows, spaces } from "./layout.ts";
import { Panels } from "./Panels.tsx";
import { type Progress, progressOf } from "./progress.ts";
import { HostWalk, SlowRoute, toFrame } from "./Routes.tsx";
import { SoftTlb } from "./SoftTlb.tsx";
import { Windows } from "./Windows.tsx";

/** A guest's page, the emulator's page for it, and the frame. While software edits a table, it shows that table. */
export function EmulatorView(): ReactElement {
  const { snapshot, say, asking } = useScene();
  const [picture, event] = [snapshot.detail, currentEvent(snapshot)];
  if (editsTables(event) || (picture?.scheme !== "hspt" && picture?.scheme !== "soft-mmu")) return <StaircaseView />;
  const progress = progressOf(snapshot);
  const mirrored = picture.scheme === "hspt" && progress.knowsFrame ? picture.mirrored : null;
  // A mirror that the guest has not invalidated may name another frame than its table now does.
  const ram = progress.knowsRam && (!mirrored || mirrored === picture.ram?.physical) ? picture.ram : null;
  const ahead = asking ? null : picture.ram;
  return (
    <g>
      <Space {...spaces.guest} bottom={96} title="Guest virtual" tone="guest" />
      <Space {...spaces.process} title="Host virtual: the emulator’s process" tone="shadow" />
      <Space {...spaces.physical} title="Host physical" tone="host" />
      <Label at={[middleOf(spaces.guest), 42]} size={12.5}>
        gVA
      </Label>
      <Box
        at={[middleOf(spaces.guest), rows.guestPage]}
        width={spaces.guest.width - 12}
        tone="guest"
        phase={event.kind === "access" ? "current" : "past"}
        mono
      >
        {say.number(snapshot.focus)}
      </Box>
      <GuestRam ram={ram} ahead={ahead} progress={progress} />
      {picture.scheme === "hspt" ? (
        <Windows picture={picture} progress={progress} />
      ) : (
        <SoftTlb picture={picture} progress={progress} />
      )}
      {picture.scheme === "hspt" && <SecondMapping ram={mirrored ? ram : null} />}
      <SlowRoute progress={progress} />
      <HostWalk y={picture.scheme === "hspt" ? rows.guestPage : rows.ramPage} progress={progress} />
      <FinalFrame
        address={mirrored ?? (progress.knowsFrame ? ram?.physical : null)}
        ahead={ahead?.physical}
        progress={progress}
      />
      <Panels />
    </g>
  );
}

interface SpaceProps {
  left: number;
  width: number;
  bottom?: number;
  title: string;
  tone: ToneName;
}

function Space({ left, width, bottom = spaces.bottom, title, tone }: SpaceProps): ReactElement {
  const { palette } = useScene();
  return (
    <g>
      <Label at={[left, 9]} anchor="start" tone={tone} bold>
        {title}
      </Label>
      <rect
        x={left}
        y={spaces.top}
        width={width}
        height={bottom - spaces.top}
        rx={6}
        fill="none"
        stroke={palette.outline}
      />
    </g>
  );
}

interface RamProps {
  ram: RamPage | null;
  /** The same, before the emulator has looked it up. */
  ahead: RamPage | null;
  progress: Progress;
}

function GuestRam({ ram, ahead, progress: { past } }: RamProps): ReactElement {
  const { say } = useScene();
  const address = (ram ?? ahead)?.address;
  const current = (named(past, "page-in")[0] ?? named(past, "mmt")[0])?.phase === "current";
  return (
    <g>
      <Area top={ramTop} height={60} tone="muted" title="Guest RAM (SGPS)" note="a mapped file" />
      <Box
        at={[middleOf(inside), rows.ramPage]}
        width={inside.width - 12}
        tone="plain"
        phase={ram ? (current ? "current" : "past") : "future"}
        mono
      >
        {address ? say.number(address) : "?"}
      </Box>
    </g>
  );
}

function SecondMapping({ ram }: { ram: RamPage | null }): ReactElement {
  const { lane, say } = useScene();
  const x = (spaces.process.left + spaces.process.width + spaces.physical.left) / 2 - 6;
  const shared = lane.scheme === "espt" ? "one frame" : `file page ${say.number(ram?.filePage ?? 0)}`;
  return (
    <g>
      <Arrow points={toFrame(rows.ramPage)} tone={ram ? "host" : undefined} dashed />
      <Label at={[x, rows.frame - 9]} tone="host" bold>
        {ram ? "Two mappings of" : ""}
      </Label>
      <Label at={[x, rows.frame + 9]} tone="host" fit={164} bold>
        {ram ? shared : ""}
      </Label>
      <Label at={[x, rows.ramPage - 13]} size={12.5}>
        guest RAM’s own mapping
      </Label>
    </g>
  );
}

function FinalFrame({
  address,
  ahead,
  progress: { past },
}: {
  address: string | null | undefined;
  ahead?: string | null;
  progress: Progress;
}): ReactElement {
  const { say } = useScene();
  const [outcome, x, width] = [
    named(past, "done")[0]?.event.outcome,
    middleOf(spaces.physical),
    spaces.physical.width - 12,
  ];
  const failed = outcome && "fault" in outcome;
  const physical = failed ? null : (outcome?.physical ?? address);
  const shown = failed ? null : (physical ?? ahead);
  return (
    <g>
      <Label at={[x, rows.frame - 28]} size={12.5}>
        hPA
      </Label>
      <Box
        at={[x, rows.frame]}
        width={width}
        tone="host"
        phase={physical ? (outcome ? "current" : "past") : "future"}
        mono
      >
        {shown ? say.number(shown) : "?"}
      </Box>
      <Label at={[x, rows.frame + 28]} tone={failed ? "fault" : "plain"} size={12.5} fit={width} bold>
        {outcome ? (failed ? faultNames[outcome.fault] : `holds ${say.number(outcome.value)}`) : ""}
      </Label>
    </g>
  );
}
