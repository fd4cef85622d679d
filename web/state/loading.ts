// The two ways in which a text reaches the core: all or nothing, or as it is typed.

import type { Answer } from "../../lib/engine/errors.ts";
import { plainDiagnostic } from "../../lib/engine/errors.ts";
import type { Overview, Position, Snapshot } from "../../lib/engine/generated.ts";
import { newId } from "../../lib/engine/ids.ts";
import type { Place } from "../../lib/engine/place.ts";
import type { Opened } from "../../lib/engine/session.ts";
import { captionedAfter } from "../../lib/scenario/captions.ts";
import type { Source } from "../../lib/scenario/source.ts";
import { inputOf } from "../../lib/scenario/source.ts";
import { presentEntry, remember } from "./history.ts";
import { useSession } from "./session.ts";
import { cancelRun, walkEngine, withEngine } from "./walk-engine.ts";
import type { Engine } from "./workers/client.ts";

interface Loading {
  at?: Position | Place;
  /** Undo does not lead back to what was open. */
  unremembered?: boolean;
  /** Called as the scenario appears, so that other stores change in the same breath. */
  onOpened?(opened: Opened): void;
}

/** The step to stay at while typing, although a half-typed text may have fewer. Any other move ends that. */
let anchor: { at: Position; shown: Snapshot } | undefined;

/** It must be called in turn. If it fails, what is open stays open. */
export async function load(wanted: Source, { at, unremembered, onOpened }: Loading = {}): Promise<boolean> {
  const [source, before] = [wanted.id ? wanted : { ...wanted, id: newId() }, presentEntry()];
  const { value, diagnostic } = await openSomeLane(source, at, source.id !== before.source.id);
  if (!value) {
    useSession.setState({ failure: diagnostic && { diagnostic, source }, progress: undefined });
    return false;
  }
  const isOther = source.id !== before.source.id || source.text !== before.source.text;
  if (isOther && !unremembered) remember(before);
  useSession.setState(({ typed }) => ({
    ...value,
    source: withCaptioned(source, value),
    typed: isOther && typed === before.typed ? undefined : typed,
    failure: diagnostic && { diagnostic, source },
    progress: undefined,
  }));
  onOpened?.(value);
  return true;
}

/** If a new scenario's first lane is refused, the next one that runs opens. The answer then has both. */
async function openSomeLane(source: Source, at: Loading["at"], isNew: boolean): Promise<Answer<Opened>> {
  const [{ engine, sampler }, input] = [await walkEngine(), inputOf(source)];
  const first = await engine.open(input, source.lane, at);
  if (!isNew || source.lane !== undefined || !/^schemes\[0\]$/.test(first.diagnostic?.path ?? "")) return first;
  for (const [lane] of (await sampler.outline(input)).value?.lanes.slice(1) ?? []) {
    const { value } = await engine.open(input, lane, at);
    if (value) return { ...first, value };
  }
  return first;
}

/** Takes `text` at once, right or wrong. The picture follows, to `at`, if it is right. */
export function loadTyped(text: Source, at?: Position): void {
  const { typed, progress, snapshot } = useSession.getState();
  if (at) anchor = { at, shown: snapshot };
  // The last diagnostic stays until the next is known, so that it does not flicker.
  useSession.setState({ typed: { source: text, diagnostic: typed?.diagnostic }, failure: undefined });
  if (progress) cancelRun();
  const isLatest = (): boolean => useSession.getState().typed?.source === text;
  withEngine(async ({ source: shown, overview, snapshot }, engine) => {
    if (!isLatest()) return;
    const own = anchor?.shown === snapshot ? anchor : undefined;
    const [place, wished] = [at ?? own?.at ?? snapshot.position, anchor];
    const before = text.id === shown.id && shown.lane !== undefined ? overview : undefined;
    const { value, diagnostic } = await openLike(engine, text, before, place);
    anchor = { at: anchor && anchor !== wished ? anchor.at : place, shown: value?.snapshot ?? snapshot };
    const refused = {
      source: text,
      diagnostic: diagnostic ?? plainDiagnostic("It was stopped.", "Change it, or undo."),
    };
    useSession.setState({
      ...(value && {
        ...value,
        source: withCaptioned({ ...text, lane: before && value.overview.lane.label }, value),
        failure: undefined,
      }),
      ...(isLatest() && { typed: value ? undefined : refused }),
      progress: undefined,
    });
  });
}

function withCaptioned(source: Source, { overview }: Opened): Source {
  return { ...source, captioned: captionedAfter(source.captioned, overview) };
}

/** Opens a changed text at the lane that was open `before` or, if that has gone, at the one in its place. */
async function openLike(
  engine: Engine,
  source: Source,
  before: Overview | undefined,
  at: Position,
): Promise<Answer<Opened>> {
  const open = async (lane?: string): Promise<Answer<Opened>> => engine.open(inputOf(source), lane, at);
  const label = before?.lane.label;
  const same = await open(label);
  const index = before?.lanes.findIndex(([other]) => other === label) ?? -1;
  if (index < 0 || same.value?.overview.lanes.some(([other]) => other === label) || same.diagnostic?.line) return same;
  const first = await open();
  const lane = first.value?.overview.lanes[index]?.[0];
  const successor = index > 0 && lane !== undefined ? await open(lane) : first;
  return successor.value ? successor : first;
}
