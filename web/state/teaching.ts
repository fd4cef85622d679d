// A teacher's problem sets. They are stored, so later releases must still read them.

import { createStore, del, get, set } from "idb-keyval";
import { create } from "zustand";
import { questionAbout } from "../../lib/coursework/ask-about.ts";
import type { ProseMarks } from "../../lib/coursework/prose.ts";
import { rosterIn } from "../../lib/coursework/roster.ts";
import { freshSalt, type ProblemSet, papersKey, partsOf, setAmong } from "../../lib/coursework/set.ts";
import { templateIn } from "../../lib/coursework/template.ts";
import { entriesOfZip, isZip } from "../../lib/coursework/zips.ts";
import { answer } from "../../lib/engine/errors.ts";
import { wholeText } from "../../lib/engine/file-text.ts";
import { newId } from "../../lib/engine/ids.ts";
import { type JsonObject, objectIn } from "../../lib/engine/json.ts";
import { treeOf } from "../../lib/engine/syntax.ts";
import { showScreen } from "./navigation.ts";
import { reportFailure, useSession } from "./session.ts";
import { createStored } from "./stored.ts";
import { loadCore } from "./workers/client.ts";

export interface TaughtSet extends ProblemSet {
  /** The template as it was when its handouts were last saved. */
  issued?: JsonObject;
  prose: ProseMarks;
}

export const stages = ["Build", "Hand out", "Mark"] as const;
export const teachingKey = "pagewalk.teaching.1";

export const useSets = createStored<{ sets: Record<string, TaughtSet> }>("localStorage", teachingKey, { sets: {} });

/** Where this tab is: which set, which stage, and which part is unfolded. */
export const useTeachingPlace = createStored<{ open?: string; stage: (typeof stages)[number]; part?: number }>(
  "sessionStorage",
  "pagewalk.teaching.place",
  { stage: "Build" },
);

/** What was handed in, by set. It is in IndexedDB too, where the browser allows that. */
export const useHandedIn = create<Record<string, File[] | undefined>>(() => ({}));
const database = createStore("pagewalk-teaching", "submissions");
const inDatabase = <T>(task: () => Promise<T>): Promise<T | undefined> =>
  Promise.resolve()
    .then(task)
    .catch(() => undefined);

function openIdIn(sets: Record<string, TaughtSet>, open: string | undefined): string | undefined {
  return open !== undefined && sets[open] ? open : Object.keys(sets).at(-1);
}

export function useOpenSet(): [id: string, TaughtSet] | undefined {
  const { sets } = useSets();
  const id = openIdIn(
    sets,
    useTeachingPlace((place) => place.open),
  );
  return id === undefined ? undefined : [id, sets[id] as TaughtSet];
}

function openId(): string {
  return openIdIn(useSets.getState().sets, useTeachingPlace.getState().open) ?? addSet();
}

export function changeSet(id: string, change: (held: TaughtSet) => Partial<TaughtSet>): void {
  useSets.setState(({ sets }) => (sets[id] ? { sets: { ...sets, [id]: { ...sets[id], ...change(sets[id]) } } } : {}));
}

export function addSet(given: Partial<TaughtSet> = {}): string {
  const [id, { sets }] = [newId(), useSets.getState()];
  let number = 1;
  while (Object.values(sets).some(({ template }) => template.assignment === `homework-${number}`)) number++;
  const blank = { version: 1, assignment: `homework-${number}`, title: `Homework ${number}`, parts: [] };
  const template = { ...(given.template ?? blank), salt: given.template?.salt ?? freshSalt() };
  useSets.setState({ sets: { ...sets, [id]: { roster: "", prose: {}, ...given, template } } });
  useTeachingPlace.setState({ open: id, stage: "Build", part: undefined });
  return id;
}

export function removeSet(id: string): void {
  useSets.setState(({ sets: { [id]: _, ...sets } }) => ({ sets }));
  setHandedIn(id, []);
}

export function addPart(part: JsonObject, id = openId()): void {
  changeSet(id, ({ template }) => {
    useTeachingPlace.setState({ stage: "Build", part: partsOf(template).length });
    return { template: { ...template, parts: [...partsOf(template), part] } };
  });
}

/** Makes a question of the step that is open in Walk. */
export async function askAboutThis(): Promise<void> {
  await loadCore();
  const state = useSession.getState();
  const { value, diagnostic } = await answer(async () => questionAbout(state));
  reportFailure(diagnostic && { diagnostic, source: { name: state.source.name, text: "" } });
  if (!value) return;
  addPart(value);
  showScreen("Teach");
}

export function setHandedIn(id: string, files: File[]): void {
  useHandedIn.setState({ [id]: files });
  inDatabase(() => (files.length > 0 ? set(id, files, database) : del(id, database)));
}

export async function recallHandedIn(id: string): Promise<void> {
  const files = await inDatabase(() => get<File[]>(id, database));
  useHandedIn.setState((held) => ({ [id]: held[id] ?? files ?? [] }));
}

/** A set that is here already is opened, with its marks for prose. */
function openSet(text: string, roster: string): void {
  const { salt } = templateIn(text);
  const template = objectIn(treeOf(text)?.value);
  const [known] =
    Object.entries(useSets.getState().sets).find(([, held]) => papersKey(held.template) === papersKey(template)) ?? [];
  if (known === undefined) addSet({ template, roster, issued: salt === undefined ? undefined : template });
  else {
    changeSet(known, (held) => ({ roster: held.roster || roster }));
    useTeachingPlace.setState({ open: known });
  }
}

/** Returns false if it is something that was handed in. */
async function takeSetOrRoster(file: File): Promise<boolean> {
  if (await isZip(file)) {
    const entries = await entriesOfZip(file);
    const saved = await setAmong(entries);
    const isWorkbook = entries.some(({ path }) => /^(\[Content_Types\]\.xml|mimetype)$/.test(path));
    if (saved) openSet(...saved);
    if (isWorkbook) rosterIn(await file.slice(0, 4).text());
    return saved !== undefined;
  }
  const text = await wholeText(file);
  if (/"pagewalk"\s*:\s*"problems"/.test(text)) return false;
  if (/^\s*(\/[/*]|\{)/.test(text)) openSet(text, "");
  else {
    rosterIn(text);
    changeSet(openId(), () => ({ roster: text }));
    useTeachingPlace.setState({ stage: "Hand out" });
  }
  return true;
}

/** Copies, since a file may move while its marks are wanted. Two students' files may have one name, so both are kept. */
async function withCopiesOf(files: File[], held: File[]): Promise<File[]> {
  const byName = new Map(held.map((file) => [file.name, file]));
  for (const file of files) {
    let name = file.name;
    for (let number = 2; byName.has(name); number++) name = file.name.replace(/(\.\w+)?$/, ` (${number})$1`);
    byName.set(name, new File([await file.arrayBuffer()], name, { lastModified: file.lastModified }));
  }
  return [...byName.values()];
}

/** A saved set, a template, a roster, or submissions. Those are added to the ones that are there. */
export async function takeTeachingFiles(files: File[]): Promise<boolean> {
  await loadCore();
  reportFailure(undefined);
  const [handedIn, isMarking] = [[] as File[], useTeachingPlace.getState().stage === "Mark"];
  for (const file of files) {
    // Among many submissions, a broken one is a result and no error.
    const { value: isTaken, diagnostic } =
      isMarking && files.length > 2 ? { value: false } : await answer(() => takeSetOrRoster(file));
    if (diagnostic)
      reportFailure({ diagnostic: { ...diagnostic, file: file.name }, source: { name: file.name, text: "" } });
    else if (!isTaken) handedIn.push(file);
  }
  if (handedIn.length === 0) return !useSession.getState().failure;
  const id = openId();
  await recallHandedIn(id);
  setHandedIn(id, await withCopiesOf(handedIn, useHandedIn.getState()[id] ?? []));
  useTeachingPlace.setState({ stage: "Mark" });
  return true;
}
