// Keeps the URL and the browser's history in step with the page, and follows them when they change.
import { answer } from "../engine/problems.ts";
import { type Source, type Version, writtenIn } from "../walk/source.ts";
import type { WalkState, WalkStore } from "../walk/store.ts";
import { type View, viewOf } from "../walk/view.ts";
import { resumeDraft } from "./drafts.ts";
import { hashOf, isEmbed } from "./links.ts";

/** Browsers refuse to change the URL much more often than this. */
const millisecondsPerWrite = 350;

/** An entry of the history holds the text as well, since the URL has only the last good version. */
interface Entry extends Version {
  view: View;
}

function storable({ attachments: _, origin: __, ...source }: Source): Source {
  return source;
}

export class AddressBar {
  readonly #store: WalkStore;
  /** So that Back changes the screen or the scenario, and undoes no edit. */
  readonly #latest = new Map<string | undefined, Version>();
  #noted: WalkState;
  #unwritten = false;
  #resting: ReturnType<typeof setTimeout> | undefined;
  #arrivals = 0;

  constructor(store: WalkStore) {
    this.#store = store;
    this.#noted = store.getState();
    store.subscribe(() => this.#note(store.getState()));
    addEventListener("popstate", () => this.arrive());
    addEventListener("beforeunload", () => this.#write());
    addEventListener("pagehide", () => this.#write());
  }

  /** Opens whatever the present entry of the history names. */
  async arrive(): Promise<void> {
    const entry: Entry | null = history.state;
    if (isEmbed(location.hash)) return location.reload();
    if (!entry?.source && !location.hash.includes("=")) return this.#write("replaceState", false);
    this.#unwritten = false;
    this.#arrivals++;
    const opened = await (entry?.source ? this.#return(entry) : followLink(this.#store, location.hash)).finally(
      () => this.#arrivals--,
    );
    // A link that failed stays in the bar, to be looked at.
    if (opened) this.#write("replaceState");
  }

  #return(entry: Entry): Promise<boolean> {
    const written = writtenIn(entry);
    const known = this.#latest.get(written.id);
    // Its traces must be fetched again.
    if (!known && (written.url || written.inside)) return followLink(this.#store, location.hash);
    if (!known) resumeDraft(written);
    return this.#store.restore(known ?? entry, entry.view);
  }

  #note(state: WalkState): void {
    const before = this.#noted;
    const parts = ["source", "typed", "snapshot", "screen", "comparison"] as const;
    if (parts.every((part) => state[part] === before[part])) return;
    this.#latest.set(writtenIn(state).id, { source: state.source, typed: state.typed });
    const isElsewhere = state.screen !== before.screen || writtenIn(state).id !== writtenIn(before).id;
    if (isElsewhere && this.#arrivals === 0) this.#write();
    this.#noted = state;
    if (this.#arrivals > 0) return;
    this.#unwritten = true;
    if (isElsewhere) this.#write("pushState");
    else if (!this.#resting) this.#write();
  }

  /** With no `method`, it writes only what is overdue. */
  #write(method?: "pushState" | "replaceState", withHash = true): void {
    if (!method && !this.#unwritten) return;
    const { source, typed } = this.#noted;
    const view = viewOf(this.#noted);
    const entry: Entry = { source: storable(source), typed: typed && { source: storable(typed.source) }, view };
    try {
      history[method ?? "replaceState"](
        entry,
        "",
        (withHash && hashOf(source, view)) || location.href.replace(/#.*/, ""),
      );
    } catch {
      // An entry has a limit of its own. The draft still holds the text.
    }
    this.#unwritten = false;
    clearTimeout(this.#resting);
    this.#resting = setTimeout(() => {
      this.#resting = undefined;
      this.#write();
    }, millisecondsPerWrite);
  }
}

async function followLink(store: WalkStore, hash: string): Promise<boolean> {
  const { follow } = await import("./following.ts");
  const { value, problem } = await answer(() => follow(hash, location.href));
  if (problem) store.report({ problem, source: { name: "The link could not be opened", text: "" } });
  return value !== undefined && store.restore(value, value.view);
}
