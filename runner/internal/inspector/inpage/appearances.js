// What made an element appear: a hover or a scroll. Neither is a step unless a later one depends on it.

/** The properties by which a :hover rule can put an element within the pointer's reach. */
const REVEALING_PROPERTIES = ["display", "visibility", "pointer-events", "height", "max-height", "left"];

/** @type {WeakMap<CSSStyleSheet, {count: number, selectors: string[]}>} */
const revealingSelectors = new WeakMap();

/**
 * The selectors with :hover of the rules that may reveal something.
 * @param {CSSRuleList} rules
 * @param {string} outer the selector of the rule that these are nested in
 * @returns {string[]}
 */
function selectorsIn(rules, outer) {
  return [...rules].flatMap((rule) => {
    const selector = rule instanceof CSSStyleRule ? rule.selectorText.replace(/(?<!\\)&/g, `:is(${outer})`) : outer;
    const { style, cssRules, styleSheet } = /** @type {Partial<CSSStyleRule & CSSImportRule>} */ (rule);
    const reveals = selector.includes(":hover") && REVEALING_PROPERTIES.some((name) => !["", "none", "hidden"].includes(style?.getPropertyValue(name) ?? ""));
    return [...(reveals ? [selector] : []), ...(cssRules ? selectorsIn(cssRules, selector) : []), ...(styleSheet ? selectorsOf(styleSheet) : [])];
  });
}

/** @param {CSSStyleSheet} sheet */
function selectorsOf(sheet) {
  try {
    const count = sheet.cssRules.length;
    if (revealingSelectors.get(sheet)?.count !== count) revealingSelectors.set(sheet, { count, selectors: selectorsIn(sheet.cssRules, "*") });
    return revealingSelectors.get(sheet)?.selectors ?? [];
  } catch {
    return []; // another site's sheet cannot be read
  }
}

/**
 * Whether a style rule shows the element when the pointer is on another one.
 * @param {Element} element
 */
function isShownByHoverRule(element) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  return [...root.styleSheets, ...root.adoptedStyleSheets].flatMap(selectorsOf).some((selector) => {
    const ofOthers = selector.replace(/(?<!\\):hover(?=[^\s>+~,]*(,|$))/g, ":not(*)");
    const matchesWith = (/** @type {string} */ hover) => element.matches(ofOthers.replace(/(?<!\\):hover/g, hover));
    return matchesWith(":is(*)") && !matchesWith(":not(*)");
  });
}

/**
 * Something near a revealed element that is there without the pointer, and that a step can name.
 * @param {Element} revealed
 */
function handleBeside(revealed) {
  for (let box = parentOrHost(revealed); box && box !== document.body; box = parentOrHost(box)) {
    const shown = [box, ...selectDeep(box, "*").slice(0, 100)].filter((part) => !revealed.contains(part) && isVisible(part) && !isShownByHoverRule(part));
    const handle = shown.find(hasOwnText) ?? shown.find((part) => part.matches(`${CONTROL_SELECTOR}, img, svg`));
    if (handle) return handle.closest(CONTROL_SELECTOR) ?? handle;
  }
  return parentOrHost(revealed);
}

/**
 * The element that the pointer has just moved onto, with what was hidden around it until then.
 * @type {{element: Element, event: Event, at: number, hidden: Element[], box: Element, opensPopup: boolean} | undefined}
 */
let entered;

/** The box that the person scrolled last, and when. @type {{box: Element, at: number} | undefined} */
let scrolled;

/** What has appeared since the last step, with the element that was hovered for it. @type {WeakMap<Node, Element>} */
let appearedByHover = new WeakMap();

/** Likewise, with the box that was scrolled. @type {WeakMap<Node, Element>} */
let appearedByScroll = new WeakMap();

/** @param {MutationRecord[]} changes */
function noteAppearances(changes) {
  const now = performance.now();
  const added = changes.flatMap((change) => [...change.addedNodes]);
  if (currentPress) for (const node of added) currentPress.added.add(node);
  if (scrolled && now - scrolled.at < 3000) {
    // A list that reuses its rows only changes their text.
    const rewritten = changes.filter(({ type }) => type === "characterData").map(({ target }) => target);
    for (const node of [...added, ...rewritten]) {
      if (scrolled.box.contains(node)) appearedByScroll.set(node instanceof Text ? (node.parentNode ?? node) : node, scrolled.box);
    }
  }
  if (!entered) return;
  const { element, event, at, hidden, box, opensPopup } = entered;
  // Pages also change for their own reasons while the pointer moves, so only a prompt change nearby counts.
  if (event.eventPhase === Event.NONE && now - at > (opensPopup ? 600 : 50)) return;
  const appeared = [...added.filter((node) => opensPopup || box.contains(node)), ...hidden.filter(isVisible)];
  for (const node of appeared) if (!node.contains(element) && !appearedByHover.has(node)) appearedByHover.set(node, element);
}

function listenForAppearances() {
  let [x, y, steeredAt] = [NaN, NaN, -Infinity];
  hear("pointermove", (event) => ([x, y] = [event.screenX, event.screenY]));
  hear("pointerover", (event) => {
    // The browser also sends this event when the page moves under a pointer that is at rest.
    if (event.buttons || (event.screenX === x && event.screenY === y)) return;
    observePath(event);
    const element = meantElement(event);
    const box = element.closest("li, tr, [role=row], [role=listitem]") ?? parentOrHost(element) ?? element;
    const parts = box.getElementsByTagName("*");
    const hidden = [...(parts[200] ? [] : parts), ...referencedBy(element, "aria-controls")].filter((part) => !isRendered(part));
    const opensPopup = element.matches("[aria-haspopup], [aria-expanded], [role=menuitem]");
    entered = box.contains(document.body) && !opensPopup ? undefined : { element, event, at: performance.now(), hidden, box, opensPopup };
  });
  for (const type of /** @type {const} */ (["pointerenter", "mouseover", "mouseenter"])) {
    hear(type, (event) => entered?.event.timeStamp === event.timeStamp && Object.assign(entered, { event, at: performance.now() }));
  }
  const steer = () => (steeredAt = performance.now());
  hear("wheel", steer);
  hear("pointermove", (event) => event.buttons && steer());
  hear("keydown", (event) => /^(Page|End|Home| )/.test(event.key) && steer());
  hear("scroll", ({ target }) => {
    const box = target instanceof Element ? target : document.documentElement;
    if (performance.now() - steeredAt < 1000 || currentPress?.onScrollbar) scrolled = { box, at: performance.now() };
  });
  // What appears from now on is the doing of this gesture.
  for (const type of /** @type {const} */ (["pointerdown", "keydown"])) hear(type, () => (entered = scrolled = undefined));
}

/**
 * The scroll and the hovers, outermost first, without which an element would not be there.
 * @param {Element} element
 * @param {number} [depth] of menus within menus
 * @returns {Prelude[]}
 */
function preludeOf(element, depth = 0) {
  // What a box shows after it has been scrolled cannot find it before.
  const byContent = (/** @type {Locator} */ { kind, hasText }) => (kind === "text" || hasText ? LAST_RESORT : 0);
  for (let part = /** @type {Element | null} */ (element); part && depth < 4; part = parentOrHost(part)) {
    const scrolledBox = appearedByScroll.get(part);
    if (scrolledBox && !depth) return [{ verb: "scroll", locators: scrolledBox === document.documentElement ? undefined : rankedLocators(scrolledBox, byContent) }];
    const hovered = appearedByHover.get(part);
    const handle = hovered?.isConnected ? hovered : (hovered || isShownByHoverRule(part)) && handleBeside(part);
    if (handle) return [...preludeOf(handle, depth + 1), { verb: "hover", locators: nameable(handle).locators }];
  }
  return [];
}

/** What a step has brought about stays so, and the next one need not do it again. */
function forgetAppearances() {
  [appearedByHover, appearedByScroll] = [new WeakMap(), new WeakMap()];
}
