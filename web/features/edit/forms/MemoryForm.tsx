import { type ReactElement, useState } from "react";
import { InputError } from "../../../../lib/engine/errors.ts";
import type { Diagnostic } from "../../../../lib/engine/generated.ts";
import { freshName } from "../../../../lib/engine/ids.ts";
import { imageIn, isDump, listIn, objectIn } from "../../../../lib/engine/json.ts";
import { freshRegion } from "../../../../lib/scenario/blanks.ts";
import { dumpText, memoryIn } from "../../../../lib/scenario/import/hex-dump.ts";
import type { Path } from "../../../../lib/scenario/paths.ts";
import { isWithin } from "../../../../lib/scenario/paths.ts";
import { pagePairs, tlbEntries } from "../../../../lib/scenario/spellings.ts";
import { openExample } from "../../../state/opening.ts";
import { useOverview } from "../../../state/session.ts";
import { useForm } from "../form.ts";
import { Field, Labelled } from "./Field.tsx";
import { Fields, Folded, Group, List, MoreFields } from "./groups.tsx";

export function MemoryForm(): ReactElement {
  const overview = useOverview();
  const { document, diagnostic } = useForm();
  const preloading = (
    <Field
      wide
      path={["preloadTlb"]}
      label="Pages in the TLB, oldest first"
      spelling={tlbEntries}
      fallback="none"
      help="4 takes its frame from the tables, 4→9 gives one, and !4 is not valid."
    />
  );
  if (isDump(document))
    return (
      <>
        <Group name="Root tables">
          <Fields
            path={["registers"]}
            keys={["guestRoot", ...(overview.lane.guest.architecture === "aarch64" ? ["kernelRoot"] : []), "hostRoot"]}
          />
        </Group>
        <Group name="As a worksheet gives them">
          <Field
            wide
            path={["pages"]}
            label="Resident pages, each with its frame"
            spelling={pagePairs}
            fallback="0→5, 3→6"
          />
          {preloading}
          <Field path={["pager", "frames"]} label="Pager’s free frames" fallback="none" />
          <Field path={["pager", "from"]} label="Then every frame from" fallback="none" />
          <Field path={["pager", "replacement"]} label="Then evict by" fallback="never" />
        </Group>
        {imageIn(document) === undefined ? (
          <HexDump />
        ) : (
          <Group name="Memory image">
            <Fields path={["memory"]} keys={["file", "base"]} />
          </Group>
        )}
      </>
    );
  const names = listIn(document.processes).map((process) => String(objectIn(process).name));
  const region = (others: Parameters<typeof freshRegion>[0]): ReturnType<typeof freshRegion> =>
    freshRegion(others, overview.lane.guest);
  return (
    <>
      <List
        path={["processes"]}
        noun="process"
        fresh={() => ({ name: freshName("app", names), regions: [region([])] })}
      >
        {(path) => (
          <>
            <Field path={[...path, "name"]} label="Process" />
            <Field path={[...path, "asid"]} fallback="lowest free" />
            <Field path={[...path, "copies"]} fallback="1" />
            <Field path={[...path, "vm"]} label="VM" fallback="main" />
            <List path={[...path, "regions"]} noun="region" fresh={region}>
              {(path) => <Region path={path} />}
            </List>
          </>
        )}
      </List>
      <Folded name="Preload the TLB" open={isWithin(diagnostic, ["preloadTlb"])}>
        {preloading}
      </Folded>
      <p className="description">
        For a textbook machine with no processes, start from{" "}
        <button type="button" className="link" onClick={() => openExample("basics/9-worksheet")}>
          a worksheet
        </button>{" "}
        or{" "}
        <button type="button" className="link" onClick={() => openExample("basics/7-textbook-dump")}>
          a hex dump
        </button>
        .
      </p>
    </>
  );
}

function Region({ path }: { path: Path }): ReactElement {
  return (
    <>
      <Field path={[...path, "name"]} label="Region" />
      <Fields path={path} keys={["size", "permissions", "start"]} />
      <Field path={[...path, "populate"]} />
      <MoreFields name="More" path={path} keys={["pageSize", "global", "device", "user"]} />
    </>
  );
}

/** Text that cannot be read stays here, and leaves the scenario as it was. */
function HexDump(): ReactElement {
  const { document, diagnostic, set } = useForm();
  const held = dumpText(objectIn(document.memory));
  const [typed, setTyped] = useState<{ text: string; means: string; refusal?: Diagnostic }>();
  const { text, refusal } = typed?.means === held ? typed : { text: held, refusal: undefined };
  const take = (text: string): void => {
    try {
      const memory = memoryIn(text);
      setTyped({ text, means: dumpText(memory) });
      set(["memory"], text.trim() ? memory : undefined);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      setTyped({ text, means: held, refusal: error.diagnostic });
    }
  };
  return (
    <Labelled
      wide
      label="Memory"
      help="Bytes as “40: 7f cd 88”, an entry as “0x1008 = 0x2007”, or what xxd, hexdump -C, od, GDB or QEMU’s monitor prints."
    >
      {(id) => (
        <>
          <textarea
            id={id}
            className="typed-figures"
            rows={8}
            spellCheck={false}
            aria-invalid={refusal !== undefined || isWithin(diagnostic, ["memory"])}
            value={text}
            onChange={({ target }) => take(target.value)}
          />
          {refusal && (
            <p className="caution" role="alert">{`Line ${refusal.line}: ${refusal.message} ${refusal.hint}`}</p>
          )}
        </>
      )}
    </Labelled>
  );
}
