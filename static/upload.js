// The upload form works without this script. With it, a refusal leaves the whole form as it was.
const isUpload = (event) => event.detail.requestConfig?.elt.id === "upload";
// Its data attributes hold the size limit, and the error messages in the page's language.
const uploadForm = () => document.getElementById("upload");

function showRefusal(element) {
  document.getElementById("upload-errors").replaceChildren(element);
  element.scrollIntoView({ block: "nearest" });
}

function showError(message) {
  const box = document.createElement("p");
  box.className = "box error";
  box.textContent = message;
  showRefusal(box);
}

document.addEventListener("htmx:beforeRequest", (event) => {
  if (!isUpload(event)) return;
  const form = uploadForm();
  const files = [...form.elements.file.files];
  const totalSize = files.reduce((sum, file) => sum + file.size, 0);
  if (totalSize > Number(form.dataset.limit)) {
    event.preventDefault();
    showError(form.dataset.tooLarge);
  }
});

// A redirect to another page, such as the outcome of several files or the sign-in, replaces the whole page.
document.addEventListener("htmx:beforeSwap", (event) => {
  const { xhr } = event.detail;
  if (xhr.status === 200 && new URL(xhr.responseURL).pathname !== location.pathname) {
    event.detail.shouldSwap = false;
    location.assign(xhr.responseURL);
  }
});

document.addEventListener("htmx:responseError", (event) => {
  if (!isUpload(event)) return;
  if (event.detail.xhr.status === 401) return; // forms.js says that the session has ended.
  const page = new DOMParser().parseFromString(event.detail.xhr.responseText, "text/html");
  const refusal = page.getElementById("refusal");
  if (refusal) {
    // The refusal has told the sender what changed, so sending again goes ahead.
    uploadForm().elements.seen.value = page.querySelector("#upload [name=seen]").value;
    refusal.removeAttribute("role"); // Its new place is an alert already.
    showRefusal(refusal);
  } else {
    showError(page.querySelector("main p")?.textContent ?? uploadForm().dataset.noAnswer);
  }
});

document.addEventListener("htmx:sendError", (event) => {
  if (!isUpload(event)) return;
  showError(uploadForm().dataset.notSent);
});

// After an upload the address is the receipt's. The receipt stays in focus and in view until the reader moves on.
let followReceipt = false;
document.addEventListener("htmx:afterSettle", (event) => {
  if (event.target.id === "upload-errors") {
    event.target.scrollIntoView({ block: "nearest" });
    return;
  }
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
