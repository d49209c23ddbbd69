// What healing may know of an element whose value an assertion checks.

/**
 * How many runs of text the element holds, up to a few.
 * @param {Element} element
 */
function textRunCount(element) {
  return textPieces(element, 6).length || (element.textContent?.trim() ? 1 : 0);
}

/** The traits that show each attribute. */
const TRAITS_OF_ATTRIBUTE = new Map(Object.entries({ href: ["href"], class: ["class", "icon"], src: ["icon"], id: ["id"], name: ["field"], type: ["type"], placeholder: ["text"] }));

/**
 * The traits without what an assertion checks, so that its element is never chosen for having the right value.
 * @param {Traits} traits
 * @param {Element} element
 * @param {Checks} checks
 * @returns {Traits}
 */
function withoutChecked(traits, element, checks) {
  if (!checks) return traits;
  const isField = element.matches(FIELD_SELECTOR);
  const naming = isField ? (labelTexts(element).length ? ["aria-label"] : ["placeholder", "title"]) : ["aria-label", "title", "alt", "value"];
  const hidden = checks.split(" ").flatMap((check) => {
    const [aspect, attribute = ""] = check.split(":");
    if ((aspect === "text" && !isField) || naming.includes(attribute)) return ["name", "text"];
    return attribute.startsWith("data-") ? ["action"] : (TRAITS_OF_ATTRIBUTE.get(attribute) ?? []);
  });
  // A key may be the checked value in another spelling.
  const values = checks.split(" ").map((check) => nameKey((element.getAttribute(check.split(":")[1] ?? "") ?? ownText(element)).toLowerCase()));
  const keys = /** @type {string[]} */ (traits.keys).filter((key) => !values.some((value) => value.includes(nameKey(key.toLowerCase()))));
  const texts = checks.split(" ").includes("text") && !isField ? 1 + textRunCount(element) : 0;
  /** @type {Traits} */
  const kept = { ...traits, keys, texts, ...Object.fromEntries(hidden.map((trait) => [trait, ""])) };
  return kept.name || isField || checks.includes("aria-label") ? kept : { ...kept, caption: captionOf(element) };
}
