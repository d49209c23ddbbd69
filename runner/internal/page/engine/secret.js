// Which fields hold secrets. Every kind of suite, every snapshot and the recorder ask here.

/** A field stays secret when a "Show" button turns it into plain text. */
const secretFields = new WeakSet();
/** The ids and names of password fields, for a "Show" button that puts a new element in the old one's place. */
const passwordKeys = new Set();

const secretAutocomplete = /\b(current-password|new-password|one-time-code|cc-number|cc-csc)\b/i;
const secretWords = [
  "pass(word|wd|phrase|code)|pwd|secret|token|pin|t?otp|cv[vc]|csc|(card|cc) ?(number|num|no)|(api|secret|private|access) ?key",
  "(one time|verification|security|authentication|auth|recovery|backup|sms|mfa|2fa) ?code",
].join("|");
/** A name or a label that ends in one of those words: "New password" does, and "Password hint" does not. */
const secretName = new RegExp(`(^| )(${secretWords})( ?(\\d|confirm|confirmation|again|repeat|input|field|show|hide))*$`);
const isTextEntry = oneOf("text tel number textarea");

/**
 * Whether what is typed into the element must not be shown.
 * @param {Element} element
 */
function isSecret(element) {
  const secret =
    secretFields.has(element) ||
    element.matches("input[type=password i]") ||
    secretAutocomplete.test(element.getAttribute("autocomplete") ?? "") ||
    isNamedLikeASecret(element) ||
    !["", "none"].includes(styleOf(element).getPropertyValue("-webkit-text-security"));
  if (secret) secretFields.add(element);
  return secret;
}

/** @param {Element} element */
function isNamedLikeASecret(element) {
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) || !isTextEntry(element.type)) return false;
  if (keysOf(element).some((key) => passwordKeys.has(key))) return true;
  const names = [element.id, element.name, element.placeholder, element.getAttribute("aria-label")];
  for (const label of element.labels ?? []) names.push(label.textContent);
  return names.some((name) => {
    const words = (name ?? "").replace(/\(.*\)/, "").replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase().match(/[a-z0-9]+/g) ?? [];
    return words.length <= 6 && secretName.test(words.join(" ")); // a longer one is a sentence that mentions a password
  });
}

/** @param {Element} field */
function keysOf(field) {
  return ["id", "name"].filter((key) => field.getAttribute(key)).map((key) => `${key}=${field.getAttribute(key)}`);
}

/**
 * Remembers the password fields near an element that is about to be acted on, since the action may reveal them.
 * @param {Element} element
 */
function notePasswordFields(element) {
  for (const root of new Set([element.getRootNode(), document])) {
    for (const field of /** @type {ParentNode} */ (root).querySelectorAll("input[type=password i]")) {
      secretFields.add(field);
      for (const key of keysOf(field)) passwordKeys.add(key);
    }
  }
}

/**
 * Whether the element's text includes that of a secret field.
 * @param {Element} element
 */
function holdsSecret(element) {
  return isSecret(element) || selectDeep(element, "textarea, [contenteditable]").some(isSecret);
}
