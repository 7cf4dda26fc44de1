// Forms work without this script. With it, sending one form keeps what was typed in the page's others, and a form
// keeps its chosen files when the session has ended.
const STORE_KEY = `unsent ${location.pathname}`;
const PROBE_MILLISECONDS = 2000;
const signedOut = document.getElementById("signed-out");

const isTick = (field) => field.type === "checkbox" || field.type === "radio";
const postedForms = () => [...document.querySelectorAll("main form[method=post]")];
const textFields = (form) => [
  ...form.querySelectorAll("textarea, select, input:not([type=hidden], [type=file], [type=password], [readonly])"),
];
const storeKeyOf = (field) => field.id || (isTick(field) ? `${field.name}=${field.value}` : field.name);

function isChanged(field) {
  if (isTick(field)) return field.checked !== field.defaultChecked;
  if (field.tagName !== "SELECT") return field.value !== field.defaultValue;
  const defaultIndex = [...field.options].findIndex((option) => option.defaultSelected);
  return field.selectedIndex !== Math.max(defaultIndex, 0);
}

function storeOtherForms(sentForm) {
  const values = {};
  for (const form of postedForms().filter((form) => form !== sentForm)) {
    const fields = textFields(form).filter((field) => "unsaved" in form.dataset || isChanged(field));
    // The text was typed over the values that this page showed, so their fingerprints go with it.
    if (fields.length && form.elements.shown) fields.push(form.elements.shown);
    for (const field of fields) values[storeKeyOf(field)] = isTick(field) ? field.checked : field.value;
  }
  sessionStorage.setItem(STORE_KEY, JSON.stringify(values));
}

function restoreForms() {
  const values = JSON.parse(sessionStorage.getItem(STORE_KEY) ?? "{}");
  sessionStorage.removeItem(STORE_KEY);
  for (const form of postedForms()) {
    for (const field of [...textFields(form), ...form.querySelectorAll("[name=shown]")]) {
      const value = values[storeKeyOf(field)];
      if (value === undefined) continue;
      field[isTick(field) ? "checked" : "value"] = value;
      field.closest("details")?.setAttribute("open", "");
    }
  }
}

function showSignedOut(form) {
  form.querySelector(".signed-out")?.remove();
  form.prepend(signedOut.content.cloneNode(true));
  form.querySelector(".signed-out").scrollIntoView({ block: "nearest" });
  form.dataset.wasSignedOut = "";
}

// Signing in has replaced the CSRF token. The page's own token still tells the site which sending this is.
function renewToken(form) {
  const token = form.elements.csrfmiddlewaretoken;
  if (!form.elements.page_token) {
    form.append(Object.assign(token.cloneNode(), { name: "page_token" }));
  }
  token.value = document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] ?? token.value;
  form.querySelector(".signed-out")?.remove();
}

async function hasSessionEnded() {
  const options = { method: "HEAD", redirect: "manual", signal: AbortSignal.timeout(PROBE_MILLISECONDS) };
  const response = await fetch(signedOut.dataset.probe, options).catch(() => null);
  return response?.type === "opaqueredirect";
}

let probedForm = null;
async function sendIfSignedIn(form, button) {
  if (await hasSessionEnded()) {
    showSignedOut(form);
    return;
  }
  probedForm = form;
  form.requestSubmit(button);
  probedForm = null;
}

function beforeSending(event) {
  const form = event.target;
  if (form.closest("header")) {
    sessionStorage.clear(); // Signing out.
    return;
  }
  if ("wasSignedOut" in form.dataset) renewToken(form);
  const hasFiles = [...form.querySelectorAll("[type=file]")].some((field) => field.files.length);
  if (hasFiles && form !== probedForm && !form.hasAttribute("hx-post")) {
    event.preventDefault();
    sendIfSignedIn(form, event.submitter);
    return;
  }
  storeOtherForms(form);
}

document.addEventListener("submit", beforeSending, { capture: true });
document.addEventListener("htmx:responseError", (event) => {
  if (event.detail.xhr.status === 401) showSignedOut(event.detail.requestConfig.elt);
});
// A page reloads itself when a job that it shows is over.
document.addEventListener("htmx:beforeOnLoad", (event) => {
  if (event.detail.xhr.getResponseHeader("HX-Refresh")) storeOtherForms(null);
});
document.addEventListener("htmx:afterSettle", (event) => {
  if (event.detail.requestConfig?.verb === "post") restoreForms();
});
restoreForms();
