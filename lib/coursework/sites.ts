// What course sites write about a submission: in its path, or in a file beside it. A student cannot forge that.
import type { Sender } from "./students.ts";

export interface Receipt {
  /** Several for a group. */
  senders: Sender[];
  /** Grows from one attempt to the next. */
  attempt?: number;
  /** What is left of the name, which the student chose. */
  chosen: string;
}

const moodle = /^(.*)_(\d+)_assignsubmission_[a-z]+_?(.*)$/;
const blackboard = /^(.*)_attempt_(\d{4}(?:-\d\d){5})_?(.*)$/;
const brightspace = /^\d+-\d+ - (.+?) - (\w+ \d+, \d{4}) (\d{1,2}?)(\d\d) ([AP]M)(?: - )?(.*)$/;
const canvas = /^(.+?)_(?:late_)?(\d+)_(\d{3,})_(.+)$/i;

/** Blackboard adds a text file to every attempt. */
export function isCoverNote(name: string): boolean {
  return blackboard.exec(name)?.[3] === ".txt";
}

/** From the name of one folder or file. The sites' own numbers are never taken for IDs. */
export function receiptIn(name: string): Receipt | undefined {
  const [, fullName, participant, original = ""] = moodle.exec(name) ?? [];
  if (fullName !== undefined) {
    // Some sites add the ID or the email to the name.
    const accounts = fullName.split(/[_ ]/).filter((word) => /\d{4}|@/.test(word));
    const bare = accounts.reduce((rest, account) => rest.replace(account, ""), fullName);
    return { senders: [{ accounts, name: bare, siteNumber: participant }], chosen: original };
  }
  const [, titled, time = "", uploaded = ""] = blackboard.exec(name) ?? [];
  if (titled !== undefined) {
    // The title and the login may both hold underscores.
    const accounts = titled.split("_").map((_, first, words) => words.slice(first).join("_"));
    return { senders: [{ accounts }], attempt: Number(time.replaceAll("-", "")), chosen: uploaded };
  }
  const [, person, day, hour, minute, half, own = ""] = brightspace.exec(name) ?? [];
  if (person !== undefined)
    return { senders: [{ name: person }], attempt: Date.parse(`${day} ${hour}:${minute} ${half} UTC`), chosen: own };
  const [, sortName, user, attachment, chosen = ""] = canvas.exec(name) ?? [];
  if (sortName !== undefined) {
    const accounts = /\d/.test(sortName) ? [sortName] : [];
    return { senders: [{ accounts, name: sortName, siteNumber: user }], attempt: Number(attachment), chosen };
  }
  return /^submission_\d+$/.test(name) ? { senders: [], chosen: "" } : undefined;
}

export const gradescopeIndex = "submission_metadata.yml";

/** Gradescope's export has a folder for each submission, and lists who sent each. The result is by the folder's name. */
export function gradescopeReceipts(index: string): [string, Receipt][] {
  return [...index.replaceAll("\r", "").matchAll(/^(submission_(\d+)):\n((?: .*\n?|\n)*)/gm)].map(
    ([, folder = "", number, entry = ""]) => {
      const submitters = /^ {2}:submitters:\n((?: {2}[- ] .*\n?)*)/m.exec(entry)?.[1] ?? "";
      const senders = submitters
        .split(/^ +- /m)
        .slice(1)
        .map((submitter) => {
          const field = (key: string): string =>
            new RegExp(`:${key}: *["']?(.*?)["']?$`, "m").exec(submitter)?.[1] ?? "";
          return { accounts: [field("sid"), field("email")], name: field("name") };
        });
      return [folder, { senders, attempt: Number(number), chosen: "" }];
    },
  );
}
