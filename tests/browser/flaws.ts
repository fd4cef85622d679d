/** Runs in the page: presses Next to the end, and lists text that overlaps, is cut off or is tiny. */
export async function flawsAtEachStep({ mostSteps, leastType = 10, stride = 1 }) {
  const flaws = new Set();
  const next = document.querySelector("[aria-label='Next step']");
  const settled = () =>
    document.querySelector("[data-settled]").dataset.settled + document.querySelector(".sentence").textContent;
  const overlap = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 3;
  // Measuring needs no painting, which would take most of the time.
  document.body.style.visibility = "hidden";
  for (let step = 0; step < mostSteps; step++) {
    const card = document.querySelector(".stage-card").getBoundingClientRect();
    const texts = [...document.querySelectorAll(".stage text")].filter(
      (text) => text.textContent && !text.closest(".traveller"),
    );
    const boxes = texts.map((text) => text.getBoundingClientRect());
    boxes.forEach((box, index) => {
      const words = texts[index].textContent;
      if (box.left < card.left || box.right > card.right || box.bottom > card.bottom) flaws.add(`outside: ${words}`);
      if (texts[index].getAttribute("font-size") < leastType) flaws.add(`tiny: ${words}`);
      const other = boxes.findIndex((other, later) => later > index && overlap(box, other));
      if (other >= 0) flaws.add(`overlap: ${words} / ${texts[other].textContent}`);
    });
    for (const part of document.querySelectorAll(
      innerWidth < 700
        ? "header, .transport"
        : "html, main, header, .step-panel, .counters, .transport, .caption, .step-details:has(.bits)",
    )) {
      if (part.scrollWidth > part.clientWidth + 1 || part.scrollHeight > part.clientHeight + 1)
        flaws.add(`overflow: ${part.className || part.tagName}`);
    }
    if (next.ariaDisabled === "true") break;
    for (let press = 0; press < stride && next.ariaDisabled !== "true"; press++) {
      const before = settled();
      next.click();
      while (settled() === before) await new Promise((resume) => setTimeout(resume));
    }
  }
  document.body.style.visibility = "";
  return [...flaws];
}
