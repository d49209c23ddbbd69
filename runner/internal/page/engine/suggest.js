// New locators for an element, and its outline in a screenshot.

/** What a test id locator reads, in the project whose locators are being suggested. */
let suggestedTestId = "data-testid";

methods.useTestId = (/** @type {string} */ attribute) => void (suggestedTestId = attribute);

/**
 * What a new locator should keep of an old one, and what it must not be worded by.
 * @typedef {{checks?: Checks, role?: string, within?: string[], labelled?: boolean}} Wishes
 */

/** @type {(text: string) => Locator} */
const byCss = (text) => ({ kind: "css", value: { text } });

/** @type {(text: string) => Locator} */
const byRole = (text) => ({ kind: "role", value: { text } });

/** @param {string | null | undefined} text */
function isQuotable(text) {
  return !!text && text.length <= 80 && !/\p{Co}/u.test(text);
}

/**
 * The classes that a person has named, and that need no escape.
 * @param {Element} element
 */
function plainClasses(element) {
  return [...element.classList].filter((name) => /^[a-z_][a-z_-]*$/i.test(name));
}

/**
 * A locator that is worded by the value which is checked would turn a wrong value into a missing element.
 * @param {Checks} [checks]
 */
function checksWording(checks) {
  return /(^| )(text|attribute:(aria-label|title|alt|placeholder|value))( |$)/.test(checks ?? "");
}

/**
 * Locators that may find the element, the most robust first. Each text is tried loosely, then exactly.
 * @param {Element} element
 * @param {Checks} [checks]
 * @returns {Locator[]}
 */
function locatorsFor(element, checks) {
  const role = ariaRole(element);
  const hasRole = isAriaRole(role) && !["generic", "none", "presentation"].includes(role);
  const isWordingChecked = checksWording(checks);
  const isNameChecked = isWordingChecked && (checks !== "text" || !labelApartFromText(element));
  const name = hasRole && !isNameChecked ? withoutGlyphs(accessibleName(element)) : "";
  /** @type {(kind: string, text?: string | null) => Locator[]} */
  const by = (kind, text) => (text && isQuotable(text) ? [{ kind, value: { text } }] : []);
  const worded = [
    ...(isQuotable(name) ? [{ ...byRole(role), name: { text: name } }] : []),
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
    ...(isChosen(field) ? by("css", `${tag}[name=${field}]`) : NESTED_FIELD.test(field ?? "") ? by("css", `${tag}[name="${field}"]`) : []),
    ...(hasRole && !name ? by("role", role) : []),
    ...[...element.attributes].filter(({ name, value }) => (name === "href" ? /^[\w./-]+$/ : /^[a-z-]+$/i).test(value) && PURPOSE_ATTRIBUTE.test(name)).flatMap(({ name, value }) => by("css", `${tag}[${name}="${value}"]`)),
    ...[...element.classList].filter(isChosen).slice(0, 3).flatMap((name) => by("css", `${tag}.${name}`)),
    ...(checks ? by("css", tag) : []),
  ];
}

/** The name of a field in a record, as `user[month]` or `user.month`. One with a number counts rows. */
const NESTED_FIELD = /^[a-z][a-z_.[\]-]*$/i;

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
    const name = plainClasses(box)[0];
    if (name && squeeze(fullText(box)).includes(text)) scopes.push({ ...byCss(`${CSS.escape(box.localName)}.${name}`), hasText: { text } });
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
    const rows = ["row", "listitem", "article"].includes(role) ? byRole(role) : byCss(css);
    scopes.push(...row.cells.slice(0, 3).filter((cell) => !cell.endsWith("…")).map((text) => ({ ...rows, hasText: { text } })));
  }
  for (let box = parentOrHost(element); box && box !== document.body && scopes.length < 6; box = parentOrHost(box)) {
    if (!box.matches(`[${CSS.escape(suggestedTestId)}], [id], form, fieldset, section, main, nav, header, footer, aside, ${DIALOG_SELECTOR}`)) continue;
    scopes.push(...locatorsFor(box).filter((locator) => locator.kind !== "text" && !locator.exact).slice(0, 1));
  }
  return scopes;
}

/**
 * @param {Element} element
 * @param {string} role
 */
function boxWithRole(element, role) {
  let box = parentOrHost(element);
  while (box && ariaRole(box) !== role) box = parentOrHost(box);
  return box;
}

/**
 * The locators alone and within each scope. Where the role of a box is wished, only those that go through it.
 * @param {Element} element
 * @param {Locator[]} locators
 * @param {Locator[]} scopes
 * @param {Wishes} wishes
 * @returns {Locator[]}
 */
function inScopes(element, locators, scopes, { within }) {
  const inside = (/** @type {Locator} */ scope) => locators.map((locator) => ({ ...locator, within: scope }));
  const role = within?.at(-1);
  const box = role && boxWithRole(element, role);
  if (!role || !box) return [...locators, ...scopes.flatMap(inside)];
  const bare = byRole(role);
  const named = labelTexts(box).length ? [{ ...bare, name: { text: accessibleName(box) } }] : [];
  const chains = scopes.flatMap((scope) => [{ ...scope, within: bare }, { ...bare, within: scope }]);
  return [...scopes.filter((scope) => asksForRole(scope, role)), ...named, bare, ...chains].flatMap(inside);
}

/**
 * @param {Locator} locator
 * @param {string} role
 */
function asksForRole(locator, role) {
  return locator.kind === "role" && locator.value.text === role;
}

/**
 * Those of an element's own locators that keep what is wished.
 * @param {Locator[]} own
 * @param {Wishes} wishes
 */
function wishedLocators(own, { role, labelled }) {
  if (!role) return own.filter((locator) => !labelled || locator.kind === "label");
  const byItsRole = own.filter((locator) => asksForRole(locator, role));
  return byItsRole.length ? byItsRole : [byRole(role)];
}

/**
 * The first few locators that match the element and nothing else by its own name or code, alone or in its row or section.
 * @param {Element} element
 * @param {Locator[]} own the element's locators that keep what is wished
 * @param {number} count
 * @param {Wishes} [wishes] those that the element can meet
 */
function namedLocators(element, own, count, wishes = {}) {
  const all = inScopes(element, own, [...scopesFor(element), ...scopesWithWording(element, wishes.checks)], wishes);
  // A twin among the candidates shows at once what a search of the whole page would.
  const sameWords = (/** @type {Element | undefined} */ other) =>
    other && other !== element && ariaRole(other) === ariaRole(element) && accessibleName(other) === accessibleName(element) && !isAriaHidden(other) && fullText(other) === fullText(element);
  const hasTwin = lastCandidates.slice(0, 5).some((candidate) => sameWords(candidate.deref()));
  const open = all.filter((locator) => !hasTwin || locator.within || !["role", "text"].includes(locator.kind));
  // In a row, words that are in the row last longer than an id or a class that happens to be unique.
  return firstUnique(open.sort((a, b) => Number(a.kind === "css") - Number(b.kind === "css")), element, count);
}

/**
 * @param {Locator[]} locators
 * @param {Element} element
 * @param {number} count
 */
function firstUnique(locators, element, count) {
  const unique = [];
  for (const locator of locators) {
    if (unique.length < count && isOnlyMatch(locator, element)) unique.push(locator);
  }
  return unique;
}

/**
 * The first few locators that match the element and nothing else, and where there is a choice its position as well.
 * Each keeps what is wished, if the element has it.
 * @param {Element} element
 * @param {number} count
 * @param {Wishes} [asked]
 */
function uniqueLocators(element, count, { checks, role, labelled, within } = {}) {
  const all = locatorsFor(element, checks);
  const wishes = {
    checks,
    role: role === ariaRole(element) && !isAriaHidden(element) ? role : undefined,
    labelled: labelled && all.some((locator) => locator.kind === "label"),
    within: within?.slice(-1).filter((scopeRole) => boxWithRole(element, scopeRole)),
  };
  const own = wishedLocators(all, wishes);
  const unique = namedLocators(element, own, count, wishes);
  if (unique.length < count) {
    const byCode = wishes.role || wishes.labelled ? [] : [...own.filter((locator) => locator.kind === "css"), byCss(CSS.escape(element.localName))];
    const narrowed = checksWording(checks) || !byCode.length ? [] : [...withContent(element, byCode), ...(checks ? [] : locatorsByIcon(element))];
    const boxes = scopesWithCode(element);
    const inBoxes = inScopes(element, [...own, ...narrowed, ...byCode.slice(-1)], boxes, wishes).filter((locator) => locator.within);
    unique.push(...firstUnique([...inScopes(element, narrowed, [], wishes), ...inBoxes], element, count - unique.length));
  }
  return unique.length === count && count === 1 ? unique : [...unique, ...locatorsByPosition(element, own, wishes)];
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
