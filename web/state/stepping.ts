// Moving along the open scenario's timeline.

import type { Answer } from "../../lib/engine/errors.ts";
import type { Snapshot, StepKind } from "../../lib/engine/generated.ts";
import type { Move } from "./moves.ts";
import { useSession } from "./session.ts";
import { useWalkScreen } from "./walk.ts";
import { cancelRun, inTurn, seek, withEngine } from "./walk-engine.ts";

let scrubs = 0;

export function move(to: Move): Promise<boolean> {
  return inTurn(async ({ snapshot, overview }) => arrive(await seek(to(snapshot, overview))));
}

/** As `move`, but a later scrub overtakes it. */
export function scrub(to: Move): Promise<boolean> {
  const own = ++scrubs;
  if (useSession.getState().progress) cancelRun();
  return inTurn(async ({ snapshot, overview }) => {
    if (own === scrubs) arrive(await seek(to(snapshot, overview)));
  });
}

/** Goes to the next step of a kind, or says that there is none. */
export function runTo(kind: StepKind): Promise<boolean> {
  return withEngine(async ({ snapshot }, engine) => {
    const found = await engine.find(kind);
    arrive(found);
    if (JSON.stringify(found.value?.position) === JSON.stringify(snapshot.position))
      useWalkScreen.setState({ notice: `no ${kind}` });
  });
}

export function arrive({ value, diagnostic }: Answer<Snapshot>): void {
  useSession.setState(({ snapshot, source }) => ({
    snapshot: value ?? snapshot,
    failure: diagnostic && { diagnostic, source },
    progress: undefined,
  }));
}
