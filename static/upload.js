// The upload form works without this script. With it, a refusal leaves the whole form as it was.
const isUpload = (event) => event.detail.requestConfig?.elt.id === "upload";
const sentences = () => document.getElementById("upload").dataset; // In the page's language.

function showError(message) {
  const box = Object.assign(document.createElement("p"), { className: "box error", textContent: message });
  document.getElementById("upload-errors").replaceChildren(box);
  box.scrollIntoView({ block: "nearest" });
}

document.addEventListener("htmx:beforeRequest", (event) => {
  if (!isUpload(event)) return;
  const form = document.getElementById("upload");
  const limit = Number(form.dataset.limit);
  if ([...form.elements.file.files].reduce((sum, file) => sum + file.size, 0) > limit) {
    event.preventDefault();
    showError(sentences().tooLarge);
  }
});

document.addEventListener("htmx:beforeSwap", (event) => {
  const { xhr } = event.detail;
  if (xhr.status === 200 && new URL(xhr.responseURL).pathname !== location.pathname) {
    event.detail.shouldSwap = false; // The list of what became of several files, or the sign-in page.
    location.assign(xhr.responseURL);
  }
});

document.addEventListener("htmx:responseError", (event) => {
  if (!isUpload(event)) return;
  const page = new DOMParser().parseFromString(event.detail.xhr.responseText, "text/html");
  const refusal = page.querySelector("#upload-errors > *");
  if (!refusal) return showError(page.querySelector("main p")?.textContent ?? sentences().noAnswer);
  document.getElementById("upload-errors").replaceChildren(refusal);
  refusal.scrollIntoView({ block: "nearest" });
});

document.addEventListener("htmx:sendError", (event) => {
  if (!isUpload(event)) return;
  showError(sentences().notSent);
});

// The receipt gets an address, the focus, and a place on the screen as its score arrives.
let followReceipt = false;
document.addEventListener("htmx:afterSettle", (event) => {
  if (event.target.id === "upload-errors") return event.target.scrollIntoView({ block: "nearest" });
  if (isUpload(event)) {
    history.replaceState(null, "", event.detail.xhr.responseURL);
    followReceipt = true;
  }
  const receipt = document.getElementById("receipt");
  if (receipt && followReceipt) {
    receipt.focus({ preventScroll: true });
    receipt.scrollIntoView({ block: "nearest" });
  }
});
for (const type of ["wheel", "touchmove", "keydown", "pointerdown"]) {
  document.addEventListener(type, () => (followReceipt = false), { passive: true });
}
