// Students, and the keys by which they are looked up.
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";

export interface Student {
  id: string;
  name: string;
  email: string;
  /** Safe as a file's name on any system. */
  stem: string;
  /** Their name for logging in, if the roster has it beside the ID. */
  login: string;
  /** Canvas's or Moodle's own number for them, if the roster came from there. */
  siteNumber: string;
}

/** A spreadsheet drops a number's leading zeros, so they make no difference. */
export function identityOf(id: string): string {
  return id
    .normalize("NFKC")
    .trim()
    .toLowerCase()
    .replace(/^0+(?=\d+$)/, "");
}

export function stemOf(id: string): string {
  const [identity, plain] = [
    identityOf(id),
    id
      .toLowerCase()
      .replace(/[^a-z\d_-]/g, "_")
      .slice(0, 40),
  ];
  return `student-${plain}${identityOf(plain) === identity ? "" : `-${bytesToHex(sha256(utf8ToBytes(identity))).slice(0, 8)}`}`;
}

/** Without accents, which sites and archivers drop or respell. */
export function wordsOf(name: string): string[] {
  return (
    name
      .normalize("NFKD")
      .toLowerCase()
      .replace(/[\u0300-\u036f'’]/g, "")
      .match(/[\p{L}\p{M}\d]+/gu) ?? []
  );
}

/** "Ann B. Lee" is also "Lee, Ann B.", and Canvas's "leeannb". */
function spellingsOf(name: string): string[] {
  const words = wordsOf(name);
  return words.map((_, first) => [...words.slice(first), ...words.slice(0, first)].join(""));
}

/** Each key with all that have it. */
export function indexOf<T>(items: Iterable<T>, keysOf: (item: T) => string[]): Map<string, T[]> {
  const index = new Map<string, T[]>();
  for (const item of items)
    for (const key of new Set(keysOf(item).filter(Boolean))) index.get(key)?.push(item) ?? index.set(key, [item]);
  return index;
}

/** Any of what a course site may say about who sent a file. */
export interface Sender {
  /** IDs, emails or logins, the surest first. */
  accounts?: string[];
  siteNumber?: string;
  name?: string;
}

/** The same but for a middle name or an initial. */
export function isNamedAlike({ name = "" }: Sender, student: Student): boolean {
  const [shorter = [], longer = []] = [name, student.name].map(wordsOf).sort((a, b) => a.length - b.length);
  return shorter.length > 1 && shorter.every((word) => longer.includes(word));
}

export class Directory {
  readonly #ids: Map<string, Student[]>;
  readonly #labels: Map<string, Student[]>;
  readonly #logins: Map<string, Student[]>;
  readonly #siteNumbers: Map<string, Student[]>;
  readonly #names: Map<string, Student[]>;

  constructor(students: Student[]) {
    this.#ids = indexOf(students, ({ id }) => [identityOf(id)]);
    this.#labels = indexOf(students, ({ id, email, stem }) => [id, email, stem].map(identityOf));
    this.#logins = indexOf(students, ({ id, email, login }) =>
      [login, email, id].map((account) => identityOf(account.split("@")[0] ?? "")).concat(identityOf(login)),
    );
    this.#siteNumbers = indexOf(students, ({ siteNumber }) => [siteNumber]);
    this.#names = indexOf(students, ({ name }) => spellingsOf(name));
  }

  withId(id = ""): Student | undefined {
    return this.#ids.get(identityOf(id))?.[0];
  }

  /** The one student whose ID, email or stem this is. */
  labelled(label: string): Student | undefined {
    const [student, other] = this.#labels.get(identityOf(label)) ?? [];
    return this.withId(label) ?? (other ? undefined : student);
  }

  /** Several, where students share a name. */
  matching({ accounts = [], siteNumber = "", name = "" }: Sender): Student[] {
    const keys = accounts.map(identityOf);
    const letters = wordsOf(name).join("");
    const named = this.#names.get(letters);
    // Another site's number may be the same by chance.
    const numbered = this.#siteNumbers
      .get(siteNumber)
      ?.filter(
        (student) =>
          letters === "participant" || wordsOf(student.name).some((word) => word.length > 1 && letters.includes(word)),
      );
    // The part before the @ may be someone else's ID, so a name that says otherwise outweighs it.
    const mailboxes = keys
      .flatMap((key) => (key.includes("@") ? (this.#logins.get(key.split("@")[0] ?? "") ?? []) : []))
      .filter((student) => named?.includes(student) ?? true);
    return (
      [...keys.map((key) => this.#labels.get(key) ?? this.#logins.get(key)), numbered, mailboxes, named].find(
        (found) => found?.length,
      ) ?? []
    );
  }
}
