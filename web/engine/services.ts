import { Framer } from "./framer.ts";
import { Lockstep } from "./lockstep.ts";
import { Session } from "./session.ts";
import { Surveyor } from "./surveyor.ts";

/** What one copy of the core offers, in a worker or on the main thread. */
export class Services {
  readonly engine = new Session();
  readonly lockstep = new Lockstep();
  readonly framer = new Framer();
  readonly surveyor = new Surveyor();
}
