// New locators for an element, and its outline in a screenshot.

/** What a test id locator reads, in the project whose locators are being suggested. */
let suggestedTestId = "data-testid";

methods.useTestId = (/** @type {string} */ attribute) => void (suggestedTestId = attribute);

/**
 * What a new locator should keep of an old one, and what it must not be worded by.
 * @typedef {{checks?: Checks, role?: string, within?: string[], labelled?: boolean}} Wishes
 */

/**
 * Locators that may find the element, the most robust first. Each text is tried loosely, then exactly.
 * @param {Element} element
 * @param {Checks} [checks]
 * @returns {Locator[]}
 */
function locatorsFor(element, checks) {
  const role = ariaRole(element);
  const hasRole = isAriaRole(role) && !["generic", "none", "presentation"].includes(role);
  // A locator that is worded by the value which is checked would turn a wrong value into a missing element.
  const isWordingChecked = /(^| )(text|attribute:(aria-label|title|alt|placeholder|value))( |$)/.test(checks ?? "");
  const isNameChecked = isWordingChecked && (checks !== "text" || !labelApartFromText(element));
  const name = hasRole && !isNameChecked ? withoutGlyphs(accessibleName(element)) : "";
  const isShort = (/** @type {string | null | undefined} */ text) => !!text && text.length <= 80 && !/\p{Co}/u.test(text);
  /** @type {(kind: string, text?: string | null) => Locator[]} */
  const by = (kind, text) => (text && isShort(text) ? [{ kind, value: { text } }] : []);
  const worded = [
    ...(isShort(name) ? [{ kind: "role", value: { text: role }, name: { text: name } }] : []),
    ...by("label", squeeze(labelTexts(element)[0] ?? "")),
    ...["placeholder", "alt", "title"].flatMap((attribute) => by(attribute, element.getAttribute(attribute))),
    ...(isFormField(element) || isEditingHost(element) ? [] : by("text", squeeze(fullText(element)))),
  ];
  const tag = CSS.escape(element.localName);
  const isChosen = (/** @type {string | null} */ code) => !!code && /^[a-z][a-z_-]*(\d{0,2})$/i.test(code);
  const [id, field] = [element.getAttribute("id"), element.getAttribute("name")];
  return [
    ...by("testId", element.getAttribute(suggestedTestId)).map((locator) => ({ ...locator, attribute: suggestedTestId })),
    ...worded.filter(({ kind }) => !isNameChecked && !(isWordingChecked && kind === "text")).flatMap((locator) => [locator, { ...locator, exact: true }]),
    ...(isChosen(id) ? by("css", `#${id}`) : []),
    ...(isChosen(field) ? by("css", `${tag}[name=${field}]`) : []),
    ...(hasRole && !name ? by("role", role) : []),
    ...[...element.attributes].filter(({ name, value }) => (name === "href" ? /^[\w./-]+$/ : /^[a-z-]+$/i).test(value) && PURPOSE_ATTRIBUTE.test(name)).flatMap(({ name, value }) => by("css", `${tag}[${name}="${value}"]`)),
    ...[...element.classList].filter(isChosen).slice(0, 3).flatMap((name) => by("css", `${tag}.${name}`)),
    ...(checks ? by("css", tag) : []),
  ];
}

/** The attributes that say where a control leads or what it does. */
const PURPOSE_ATTRIBUTE = /^(href|data-([\w-]+-)?(widget|action|command|cmd))$/;

/**
 * Takes off the characters with which an icon font draws before or after a name. A loose match does without them.
 * @param {string} name
 */
function withoutGlyphs(name) {
  return name.replace(/^[\p{Co}\s]+|[\p{Co}\s]+$/gu, "");
}

/**
 * Locators for the small boxes around the element that hold its caption, or the heading just above it.
 * @param {Element} element
 * @param {Checks} checks
 * @returns {Locator[]}
 */
function scopesWithWording(element, checks) {
  const text = (checks && captionOf(element)) || headingsAbove(element)[0]?.text;
  const scopes = [];
  for (let box = parentOrHost(element), depth = 0; box && text && depth < 6 && scopes.length < 2; box = parentOrHost(box), depth++) {
    const name = [...box.classList].find((name) => /^[a-z_-]+$/i.test(name));
    if (name && squeeze(fullText(box)).includes(text)) scopes.push({ kind: "css", value: { text: `${CSS.escape(box.localName)}.${name}` }, hasText: { text } });
  }
  return scopes;
}

/**
 * Locators for the boxes around the element that set it apart from its twins: its row first.
 * @param {Element} element
 * @returns {Locator[]}
 */
function scopesFor(element) {
  /** @type {Locator[]} */
  const scopes = [];
  const row = rowOf(element);
  if (row) {
    const role = ariaRole(row.element);
    const [name, child] = [row.element.classList[0], row.element.firstElementChild?.localName ?? "*"];
    const css = CSS.escape(row.element.localName) + (name ? `.${CSS.escape(name)}` : `:has(> ${CSS.escape(child)})`);
    const rows = ["row", "listitem", "article"].includes(role) ? { kind: "role", value: { text: role } } : { kind: "css", value: { text: css } };
    scopes.push(...row.cells.slice(0, 3).filter((cell) => !cell.endsWith("…")).map((text) => ({ ...rows, hasText: { text } })));
  }
  for (let box = parentOrHost(element); box && box !== document.body && scopes.length < 6; box = parentOrHost(box)) {
    if (!box.matches(`[${CSS.escape(suggestedTestId)}], [id], form, fieldset, section, main, nav, header, footer, aside, ${DIALOG_SELECTOR}`)) continue;
    scopes.push(...locatorsFor(box).filter((locator) => locator.kind !== "text" && !locator.exact).slice(0, 1));
  }
  return scopes;
}

/**
 * Locators for the nearest box around the element that has a role: with its name, and without.
 * @param {Element} element
 * @param {string | undefined} role
 * @returns {Locator[]}
 */
function scopesWithRole(element, role) {
  let box = role ? parentOrHost(element) : null;
  while (box && ariaRole(box) !== role) box = parentOrHost(box);
  if (!box || !role) return [];
  const unnamed = { kind: "role", value: { text: role } };
  return labelTexts(box).length ? [{ ...unnamed, name: { text: accessibleName(box) } }, unnamed] : [unnamed];
}

/**
 * The element's position in the tree: the last resort, which always exists.
 * @param {Element} element
 * @returns {Locator}
 */
function pathLocator(element) {
  const steps = [];
  for (let part = /** @type {Element | null} */ (element); part && part !== document.body; part = parentOrHost(part)) {
    steps.unshift(`${CSS.escape(part.localName)}:nth-of-type(${siblingNumber(part)})`);
  }
  const locator = { kind: "css", value: { text: ["body", ...steps].join(" > ") } };
  const matches = locate(locator);
  return matches.length > 1 ? { ...locator, nth: matches.indexOf(element) } : locator;
}

/**
 * The first few locators that match the element and nothing else, and where there is a choice its path as well.
 * @param {Element} element
 * @param {number} count
 * @param {Wishes} [wishes]
 */
function uniqueLocators(element, count, wishes = {}) {
  const own = locatorsFor(element, wishes.checks);
  const scopeRole = wishes.within?.at(-1);
  // In a row, words that are in the row last longer than an id or a class that happens to be unique.
  const within = [...scopesFor(element), ...scopesWithRole(element, scopeRole), ...scopesWithWording(element, wishes.checks)].flatMap((scope) => own.map((locator) => ({ ...locator, within: scope })));
  const isCss = (/** @type {Locator} */ locator) => locator.kind === "css";
  // A twin among the candidates shows at once what a search of the whole page would.
  const sameWords = (/** @type {Element | undefined} */ other) =>
    other && other !== element && ariaRole(other) === ariaRole(element) && accessibleName(other) === accessibleName(element) && !isAriaHidden(other) && fullText(other) === fullText(element);
  const hasTwin = lastCandidates.slice(0, 5).some((candidate) => sameWords(candidate.deref()));
  const all = [...own.filter((locator) => !hasTwin || !["role", "text"].includes(locator.kind)), ...within];
  const hasRole = (/** @type {Locator | undefined} */ locator, /** @type {string} */ role) => locator?.kind === "role" && locator.value.text === role;
  const drops = (/** @type {Locator} */ locator) =>
    Number(!!wishes.role && !hasRole(locator, wishes.role)) + Number(!!wishes.labelled && locator.kind !== "label") + Number(!!scopeRole && !hasRole(locator.within, scopeRole));
  const unique = [];
  for (const locator of all.sort((a, b) => drops(a) - drops(b) || Number(isCss(a)) - Number(isCss(b)))) {
    if (unique.length < count && isOnlyMatch(locator, element)) unique.push(locator);
  }
  return unique.length === count && count === 1 ? unique : [...unique, lastResort(element, wishes.role)];
}

/**
 * The element's path. If a role is to be kept, the path leads to its parent, and the role on from there.
 * @param {Element} element
 * @param {string | undefined} role
 * @returns {Locator}
 */
function lastResort(element, role) {
  const parent = parentOrHost(element);
  if (!role || !parent) return pathLocator(element);
  const locator = { kind: "role", value: { text: role }, within: pathLocator(parent) };
  const matches = locate(locator);
  if (!matches.includes(element)) return pathLocator(element);
  return matches.length > 1 ? { ...locator, nth: matches.indexOf(element) } : locator;
}

/**
 * The matches of a locator, given as JSON. Suggestions share scopes and names, and each search costs a pass over the page.
 * @type {(json: string) => Element[]}
 */
const matchesOf = perLook((json) => {
  const { hasText, ...locator } = /** @type {Locator} */ (JSON.parse(json));
  if (!hasText) return locate(locator);
  const test = textTest(hasText);
  return matchesOf(JSON.stringify(locator)).filter((element) => test(fullText(element)));
});

/**
 * @param {Locator} locator
 * @param {Element} element
 */
function isOnlyMatch({ within, ...locator }, element) {
  if (!within) return matchesOf(JSON.stringify(locator)).length === 1 && matchesOf(JSON.stringify(locator))[0] === element;
  const search = compileSearch(locator);
  const scopes = matchesOf(JSON.stringify(within));
  const hasOther = (/** @type {Element} */ scope) => search(scope).some((match) => match !== element);
  return !scopes.some(hasOther) && scopes.some((scope) => search(scope).length);
}

/** Holds some of the last candidates, by index, and finds locators for them: a choice of them for the first. */
methods.suggest = (/** @type {Wishes & {indexes: number[]}} */ { indexes, ...wishes }) =>
  indexes.flatMap((index, rank) => {
    const element = lastCandidates[index]?.deref();
    return element?.isConnected ? { held: hold(element), locators: uniqueLocators(element, rank ? 1 : 3, wishes) } : [];
  });

/** Finds locators for a held element that do not depend on its text. There are none once it has gone. */
methods.suggestUnworded = (/** @type {number} */ id) => {
  const element = methods.element(id);
  return element?.isConnected ? uniqueLocators(element, 3, { checks: "text" }) : [];
};

/** @type {Animation | undefined} */
let outlineAnimation;

/**
 * Scrolls to a held element and outlines it; null takes the outline away. An animation does that with no change
 * to the DOM, so the page's own scripts see nothing.
 */
methods.outline = (/** @type {number | null} */ id) => {
  outlineAnimation?.cancel();
  const element = /** @type {Element | undefined} */ (id === null ? undefined : methods.element(id));
  if (!element) return;
  element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  const style = { outline: "3px solid #e6007e", outlineOffset: "2px", boxShadow: "0 0 0 7px #fff, inset 0 0 0 2px #e6007e", opacity: 1 };
  outlineAnimation = element.animate([style, style], { duration: 0, fill: "forwards" });
};
