import { type ReactElement, useState } from "react";
import type { JsonObject } from "../engine/json.ts";
import { onEnter } from "../shell/enter.ts";
import { Menu } from "../shell/Menu.tsx";
import { useWalk } from "./context.ts";
import { byHand, followedBy } from "./experiments.ts";

/** Shows the address on stage, and accesses whatever is typed over it. */
export function AccessForm(): ReactElement {
  const { store, overview, snapshot, say } = useWalk();
  const [typed, setTyped] = useState<string>();
  const address = typed ?? say.number(snapshot.focus);
  const run = async (operation: JsonObject): Promise<void> => {
    // A refused address stays in the field, to be mended.
    if (await store.experiment((overview, now) => followedBy(operation, overview, now))) setTyped(undefined);
  };
  return (
    <form className="access" onKeyDown={onEnter(() => run({ op: "read", address }))}>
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
      <button type="button" onClick={() => run({ op: "read", address })}>
        Read
      </button>
      <button type="button" onClick={() => run({ op: "write", address })}>
        Write
      </button>
      <button type="button" onClick={() => run({ op: "execute", address })}>
        Execute
      </button>
      <Menu
        name="More"
        items={byHand(address, overview, snapshot).map(([label, operation]) => [label, () => run(operation)])}
      />
    </form>
  );
}
