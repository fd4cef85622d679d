import type { ReactElement } from "react";
import type { Base, TraceSummary } from "../../lib/engine/generated.ts";
import { counted } from "../../lib/engine/quantities.ts";
import { guestFormats } from "../../lib/scenario/formats.ts";
import {
  type Corrections,
  columnsIn,
  describeTrace,
  isBareNumbers,
  type Kind,
  kindNames,
} from "../../lib/scenario/import/kinds.ts";
import { policies } from "../../lib/scenario/import/replacement.ts";
import type { Origin } from "../../lib/scenario/source.ts";
import { openFiles } from "../state/files.ts";
import { useOverview, useSession } from "../state/session.ts";
import { Picker } from "../ui/Picker.tsx";

/** Says what a file was taken to be, and lets a person correct that. `refused` says that it did not open. */
export default function ImportNote({ origin, refused }: { origin: Origin; refused?: boolean }): ReactElement | null {
  const overview = useOverview();
  const failure = useSession((state) => state.failure);
  const { file, corrections, kind, found, notes = [] } = origin;
  const trace: TraceSummary | undefined = refused ? undefined : overview.traces[0];
  const correct = (change: Corrections): Promise<boolean> => openFiles([file], { ...corrections, ...change });
  const taken = trace ? describeTrace(trace) : `${kind && kindNames[kind]}: ${found}`;
  const columns = (corrections.columns ?? trace?.columns ?? []).join(", ");
  const isTable = trace?.dialect === "columns" || Number(trace?.columns.length) > 2;
  const asksForColumns = corrections.columns || (refused && /columns/.test(failure?.diagnostic?.hint ?? ""));
  // Its trace has been edited out.
  if (!refused && !trace && !kind) return null;
  return (
    <div className="import-note">
      {!refused && (
        <p role="status">
          {`Read “${file.name}” as ${taken}.`}
          {notes.length > 0 && <small>{notes.slice(origin.isReport ? 1 : 0).join(" ")}</small>}
        </p>
      )}
      {(kind === "image" || kind === "hex-dump") && (
        <TableChoices origin={origin} refused={refused} correct={correct} />
      )}
      <select
        aria-label="Read it as"
        value={corrections.as ?? trace?.dialect ?? kind ?? ""}
        onChange={({ target }) => openFiles([file], { as: target.value as Kind })}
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
      {(isTable || asksForColumns) && (
        <input
          key={columns}
          aria-label="Columns"
          title="What each column holds: address or page, kind, size, or other. Press Enter."
          placeholder="Columns: pc, kind, address"
          size={26}
          spellCheck={false}
          defaultValue={columns}
          onKeyDown={({ key, currentTarget: { value } }) =>
            key === "Enter" && correct({ as: undefined, columns: value.trim() ? columnsIn(value) : undefined })
          }
        />
      )}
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
          <option value="binary">binary</option>
        </select>
      )}
      {((trace && isBareNumbers(trace)) || corrections.unit) && (
        <select
          aria-label="The numbers are"
          value={corrections.unit ?? (trace?.unit === 1 ? "1" : "4KiB")}
          onChange={({ target }) => correct({ unit: target.value })}
        >
          <option value="1">byte addresses</option>
          <option value="4KiB">page numbers</option>
        </select>
      )}
      {trace && (trace.unit > 1 || corrections.frames) && <FrameChoices corrections={corrections} correct={correct} />}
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

interface ChoicesProps {
  origin: Origin;
  refused?: boolean;
  correct(change: Corrections): unknown;
}

/** A reference string is usually an exercise in replacement. */
function FrameChoices({
  corrections: { frames, replacement },
  correct,
}: {
  corrections: Corrections;
  correct: ChoicesProps["correct"];
}): ReactElement {
  const counts = [1, 2, 3, 4, 5, 6, 7, 8, 16].map((count): [string, string] => [
    String(count),
    counted(count, "frame"),
  ]);
  return (
    <>
      <Picker
        name="Frames"
        value={String(frames ?? "")}
        choices={[["", "unlimited frames"], ...counts]}
        onChange={(count) =>
          correct(
            count
              ? { frames: Number(count), replacement: replacement ?? "FIFO" }
              : { frames: undefined, replacement: undefined },
          )
        }
      />
      {replacement && (
        <Picker
          name="Replacement"
          value={replacement}
          choices={policies.map((policy) => [policy, policy])}
          onChange={(replacement) => correct({ replacement })}
        />
      )}
    </>
  );
}

/** The format and the root, which an image may leave open and a hex dump always does. */
function TableChoices({ origin: { kind, corrections, roots = [] }, refused, correct }: ChoicesProps): ReactElement {
  const format = useOverview().lane.guest.name;
  const asksForFormat = refused || kind === "hex-dump" || corrections.format !== undefined;
  return (
    <>
      {asksForFormat && (
        <select
          aria-label="Format"
          value={corrections.format ?? (refused ? "" : format)}
          onChange={({ target }) => correct({ format: target.value, root: undefined })}
        >
          <option value="" disabled>
            Format…
          </option>
          {Object.keys(guestFormats).map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      )}
      {kind === "image" && asksForFormat && (
        <input
          aria-label="Base address"
          title="For raw memory: the physical address of its first byte. Press Enter."
          placeholder="Base address: 0x0"
          size={16}
          spellCheck={false}
          defaultValue={corrections.start}
          onKeyDown={({ key, currentTarget }) =>
            key === "Enter" && correct({ start: currentTarget.value, root: undefined })
          }
        />
      )}
      {!refused && roots.length > 0 && (
        <select
          aria-label="Root"
          value={roots[0]?.value}
          onChange={({ target: { value } }) => correct(value ? { root: value } : { allRoots: true })}
        >
          {roots.map(({ value, label }) => (
            <option key={value} value={value}>{`Root ${label}`}</option>
          ))}
          {!corrections.allRoots && <option value="">Look for other roots…</option>}
        </select>
      )}
    </>
  );
}
