// Keeps the URL and the browser's history in step with the page, and follows them when they change.

import { create } from "zustand";
import { answer } from "../../lib/engine/errors.ts";
import { newId } from "../../lib/engine/ids.ts";
import { hashOf, isEmbed } from "../../lib/scenario/links.ts";
import { type Version, writtenIn } from "../../lib/scenario/source.ts";
import type { View } from "../../lib/scenario/view.ts";
import { useCompare } from "./compare.ts";
import { resumeDraft } from "./drafts.ts";
import { useLab } from "./lab.ts";
import { presentView, useNavigation } from "./navigation.ts";
import { restore } from "./opening.ts";
import { reportFailure, useSession } from "./session.ts";
import { createStored } from "./stored.ts";
import type { StoredSource, StoredVersion } from "./stored-sources.ts";
import { revivedVersion, storedVersion } from "./stored-sources.ts";
import { useViews } from "./views.ts";
import { cancelRun } from "./walk-engine.ts";

/** Browsers refuse to change the URL much more often than this. */
const millisecondsPerWrite = 350;

/** An entry of the history holds the text as well, since the URL has only the last good version. */
interface Entry extends StoredVersion {
  key: string;
  view: View;
}

/** The present entry as it is now. The history's own copy may be up to one write behind, and a reload would find that. */
const useLatestText = createStored<{ version?: StoredVersion }>("sessionStorage", "pagewalk.text", {});
const useLatestView = createStored<{ key?: string; view?: View }>("sessionStorage", "pagewalk.view", {});

/** Set while the page opens what its address names, so that no other scenario is taken for that. */
export const useArrival = create<{ stop?: AbortController }>(() => ({}));

/** By a scenario's id, so that Back changes the screen or the scenario, and undoes no edit. */
const latest = new Map<string | undefined, Version>();
let noted: Version & { view: View };
let isUnwritten = false;
let resting: ReturnType<typeof setTimeout> | undefined;
let arrivals = 0;
let entryKey = newId();

/** Starts to follow, and opens what the address names. */
export function followAddressBar(): Promise<void> {
  noted = presentPage();
  // One change may touch several stores, and makes one entry.
  for (const store of [useSession, useNavigation, useCompare, useViews, useLab])
    store.subscribe(() => queueMicrotask(note));
  addEventListener("popstate", () => openAddress(false));

  addEventListener("pagehide", () => write());
  return openAddress(true);
}

function presentPage(): Version & { view: View } {
  const { source, typed } = useSession.getState();
  return { source, typed, view: presentView() };
}

/** Whoever `isNew` to the page never saw the opening example, so Undo must not lead to it. */
async function openAddress(isNew: boolean): Promise<void> {
  const entry: Entry | undefined = history.state ?? (isNew ? entryBeforeReload() : undefined);
  if (isEmbed(location.hash)) return location.reload();
  if (!entry?.source && !location.hash.includes("=")) return write("replaceState", false);
  entryKey = entry?.key ?? newId();
  if (!entry) useLatestView.setState({ key: undefined });
  const stop = new AbortController();
  stop.signal.addEventListener("abort", cancelRun);
  if (isNew || !entry?.source) useArrival.setState({ stop });
  isUnwritten = false;
  arrivals++;
  const isOpen = await (entry?.source
    ? returnTo(upToDate(entry), isNew, stop.signal)
    : followLink(isNew, stop.signal)
  ).finally(() => {
    arrivals--;
    if (useArrival.getState().stop === stop) useArrival.setState({ stop: undefined });
  });
  // A link that failed stays in the bar, to be looked at.
  if (isOpen) write("replaceState");
}

/** Chromium loses an entry's state if it is replaced while a reload is under way. */
function entryBeforeReload(): Entry | undefined {
  const [{ version }, { key, view }] = [useLatestText.getState(), useLatestView.getState()];
  const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return arrival?.type === "reload" && version && key && view ? { ...version, key, view } : undefined;
}

const writtenSource = ({ source, typed }: StoredVersion): StoredSource => typed?.source ?? source;

function upToDate(entry: Entry): Entry {
  const [{ version }, { key, view = entry.view }] = [useLatestText.getState(), useLatestView.getState()];
  const isSame = key === entry.key && version && writtenSource(version).id === writtenSource(entry).id;
  return isSame ? { ...entry, typed: undefined, ...version, view } : entry;
}

async function returnTo(entry: Entry, isNew: boolean, stop: AbortSignal): Promise<boolean> {
  const written = writtenSource(entry);
  const known = latest.get(written.id);
  // Its traces must be fetched again.
  if (!known && (written.url || written.inside)) return followLink(isNew, stop, entry);
  if (!known) resumeDraft(written);
  return restore(known ?? (await revivedVersion(entry)), entry.view, isNew);
}

async function followLink(isNew: boolean, stop: AbortSignal, entry?: Entry): Promise<boolean> {
  const { follow } = await import("./following.ts");
  const { value, diagnostic } = await answer(() => follow(location.hash, location.href, stop));
  if (diagnostic) reportFailure({ diagnostic, source: { name: "The link could not be opened", text: "" } });
  if (!value || stop.aborted) return false;
  return restore({ source: { ...value.source, id: entry?.source.id } }, entry?.view ?? value.view, isNew);
}

function note(): void {
  const [before, now] = [noted, presentPage()];
  if (
    now.source === before.source &&
    now.typed === before.typed &&
    JSON.stringify(now.view) === JSON.stringify(before.view)
  )
    return;
  latest.set(writtenIn(now).id, now);
  const isElsewhere = now.view.screen !== before.view.screen || writtenIn(now).id !== writtenIn(before).id;
  if (isElsewhere && arrivals === 0) write();
  noted = now;
  if (isElsewhere && arrivals === 0) entryKey = newId();
  if (now.source !== before.source || now.typed !== before.typed)
    useLatestText.setState({ version: storedVersion(now) });
  useLatestView.setState({ key: entryKey, view: now.view });
  if (arrivals > 0) return;
  isUnwritten = true;
  if (isElsewhere) write("pushState");
  else if (!resting) write();
}

/** With no `method`, it writes only what is overdue. */
function write(method?: "pushState" | "replaceState", withHash = true): void {
  if (!method && !isUnwritten) return;
  const { source, view } = noted;
  const entry: Entry = { ...storedVersion(noted), view, key: entryKey };
  try {
    history[method ?? "replaceState"](
      entry,
      "",
      (withHash && hashOf(source, view)) || location.href.replace(/#.*/, ""),
    );
  } catch {
    // An entry has a limit of its own. The draft still holds the text.
  }
  isUnwritten = false;
  clearTimeout(resting);
  resting = setTimeout(() => {
    resting = undefined;
    write();
  }, millisecondsPerWrite);
}
