import type { ReactElement } from "react";
import type { Base, TraceSummary } from "../engine/generated.ts";
import { type Corrections, describeTrace, type Kind, kindNames } from "../import/kinds.ts";
import type { Origin } from "../import/sources.ts";
import { useWalk } from "../walk/context.ts";

/** Says what a file was taken to be, and lets a person correct that. `refused` says that it did not open. */
export default function ImportNote({ origin, refused }: { origin: Origin; refused?: boolean }): ReactElement {
  const { store, overview } = useWalk();
  const { file, corrections, kind, found } = origin;
  const trace: TraceSummary | undefined = refused ? undefined : overview.traces[0];
  const correct = (change: Corrections): Promise<boolean> => store.openFiles([file], { ...corrections, ...change });
  const taken = trace ? describeTrace(trace) : `${kind && kindNames[kind]}: ${found}`;
  return (
    <div className="import-note">
      {!refused && <p role="status">{`Read “${file.name}” as ${taken}.`}</p>}
      <select
        aria-label="Read it as"
        value={corrections.as ?? trace?.dialect ?? kind ?? ""}
        onChange={({ target }) => store.openFiles([file], { as: target.value as Kind })}
      >
        <option value="" disabled>
          Read it as…
        </option>
        {Object.entries(kindNames).map(([kind, name]) => (
          <option key={kind} value={kind}>
            {name}
          </option>
        ))}
      </select>
      {(trace?.base || (refused && !kind)) && (
        <select
          aria-label="Base"
          value={corrections.base ?? trace?.base ?? ""}
          onChange={({ target }) => correct({ base: target.value as Base })}
        >
          <option value="" disabled>
            Base…
          </option>
          <option value="hex">hexadecimal</option>
          <option value="decimal">decimal</option>
        </select>
      )}
      {(trace?.dialect === "list" || corrections.unit) && (
        <select
          aria-label="The numbers are"
          value={corrections.unit ?? ""}
          onChange={({ target }) => correct({ unit: target.value || undefined })}
        >
          <option value="">byte addresses</option>
          <option value="4KiB">page numbers</option>
        </select>
      )}
      {(Boolean(trace?.fetchesLeftOut) || corrections.fetches) && (
        <label>
          <input
            type="checkbox"
            checked={corrections.fetches ?? false}
            onChange={({ target }) => correct({ fetches: target.checked })}
          />
          Fetches too
        </label>
      )}
    </div>
  );
}
