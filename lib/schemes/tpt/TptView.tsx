import type { ReactElement } from "react";
import { attemptOf, levelsOf, named, reached, type Step, skipperOf } from "../../draw/attempt.ts";
import { chainOf, directLevels } from "../../draw/chain.ts";
import { type Column, columnsBetween } from "../../draw/geometry.ts";
import { NestedWalk } from "../../draw/NestedWalk.tsx";
import { FocusBar } from "../../draw/parts/AddressBar.tsx";
import { AddressMap } from "../../draw/parts/AddressMap.tsx";
import { arraysLeft } from "../../draw/parts/ArrayPanel.tsx";
import { Arrow, Traveller } from "../../draw/parts/Arrow.tsx";
import { Chain } from "../../draw/parts/Chain.tsx";
import { DataNode } from "../../draw/parts/DataNode.tsx";
import { Label } from "../../draw/parts/Label.tsx";
import { Node } from "../../draw/parts/Node.tsx";
import { Pressable } from "../../draw/parts/Pressable.tsx";
import { RowTitle } from "../../draw/parts/RowTitle.tsx";
import { useScene } from "../../draw/scene.ts";
import type { EventOf } from "../../engine/events.ts";
import type { TagCheck } from "../../engine/generated.ts";
import { FrameTags } from "./FrameTags.tsx";
import { Protocol, TableChoice } from "./Strips.tsx";
import { tagPasses } from "./sentences.ts";

const [guestY, twinY, tagY] = [94, 184, 276];

export function TptView(): ReactElement {
  const { snapshot } = useScene();
  const attempt = attemptOf(snapshot);
  const nested = named(attempt, "route").some(({ event }) => event.route !== "twin");
  const editingTwin = snapshot.table?.table.layer === "twin";
  return (
    <g>
      {nested && !editingTwin ? <NestedWalk top={122} bottom={304} /> : <TwinWalk attempt={attempt} />}
      <TableChoice y={370} />
      <Protocol y={404} />
    </g>
  );
}

/** The guest's two tables, and the tag check on each frame that the twin leads to. */
function TwinWalk({ attempt }: { attempt: Step[] }): ReactElement {
  const { snapshot, lane, asking } = useScene();
  const [guestLevels, levels] = [levelsOf(lane.guest, [], snapshot.paths.guest), directLevels(snapshot, lane)];
  const columns = columnsBetween(62, arraysLeft - 14, levels.length + 1);
  const data = columns.at(-1) as Column;
  const twin = chainOf(snapshot, "twin", levels, true);
  // Hardware never reads the guest's own table here. Its values appear beside the twin's, to compare.
  const guest = chainOf(snapshot, "guest", guestLevels, false).map((link, position) => ({
    ...link,
    revealed: link.revealed || Boolean(twin[position]?.revealed),
  }));
  const checks = named(attempt, "tag-check");
  const latest = reached(checks).at(-1)?.event;
  const detail = snapshot.detail?.scheme === "tpt" ? snapshot.detail : undefined;
  const leafKnown = guest.at(-1)?.revealed;
  return (
    <g>
      <FocusBar levels={levels} columns={columns} />
      <RowTitle y={guestY} tone="guest" name="guest" note="gVA → gPA" />
      <RowTitle y={twinY} tone="guest" name="twin" note="gVA → hPA" />
      <RowTitle y={tagY} tone="tag" name="tags" note={String(lane.options.checks)} />
      {guest.map(({ level }, position) => {
        const x = (columns[position] as Column).middle;
        return (
          <Arrow
            key={level}
            points={[
              [x, guestY + 22],
              [x, twinY - 22],
            ]}
            dashed
            headless
          />
        );
      })}
      {[...levels, null].map((level, position) => (
        <Check
          key={level}
          x={(columns[position] as Column).middle}
          step={checks.find(({ event }) => event.serves === level)}
          labelled={level === null && named(reached(attempt), "done").length > 0}
          skipped={skipperOf(attempt, level ?? 0) !== undefined}
        />
      ))}
      <Arrow
        points={[
          [arraysLeft, guestY + 25],
          [data.middle, guestY + 25],
          [data.middle, twinY - 20],
        ]}
        tone={leafKnown && detail?.map?.host ? "host" : undefined}
        dashed
      />
      <DataNode at={[data.middle, twinY]} attempt={attempt} width={data.width} />
      <Chain links={guest} columns={columns} y={guestY} endX={arraysLeft} />
      <Chain links={twin} columns={columns} y={twinY} endX={data.middle - 35} />
      <AddressMap
        title="Guest address map"
        structure="address-map"
        name="Open the guest address map"
        row={leafKnown || !asking ? (detail?.map ?? null) : null}
        y={guestY}
      />
      {latest?.serves === null && (
        <Arrow
          points={[
            [data.middle + 26, tagY],
            [arraysLeft, tagY],
          ]}
          tone={tagPasses(latest) ? "tag" : "fault"}
        />
      )}
      <FrameTags
        rows={detail?.tags ?? []}
        y={tagY}
        tone={latest && !tagPasses(latest) ? "fault" : latest || attempt.length === 0 ? "tag" : undefined}
      />
    </g>
  );
}

function comparison({ verdict, owner, vm }: TagCheck): string {
  return {
    match: `${owner} = ${vm}`,
    mismatch: `${owner} is not ${vm}`,
    partial: "not all ours",
    device: "I/O range",
    beyond: "no tag",
  }[verdict];
}

interface CheckProps {
  x: number;
  step: Step<EventOf<"tag-check">> | undefined;
  skipped: boolean;
  /** The node above has a label under it, which the line must leave clear. */
  labelled: boolean;
}

function Check({ x, step, skipped, labelled }: CheckProps): ReactElement {
  const made = step?.phase === "future" ? undefined : step?.event;
  const tone = made && (tagPasses(made) ? "tag" : "fault");
  return (
    <g>
      <Arrow
        points={[
          [x, twinY + (labelled ? 48 : 24)],
          [x, tagY - 22],
        ]}
        tone={tone}
        dashed
        headless
      />
      <Pressable
        choice={step && { event: step.number }}
        name={`${step?.reference ? `Reference ${step.reference}: ` : ""}tag check`}
      >
        <Node
          at={[x, tagY]}
          radius={17}
          shape="diamond"
          tone="tag"
          state={step?.phase ?? (skipped ? "skipped" : "idle")}
          text={String(step?.reference ?? "")}
          failed={tone === "fault"}
        />
      </Pressable>
      <Label at={[x, tagY + 40]} tone={tone} mono>
        {made ? comparison(made) : ""}
      </Label>
      {made && step?.phase === "current" && step.reference && (
        <Traveller
          points={[
            [arraysLeft + 130, tagY],
            [(arraysLeft + x) / 2, tagY + 60],
            [x, tagY + 40],
          ]}
          tone="tag"
          flying
        >
          {`VM ${made.owner}`}
        </Traveller>
      )}
    </g>
  );
}
