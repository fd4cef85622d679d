import type { ReactElement } from "react";
import { named, reached, stepsOf, walkTally } from "../../../../lib/draw/attempt.ts";
import { isTrap } from "../../../../lib/engine/events.ts";
import type { Outcome } from "../../../../lib/engine/generated.ts";
import { exitNames, faultNames } from "../../../../lib/text/terms.ts";
import { useNotation, useSnapshot } from "../../../state/session.ts";
import { ProgramList } from "./ProgramList.tsx";

/** What one access came to, and what it cost. */
export function AccessSummary({ outcome }: { outcome: Outcome }): ReactElement {
  const snapshot = useSnapshot();
  const say = useNotation();
  const exits = named(reached(stepsOf(snapshot)), "exit").map(({ event }) => exitNames[event.reason]);
  const signals = reached(stepsOf(snapshot)).filter(({ event }) => isTrap(event));
  const trips = say.emulated
    ? ["signals", String(signals.length)]
    : ["exits", exits.length > 3 ? String(exits.length) : exits.join(", ") || "none"];
  const { failed, walking } = walkTally(snapshot);
  const ending =
    "fault" in outcome ? ["ends in", faultNames[outcome.fault]] : [say.space("hPA"), say.number(outcome.physical)];
  const facts = [
    [say.space("gVA"), say.number(outcome.address)],
    ending,
    ["references", failed > 0 ? `${failed} failed + ${walking}` : String(walking)],
    ...(say.virtualized ? [trips] : []),
  ];
  return (
    <div className="details">
      <div>
        <p className="subheading">
          <strong>This access</strong>
        </p>
        <div className={`rows ${"fault" in outcome ? "fault" : "plain"}`}>
          {facts.map((fact) => (
            <div key={fact[0]} aria-current={fact === ending}>
              <small>{fact[0]}</small>
              <span>{fact[1]}</span>
            </div>
          ))}
        </div>
      </div>
      <ProgramList described={false} />
    </div>
  );
}
