// A table that refreshes itself is replaced whole. This keeps the reader's place in it.
const refreshed = () => document.getElementById("refreshed");
const within = (selector) => [...refreshed().querySelectorAll(selector)];
const FOCUSABLE = "a, button, input, select, summary, [tabindex]";

// Rows move, so an element is known by what it is, and not by where it is.
const nameOf = (element) =>
  [element.tagName, element.getAttribute("href") ?? element.getAttribute("aria-label") ?? element.name].join();
const namesakes = (name) => within(FOCUSABLE).filter((element) => nameOf(element) === name);

function isReaderBusy() {
  const selection = getSelection();
  const hasSelectedText = !selection.isCollapsed && selection.containsNode(refreshed(), true);
  return hasSelectedText || within("input:focus, select:focus").length > 0;
}

function notePlace() {
  const [focused] = within(":focus");
  const focusName = focused && nameOf(focused);
  return {
    top: scrollY,
    offsets: within(".scroll").map((region) => region.scrollLeft),
    unfolded: within("details").map((details) => details.open),
    focusName,
    focusNumber: namesakes(focusName).indexOf(focused),
  };
}

function returnTo(place) {
  within("details").forEach((details, number) => (details.open = place.unfolded[number] ?? details.open));
  within(".scroll").forEach((region, number) => (region.scrollLeft = place.offsets[number] ?? 0));
  if (place.focusName) {
    // A link is gone when a better run has taken its row.
    const successor = namesakes(place.focusName)[place.focusNumber] ?? within(".scroll")[0];
    successor?.focus({ preventScroll: true });
  }
  scrollTo(scrollX, place.top);
}

let readersPlace = null;
document.addEventListener("htmx:beforeRequest", (event) => {
  if (document.hidden || isReaderBusy()) event.preventDefault();
});
document.addEventListener("htmx:beforeSwap", (event) => {
  // A proxy or a sign-in may answer with another page, which must not wipe the table out.
  if (!event.detail.xhr.responseText.includes('id="refreshed"')) event.detail.shouldSwap = false;
  readersPlace = notePlace();
});
document.addEventListener("htmx:afterSwap", () => returnTo(readersPlace));
