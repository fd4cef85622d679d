import type { ReactElement } from "react";
import { useWalk } from "../context.ts";
import { shortcuts } from "../keys.ts";

const glossary = [
  ["gVA", "Guest-virtual address: what a program uses. Also called a linear address."],
  ["gPA", "Guest-physical address: what the guest OS takes to be memory. On ARM, an IPA."],
  ["hPA", "Host-physical address: real memory. Also called a machine or system address."],
  ["mPA", "Under two hypervisors, what the inner one takes to be memory. In papers, an L1 physical address."],
  ["hVA", "Host-virtual address: what an emulator, an ordinary process, uses."],
  ["L4 to L1", "Table levels, root to leaf. On x86-64: PML4, PDPT, PD and PT."],
  ["Guest table", "Maps gVA to gPA. Drawn as a blue square."],
  ["Host table", "Maps gPA to hPA: EPT, NPT, stage 2 or G-stage. An orange circle."],
  ["Shadow table", "Maps gVA straight to hPA, and belongs to the hypervisor. A purple hexagon."],
  ["Twin table", "Under TPT, the guest’s copy of its table, with hPAs. Its tags are green diamonds."],
  ["Folded table", "Under two hypervisors, maps gPA straight to hPA. In KVM, EPT02. A purple hexagon."],
  ["TEA", "Under DMT, a region’s leaf tables side by side. A region is also called a VMA."],
  ["Window", "Under HSPT, the hVAs that mirror one guest process. In the paper, a GDVAS."],
  ["Guest RAM", "An emulator’s mapping of the guest’s physical memory. In the paper, the SGPS."],
  ["MMT", "An emulator’s memory mapping table, from gPA to hVA."],
  ["Reference", "One memory read by the translation hardware."],
  ["Walk cache", "Remembers where tables are. Also called a PWC or paging-structure cache."],
  ["VM exit", "The guest stops and the hypervisor runs. Exits and faults are red."],
  ["ASID", "Tags TLB entries by process. On x86, a PCID."],
];

export function HelpPage(): ReactElement {
  const { preferences, setPreferences } = useWalk();
  return (
    <div className="scrolls help">
      <div>
        <h3>Keys</h3>
        <label>
          <input
            type="checkbox"
            checked={preferences.letterKeys}
            onChange={(event) => setPreferences({ letterKeys: event.target.checked })}
          />{" "}
          Single letters are shortcuts
        </label>
        <Terms terms={shortcuts.map(({ shown, does }) => [shown, does])} />
      </div>
      <div>
        <h3>Words</h3>
        <Terms terms={glossary} />
      </div>
    </div>
  );
}

function Terms({ terms }: { terms: string[][] }): ReactElement {
  return (
    <dl>
      {terms.map(([term, meaning]) => (
        <div key={term}>
          <dt>{term}</dt>
          <dd>{meaning}</dd>
        </div>
      ))}
    </dl>
  );
}
