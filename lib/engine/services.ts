import { Lockstep } from "./lockstep.ts";
import { RunSampler } from "./run-sampler.ts";
import { Session } from "./session.ts";
import { SnapshotCache } from "./snapshot-cache.ts";

/** What one copy of the core offers, in a worker or on the main thread. */
export class Services {
  readonly engine = new Session();
  readonly lockstep = new Lockstep();
  readonly snapshots = new SnapshotCache();
  readonly sampler = new RunSampler();
}
