import { type ReactElement, useEffect, useRef } from "react";
import { capitalized } from "../../../../lib/text/notation.ts";
import { CostsTable } from "../../../panels/CostsTable.tsx";
import { useNotation, useSnapshot } from "../../../state/session.ts";
import type { Inspection } from "../../../state/walk.ts";
import { inspect } from "../../../state/walk.ts";
import { CountersPage } from "./CountersPage.tsx";
import { HelpPage } from "./HelpPage.tsx";
import { StepsTable } from "./StepsTable.tsx";
import { StructureInspector } from "./StructureInspector.tsx";
import { TableInspector } from "./TableInspector.tsx";
import { ViewText } from "./ViewText.tsx";

/** Takes the picture's place. The timeline and the side panel stay live around it. */
export default function Inspector({ inspection }: { inspection: Inspection }): ReactElement {
  const say = useNotation();
  const snapshot = useSnapshot();
  const back = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    // A lesson that opens it keeps its reader.
    if (!document.activeElement?.closest(".lesson")) back.current?.focus();
  }, []);

  const contents = (): [title: string, body: ReactElement] => {
    if ("table" in inspection) {
      const { layer, level, space, address } = inspection.table;
      const title = capitalized(`${say.level(layer, level)} table at ${say.address(space, address)}`);
      return [title, <TableInspector key={title} table={inspection.table} />];
    }
    if ("structure" in inspection) {
      const title = snapshot.structures.find(({ id }) => id === inspection.structure)?.title ?? "Not in this scheme";
      return [title, <StructureInspector key={title} structure={inspection.structure} />];
    }
    if (inspection.page === "help") return ["Help", <HelpPage key="help" />];
    if (inspection.page === "text") return ["This picture as text", <ViewText key="text" />];
    if (inspection.page === "counters") return ["Counters", <CountersPage key="counters" />];
    if (inspection.page === "costs") return ["Cycles are counts times these prices", <CostsTable key="costs" />];
    return ["Every step of this operation", <StepsTable key="steps" />];
  };
  const [title, body] = contents();
  return (
    <div className="inspector">
      <div className="toolbar">
        <button ref={back} type="button" onClick={() => inspect(undefined)}>
          ‹ Back to the walk
        </button>
        <h2>{title}</h2>
      </div>
      {body}
    </div>
  );
}
