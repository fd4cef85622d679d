/** Known mistakes, each with what to tell the student. Their names appear in graders' tallies. */
export const mistakes = {
  "index-not-scaled": "The index counts entries, not bytes. Multiply it by the size of an entry.",
  "gpa-used-as-hpa": "That is a guest-physical address. The host’s table must translate it before memory can be read.",
  "flags-left-in-frame": "The entry’s flag bits went into your address. Clear them, and keep only the frame.",
  "frame-not-shifted": "A frame’s number is not yet an address. Multiply it by the size of a page.",
  "offset-dropped": "That is where the page starts. The offset within the page carries over unchanged.",
  "data-access-counted": "You counted the read of the data too. References are the reads that translate.",
  "data-access-left-out": "After the translation, the data itself must still be read from memory.",
  "data-left-out-of-miss": "A miss reads the data too, once its walk is over.",
  "tlb-lookup-left-out": "Every access pays for the TLB, whether it hits or misses.",
  "levels-multiplied":
    "That counts host entries for the guest’s tables only. Add the guest’s own entries, and the data’s host walk.",
  "levels-added": "The host’s table is walked once for every guest table, and again for the data.",
  "rounded-down": "A table that is only partly used still takes a whole page.",
  "leaf-tables-only": "Those are the leaf tables. Each level above needs a table too.",
  "invalid-entry-used": "The tag matches, but the entry is not valid, so the TLB misses and the table decides.",
  "fifo-for-lru": "A hit makes an entry the most recently used. You evicted the oldest arrival instead.",
  "asid-ignored": "The same page number in another process is another page, and another TLB entry.",
  "leaf-rights-only": "Rights accumulate: every entry on the way must allow the access, not just the last.",
  "stale-tlb-forgotten": "Nothing invalidated the TLB, so it still holds the old rights, and the table is not read.",
} as const;

export type Mistake = keyof typeof mistakes;
