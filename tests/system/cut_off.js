// Describes each link, button and field of the page that a person could not see whole, or could not press.
() => {
  const CONTROLS = "a[href], button, input, select, textarea, summary";
  // A table of figures may scroll sideways with its sorting headers and its cells' links. One with actions may not.
  const EXCEPTED = ".skip, .unseen, :is(.scroll, .prose) table:not(:has(button, input, select, textarea, summary)) a";
  const SLACK = 1; // In pixels, for rounding.

  const boxesOf = (control) => [...control.getClientRects()].filter((box) => box.width && box.height);
  const juts = (box, frame) => box.left < frame.left - SLACK || box.right > frame.right + SLACK;
  const hangs = (box, frame) => box.top < frame.top - SLACK || box.bottom > frame.bottom + SLACK;

  function isOffScreen(control) {
    const screen = { left: 0, right: document.documentElement.clientWidth };
    return boxesOf(control).some((box) => juts(box, screen));
  }

  function isClipped(control) {
    for (let parent = control.parentElement; parent !== document.body; parent = parent.parentElement) {
      const { overflowX, overflowY } = getComputedStyle(parent);
      const frame = parent.getBoundingClientRect();
      const hidesRows = ["hidden", "clip"].includes(overflowY);
      const isCut = (box) => (overflowX !== "visible" && juts(box, frame)) || (hidesRows && hangs(box, frame));
      if (boxesOf(control).some(isCut)) return true;
    }
    return control.matches("button") && control.scrollWidth > control.clientWidth + SLACK;
  }

  function isCovered(control) {
    const [before] = boxesOf(control);
    window.scrollBy(0, before.top + before.height / 2 - window.innerHeight / 2);
    const [box] = boxesOf(control);
    const onTop = document.elementFromPoint(box.left + box.width / 2, box.top + box.height / 2);
    return !control.contains(onTop);
  }

  function faultOf(control) {
    if (isOffScreen(control)) return "off screen";
    if (isClipped(control)) return "clipped";
    return isCovered(control) ? "covered" : null;
  }

  // What is folded away is a press from being seen, so it is checked too.
  const folded = [...document.querySelectorAll("details:not([open])")];
  const scrolledTo = window.scrollY;
  const faults = new Set();
  for (const isOpen of folded.length ? [false, true] : [false]) {
    folded.forEach((details) => (details.open = isOpen));
    for (const control of document.querySelectorAll(CONTROLS)) {
      const isShown = control.checkVisibility() && boxesOf(control).length;
      const fault = isShown && !control.matches(EXCEPTED) && faultOf(control);
      const name = control.textContent.trim().replace(/\s+/g, " ") || control.name;
      if (fault) faults.add(`${name.slice(0, 60)}: ${fault}`);
    }
  }
  folded.forEach((details) => (details.open = false));
  window.scrollTo(0, scrolledTo);
  return [...faults];
};
