import { type ReactElement, useState } from "react";
import type { AccessKind } from "../engine/generated.ts";
import { useWalk } from "./context.ts";
import { followedBy } from "./experiments.ts";

/** Shows the address on stage, and accesses whatever is typed over it. */
export function AccessForm(): ReactElement {
  const { store, snapshot, say } = useWalk();
  const [typed, setTyped] = useState<string>();
  const address = typed ?? say.number(snapshot.focus);
  const access = async (op: AccessKind): Promise<void> => {
    // A refused address stays in the field, to be mended.
    if (await store.experiment((overview, now) => followedBy({ op, address }, overview, now))) setTyped(undefined);
  };
  return (
    <form
      className="access"
      onSubmit={(event) => {
        event.preventDefault();
        access("read");
      }}
    >
      <label>
        <span className="guest">{say.space("gVA")}</span>
        <input
          aria-label={`${say.space("gVA")} to access`}
          title="A number, or a region and an offset such as heap+0x1000"
          value={address}
          spellCheck={false}
          autoComplete="off"
          onChange={(event) => setTyped(event.target.value)}
          onKeyDown={(event) => event.key === "Escape" && setTyped(undefined)}
        />
      </label>
      <button type="submit">Read</button>
      <button type="button" onClick={() => access("write")}>
        Write
      </button>
      <button type="button" onClick={() => access("execute")}>
        Execute
      </button>
    </form>
  );
}
