import type { ReactElement } from "react";
import type { JsonObject } from "../../../lib/engine/json.ts";
import { byHand, followedBy } from "../../../lib/scenario/experiments.ts";
import { experiment } from "../../state/editing.ts";
import { useNotation, useOverview, useSnapshot } from "../../state/session.ts";
import { useWalkScreen } from "../../state/walk.ts";
import { onEnter } from "../../ui/enter.ts";
import { Menu } from "../../ui/Menu.tsx";

/** Shows the address on stage, and accesses whatever is typed over it. */
export function AccessForm(): ReactElement {
  const overview = useOverview();
  const snapshot = useSnapshot();
  const say = useNotation();
  const typed = useWalkScreen((state) => state.address);
  const setTyped = (address: string | undefined): void => useWalkScreen.setState({ address, playing: false });
  const address = typed ?? say.number(snapshot.focus);
  // A refused address stays in the field, to be mended.
  const run = (operation: JsonObject): Promise<boolean> =>
    experiment((overview, now) => followedBy(operation, overview, now));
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
