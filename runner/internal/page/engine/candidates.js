// The look that healing takes at the page when a locator is dead.

const CANDIDATE_LIMIT = 60;

/**
 * It mirrors `hint` in package heal.
 * @typedef {object} Hint
 * @property {string} name
 * @property {string[]} [codes]
 * @property {string[]} [row]
 * @property {string} [caption]
 * @property {string} [near]
 * @property {string} [tag]
 * @property {string} [path]
 * @property {string[]} [says]
 * @property {Checks} [checks]
 * @property {string[]} [roles]
 * @property {boolean} [ambiguous]
 */

/**
 * A quick measure of how well an element fits the hint. It only decides which elements get a closer look.
 * @param {Hint} hint
 * @returns {(element: Element, isControl: boolean) => number}
 */
function roughFit(hint) {
  const wordsOf = (/** @type {string} */ text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const name = hint.name.toLowerCase();
  const nameWords = wordsOf(name);
  const codes = (hint.codes ?? []).filter(Boolean).map((code) => code.toLowerCase());
  const classes = (hint.codes ?? []).flatMap((code) => code.split(" ")).filter(Boolean);
  const ownClasses = classes.map(wordsOf).filter((words) => words.length > 2);
  const [allCodes, nearWords] = [codes.join(" "), wordsOf(hint.near ?? "")];
  const codeWords = [...new Set(codes.flatMap(wordsOf))];
  const rowWords = wordsOf([...(hint.row ?? []), hint.caption ?? ""].join(" "));
  const iconWords = [...codeWords, ...nameWords].filter((word) => word.length > 2);
  const share = (/** @type {string[]} */ words, /** @type {string} */ text) => words.filter((word) => text.includes(word)).length / (words.length || 1);
  const textOf = perLook((/** @type {Element} */ box) => (box.textContent ?? "").toLowerCase());
  const boxFit = perLook((/** @type {Element} */ box) => (textOf(box).length > 1000 ? -1 : share(rowWords, textOf(box)) * (4 - textOf(box).length / 1000)));
  /** @param {Element} element */
  const rowFit = (element) => {
    let fit = 0;
    // The smaller the box that holds the row's words, the better.
    for (let box = parentOrHost(element), depth = 0; box && depth < 6; box = parentOrHost(box), depth++) {
      if (boxFit(box) < 0) break;
      fit = Math.max(fit, boxFit(box));
    }
    return fit;
  };
  const holdsText = (/** @type {Element} */ element) => textRuns(element).some((run) => run.trim());
  const isHeading = /^h\d$/.test(hint.tag ?? "");
  let neighbourhoods = 0;
  /** @param {Element} element */
  const valueHolderFit = (element) => {
    const isLike = element.localName === hint.tag || (isHeading && /^h\d$/.test(element.localName));
    const amongNeighbours = hint.near && holdsText(element) && ++neighbourhoods < 1000 ? 4 * share(nearWords, nearText(element).toLowerCase()) : 0;
    return (isLike ? (pathFromBody(element) === hint.path ? 4 : 1) : 0) + (rowWords.length && rowFit(element) > 1.5 ? 1 : 0) + amongNeighbours;
  };
  return (element, isControl) => {
    const hasAttributes = element.hasAttributes();
    let own = "";
    if (hint.checks && !name) own = "";
    else if (isControl) own = roughName(element);
    else if (element.firstElementChild ? holdsText(element) : element.firstChild) own = textOf(element).trim();
    else if (hasAttributes) own = (element.getAttribute("aria-label") ?? element.getAttribute("alt") ?? "").toLowerCase();
    let fit = own === name && (name || (isControl && !hint.checks)) ? 4 : 2 * share(nameWords, own);
    for (const attribute of hasAttributes ? ["id", "data-testid", "name", "href", "class"] : []) {
      const value = element.getAttribute(attribute)?.toLowerCase();
      if (value) fit += codes.includes(value) ? (attribute === "class" ? 1 : 8) : share(codeWords, value) * (hint.checks && !name ? 4 : 1);
    }
    if (hasAttributes && classes.some((name) => element.classList.contains(name))) fit += 0.5;
    if (isControl) fit += share(codeWords, element.parentElement?.getAttribute("class")?.toLowerCase() ?? "") + share(wordsOf(own), allCodes);
    if (isControl && element.childElementCount) fit += share(iconWords, element.innerHTML.slice(0, 300).toLowerCase());
    if (hint.checks && !name) fit += valueHolderFit(element);
    if (hasAttributes && ownClasses.some((words) => share(words, element.getAttribute("class")?.toLowerCase() ?? "") === 1)) fit += 3;
    if (!isControl && fit < 0.5) return 0;
    return fit + (isControl ? 0.5 : 0) + (element.localName === hint.tag ? 0.5 : 0) + (rowWords.length && fit >= 1 ? rowFit(element) : 0);
  };
}

/**
 * The elements that `candidates` described last, for `suggest`.
 * @type {WeakRef<Element>[]}
 */
let lastCandidates = [];

/** @type {WeakRef<Element>[]} */
let lastMatches = [];

/** Notes the matches of an ambiguous locator for `candidates`. It takes the locator, or the matches themselves, and counts them. */
methods.noteMatches = (/** @type {Locator | Element[]} */ matches) => {
  lastMatches = (Array.isArray(matches) ? matches : locate(matches)).map((element) => new WeakRef(element));
  return lastMatches.length;
};

/**
 * Stands for what could still change the page. Numbers and tokens in scripts are left out, since they differ in each load.
 * @returns {string}
 */
function activityDigest() {
  const scripts = [...document.scripts].filter(({ type }) => !type.includes("json")).map((script) => script.getAttribute("src") ?? script.text);
  const busy = selectDeep(document, "[aria-busy=true], [role=progressbar], progress, [class*=spinner], [class*=skeleton], [class*=loading]").filter(isVisible);
  const code = digestOf(scripts.join().replace(/[\w+/=-]{16,}/g, (word) => (/\d/.test(word) ? "" : word)).replace(/\d+/g, ""));
  return [location.search, location.hash.split("?")[1], document.readyState, code, busy.length].join(" ");
}

/**
 * What must be known of a candidate to tell whether it can be used, and has all that the locator asks for.
 * @param {Element} element
 * @param {string[]} roles those that the locator names
 * @returns {Traits}
 */
function fitnessTraits(element, roles) {
  const around = roles.length ? Array.prototype.slice.call(element.getElementsByTagName("*"), 0, 20).filter(() => element.matches(CONTROL_SELECTOR)) : [];
  for (let box = parentOrHost(element); box && roles.length; box = parentOrHost(box)) around.push(box);
  return {
    state: unusableState(element),
    labelled: labelTexts(element).length > 0,
    ariaRole: ariaRole(element).replace("generic", ""),
    rolesAround: roles.filter((role) => around.some((other) => ariaRole(other) === role)),
  };
}

/**
 * Whether the element holds wording that was next to the target, and that is not next to this one.
 * @param {Element} element
 * @param {string} near
 */
function stoodBeside(element, near) {
  const [first = ""] = textPieces(element, 1);
  const piece = abridge(first, 20);
  return /\p{L}{2}/u.test(piece) && ` ${near} `.includes(` ${piece} `) && !nearText(element).includes(piece);
}

/** Describes the screen and the elements, hidden ones too, that best fit a hint. It mirrors `survey` in package heal. */
methods.candidates = (/** @type {Hint} */ hint) => {
  const fit = roughFit(hint);
  const controls = new Set(selectDeep(document, CONTROL_SELECTOR));
  // The shapes of a drawing are passed over, unless the target was one too.
  const opaque = /(^|\/)svg(\[\d+\])?\//.test(hint.path ?? "") ? "head" : "head, svg";
  /** @type {(element: Element) => boolean} */
  const isPart = perLook((element) => {
    const parent = parentOrHost(element);
    return !!parent && (controls.has(parent) || parent.matches(opaque) || isPart(parent));
  });
  const standsAlone = (/** @type {Element} */ element) =>
    (hint.checks ? element.localName === "text" || !element.closest(opaque) : !isPart(element) || isCross(element)) && !(element instanceof HTMLLabelElement && element.control && isVisible(element.control));
  const matches = (hint.ambiguous ? lastMatches : []).flatMap((match) => match.deref() ?? []).map((match) => (hint.checks ? match : subjectOf(match)));
  const matched = new Set(matches);
  const elements = selectDeep(document, ":not(html, body, head, script, style, noscript, template, input[type=hidden i])")
    .map((element) => ({ element, fit: fit(element, controls.has(element)) + (matched.has(element) ? 10 : 0) }))
    .filter((ranked) => ranked.fit > 0 && (controls.has(ranked.element) || matched.has(ranked.element) || standsAlone(ranked.element)))
    .sort((a, b) => b.fit - a.fit)
    .slice(0, hint.checks ? 2 * CANDIDATE_LIMIT : CANDIDATE_LIMIT)
    .map((ranked) => ranked.element);
  lastCandidates = elements.map((element) => new WeakRef(element));
  const shown = (/** @type {string} */ selector, /** @type {number} */ limit) => selectDeep(document, selector).slice(0, limit).filter(isVisible);
  const fields = new Set([...(elements[0] ? fieldsBeside(elements[0]) : []), ...shown(FIELD_SELECTOR, 200)]);
  return {
    screen: screenOf([...shown("h1", 20), ...shown("h2, h3, h4, h5, h6, [role=heading]", 50)], [...fields]),
    candidates: elements.map((element) => {
      const traits = withoutChecked(allTraits(element, !!hint.row?.length), element, hint.checks);
      return { ...traits, ...fitnessTraits(element, hint.roles ?? []), rank: rankOf(element, !!hint.name && !!traits.name), matched: matched.has(element), stoodBeside: !!traits.texts && stoodBeside(element, hint.near ?? "") };
    }),
    activity: activityDigest(),
    lacks: hint.says?.find((text) => !textTest({ text })(fullText(document.documentElement))),
  };
};
