import { type ReactElement, type ReactNode, useEffect, useRef } from "react";
import { type Step, stepsOf } from "../../../lib/draw/attempt.ts";
import { referencesIn } from "../../../lib/engine/events.ts";
import type { Event } from "../../../lib/engine/generated.ts";
import { actorOf, narrate } from "../../../lib/schemes/registry.ts";
import { countersShown } from "../../../lib/text/counters.ts";
import { actorName, referenceText } from "../../../lib/text/sentences.ts";
import { supplierNames } from "../../../lib/text/terms.ts";
import { CounterRow } from "../../panels/CounterRow.tsx";
import { useNotation, useOverview, useSnapshot } from "../../state/session.ts";
import { useWalkScreen } from "../../state/walk.ts";
import { AccessSummary } from "./details/AccessSummary.tsx";
import { CacheGlance, TlbSplit } from "./details/CacheGlance.tsx";
import { EntryDetails, SelectedEntry } from "./details/EntryDetails.tsx";
import { FaultCode } from "./details/FaultCode.tsx";
import { FrameDetails } from "./details/FrameDetails.tsx";
import { ProgramList } from "./details/ProgramList.tsx";
import { SchemeDetails } from "./details/SchemeDetails.tsx";
import { TlbSetPanel } from "./TlbSetPanel.tsx";
import { useIsWelcome, Welcome } from "./Welcome.tsx";

const headings: Partial<Record<Event["kind"], string>> = {
  fault: "Fault",
  exit: "VM exit",
  inject: "Injection",
  handler: "Fault handler",
};

/** The current step in a sentence, and whatever it touches. `children` takes the place of the latter. */
export function StepPanel({ children }: { children: ReactNode }): ReactElement {
  const snapshot = useSnapshot();
  const overview = useOverview();
  const say = useNotation();
  const selected = useWalkScreen((state) => state.selected);
  const frame = useWalkScreen((state) => state.frame);
  const isWelcome = useIsWelcome();
  const { event, reference } = stepsOf(snapshot).find((step) => step.phase === "current") as Step;
  const lookup = event.kind === "tlb-lookup" && (event.verdict.is === "miss" ? "TLB miss" : "TLB hit");
  const isRead = reference !== undefined || (event.kind === "done" && !("fault" in event.outcome));
  const core = event.kind === "ipi" && event.stage.is !== "sent" ? event.to : snapshot.core;
  const heading = [
    overview.lane.cores > 1 && `Core ${core}`,
    reference
      ? `Reference${referencesIn(event) > 1 ? "s" : ""} ${referenceText(event, reference)}`
      : lookup || headings[event.kind],
    actorName(actorOf(event, overview.lane), say),
    isRead && referencesIn(event) < 2 && snapshot.supplier && `from ${supplierNames[snapshot.supplier]}`,
  ];
  const panel = useRef<HTMLElement>(null);
  const opened = Boolean(children || selected || frame);
  useEffect(() => {
    // On a narrow screen the panel lies below the stage, where opening something would go unseen.
    if (opened) panel.current?.scrollIntoView({ block: "nearest" });
  }, [opened]);
  return (
    <section ref={panel} className="card step-panel" aria-label="Current step" data-opened={opened || undefined}>
      <div aria-live="polite" aria-atomic="true" className={children ? "unseen" : undefined}>
        <h2 className={`eyebrow ${event.kind in headings ? "fault" : ""}`}>{heading.filter(Boolean).join(" · ")}</h2>
        <p className="sentence">{narrate(event, overview.lane, say).replace(/(?<=[VP]A) (?=\d)/g, "\u00a0")}</p>
      </div>
      <div className="step-details">
        {children ||
          (selected ? (
            <SelectedEntry entry={selected} />
          ) : frame ? (
            <FrameDetails frame={frame} />
          ) : isWelcome ? (
            <Welcome />
          ) : (
            <Details event={event} />
          ))}
      </div>
      {!children && <TlbSetPanel />}
      <CounterRow snapshot={snapshot} names={countersShown(overview.lane, overview.moving)} say={say} />
    </section>
  );
}

function Details({ event }: { event: Event }): ReactElement {
  const { table, entry } = useSnapshot();
  if (table && entry)
    return <EntryDetails table={table} entry={entry} serves={"serves" in event ? event.serves : null} />;
  if ("facts" in event) return <SchemeDetails key={event.kind} event={event} />;
  switch (event.kind) {
    case "tlb-lookup":
    case "tlb-fill":
    case "invalidate":
      return <TlbSplit />;
    case "cache-hit":
      return <CacheGlance key={event.cache} cache={event.cache} />;
    case "fault":
      return <FaultCode fault={event} blame={event.blame} byHost={event.layer === "host"} />;
    case "done":
      return <AccessSummary outcome={event.outcome} />;
    case "inject":
      return <FaultCode fault={event.fault} />;
    default:
      return <ProgramList />;
  }
}
