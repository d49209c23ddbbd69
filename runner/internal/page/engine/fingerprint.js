// The look that healing takes at a step's target while all is well.

/** On a page with more elements than this, a snapshot does not search shadow roots for look-alikes. */
const DEEP_SEARCH_LIMIT = 3000;
/** How many controls on each side of the target, and at each end of the page, are searched for look-alikes. */
const LOOK_ALIKE_REACH = 100;
/** An element has no rank on a page with more than this many of its sort. */
const RANK_LIMIT = 1000;
/** A page with more elements than this has no digest. */
const DIGEST_LIMIT = 600;

/**
 * The elements that could later be taken for the target, those before and those after it, nearest first.
 * @param {Element} target
 */
function peersOf(target) {
  const firstClass = target.classList[0] ? "." + CSS.escape(target.classList[0]) : "";
  const selector = target.matches(CONTROL_SELECTOR) ? CONTROL_SELECTOR : CSS.escape(target.localName) + firstClass;
  const isSmall = !document.getElementsByTagName("*")[DEEP_SEARCH_LIMIT];
  const peers = isSmall ? selectDeep(document, selector) : /** @type {ParentNode} */ (target.getRootNode()).querySelectorAll(selector);
  const at = Array.prototype.indexOf.call(peers, target);
  /**
   * @param {number} step
   * @param {number} count
   */
  const side = (step, count) => {
    const length = Math.max(0, Math.min(count, 2 * LOOK_ALIKE_REACH));
    return Array.from({ length }, (_, i) => peers[at + step * (i < LOOK_ALIKE_REACH ? i + 1 : count - length + i + 1)]);
  };
  return [side(-1, at), side(1, peers.length - at - 1)].map((list) => list.filter((peer) => !peer.contains(target) && !target.contains(peer)));
}

/** What package healing overlooks in a name: see coreWords there. Overlooking more here does no harm. */
const NAME_NOISE = /\b(an?|the|my|y?our|now|please|here|and|us)\b|\b(log|sign) ?(in|on|out|off|up)\b|register|cart|basket|bag|[\0-/:-@[-`{-\xbf\u2000-\u2bff]/g;

const QUALIFIERS = /\(.*\)|\b(show|open|view|display|toggle|enter|click|press|tap|go|to|this|button|dialog|modal|popup|menu)\b/g;

/** A name in lower case, reduced so that those which could be taken for one another are equal. */
const nameKey = perLook((/** @type {string} */ name) => name.replace(NAME_NOISE, (noise) => (noise.length > 2 && /^[lsrcb]/.test(noise) ? "*" : "")));

/** The words of a name, without those that only say that it is a control's. */
const coreOf = perLook((/** @type {string} */ name) => [...(name.replace(QUALIFIERS, " ").match(/[\p{L}\p{N}]+/gu) ?? [])]);

/**
 * Whether one control's name is the other's with words added, as "Delete" and "Delete account" are.
 * @param {Element} a
 * @param {Element} b
 */
function areKin(a, b) {
  const [shorter, longer] = [coreOf(roughName(a)), coreOf(roughName(b))].sort((x, y) => x.length - y.length);
  return shorter.length > 0 && shorter.every((word) => longer.includes(word));
}

/**
 * The keys of an element's name and of its text.
 * @param {Element} element
 */
function nameKeys(element) {
  const text = element.hasAttribute("aria-label") || element.hasAttribute("aria-labelledby") || isFormField(element) ? ownText(element) : "";
  return text ? [nameKey(roughName(element)), nameKey(text.toLowerCase())] : [nameKey(roughName(element))];
}

/** What elements with no name share when they are copies of one pattern: their icon, their classes and their parent's. */
const styleKey = perLook((/** @type {Element} */ element) =>
  [element.matches(CONTROL_SELECTOR) && iconOf(element), element.getAttribute("class"), element.parentElement?.localName, element.parentElement?.getAttribute("class")].join(),
);

const elementsOfSort = perLook((/** @type {Node} */ root) => perLook((/** @type {string} */ selector) => /** @type {ParentNode} */ (root).querySelectorAll(selector)));

/**
 * The element's place among its visible twins, as in "2/3".
 * @param {Element} element
 * @param {boolean} named its twins are those of its name, and not those of its style
 */
function rankOf(element, named) {
  const byName = (/** @type {Element} */ other) => nameKey(roughName(other)) || (other.matches(FIELD_SELECTOR) ? strayLabelOf(other) : "");
  const key = named ? byName : styleKey;
  const sort = named && element.matches(CONTROL_SELECTOR) ? CONTROL_SELECTOR : CSS.escape(element.localName);
  const peers = elementsOfSort(element.getRootNode())(sort);
  const twins = peers.length > RANK_LIMIT ? [] : [...peers].filter((other) => key(other) === key(element) && isVisible(other));
  return twins.includes(element) ? `${twins.indexOf(element) + 1}/${twins.length}` : "";
}

/**
 * A few of the twins whose rows say what the target's does, but for numbers. A row's text cannot rule these out.
 * @param {Element} target
 * @param {Element[]} twins
 */
function inEqualRows(target, twins) {
  const row = twins.length > 3 && rowOf(target);
  if (!row) return [];
  let depth = 0;
  for (let part = /** @type {Element | null} */ (target); part && part !== row.element; part = parentOrHost(part)) depth++;
  const words = row.cells.flatMap((cell) => cell.match(/\p{L}{3,}/gu) ?? []);
  const equals = twins.flatMap((twin) => {
    let box = twin;
    for (let i = 0; i < depth; i++) box = parentOrHost(box) ?? box;
    const text = box.contains(target) ? "" : (box.textContent ?? "");
    return text && words.every((word) => text.includes(word)) ? { twin, text } : [];
  });
  return [...equals.slice(0, 1), ...equals.filter(({ text }) => text.includes(row.cells[0])).slice(0, 2)].map(({ twin }) => twin);
}

/**
 * A few elements of any sort that show the same text as a target which is no control, and so has no sort of its own.
 * @param {Element} target
 */
function namesakesOf(target) {
  const text = target.matches(CONTROL_SELECTOR) ? "" : squeeze(target.textContent ?? "");
  const found = [];
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let budget = DEEP_SEARCH_LIMIT; text && found.length < 3 && budget > 0 && texts.nextNode(); budget--) {
    const holder = texts.currentNode.nodeValue?.trim() === text && texts.currentNode.parentElement;
    if (holder && !target.contains(holder) && isVisible(holder)) found.push(holder.closest(CONTROL_SELECTOR) ?? holder);
  }
  return found.filter((namesake) => !namesake.contains(target));
}

/**
 * The target's look-alikes (on each side the two nearest, and the furthest), and then its nearest neighbours and kin.
 * @param {Element} target
 */
function othersOf(target) {
  const testId = target.getAttribute("data-testid");
  const keys = nameKeys(target);
  const isTwin = (/** @type {Element} */ peer) => nameKeys(peer).some((key) => keys.includes(key)) || (testId && peer.getAttribute("data-testid") === testId);
  const sides = peersOf(target);
  const allTwins = sides.map((side) => side.filter(isTwin));
  const outermost = allTwins.flatMap((side) => side.filter((_, i) => i < 2 || i === side.length - 1));
  // All controls with no name are twins by their name, so those that also look the same could be crowded out.
  const copies = keys[0] ? [] : allTwins.flatMap((side) => side.filter((twin) => styleKey(twin) === styleKey(target)).slice(0, 1));
  const twins = [...new Set([...outermost, ...copies, ...namesakesOf(target), ...inEqualRows(target, allTwins.flat())])];
  const neighbours = sides.flatMap((side) => side.slice(0, 2)).filter((peer) => !isTwin(peer) && landmarkOf(peer) === landmarkOf(target));
  const name = nameKey(nameEvenIfHidden(target).toLowerCase());
  const kin = sides.flatMap((side) => side.filter((peer) => areKin(peer, target) && !isTwin(peer)).slice(0, 3));
  const described = [...new Set([...neighbours, ...kin])].map((peer) => {
    const traits = ownTraits(peer);
    // The rough name may have missed a twin.
    return !name || !traits.name || kin.includes(peer) || nameKey(String(traits.name).toLowerCase()) === name ? settingTraits(peer) : traits;
  });
  return [...twins.map((twin) => settingTraits(twin)), ...described];
}

/**
 * The elements that could later be taken for one whose value is checked: its siblings, and the nearest of its style.
 * @param {Element} target
 * @param {Checks} checks
 */
function othersOfChecked(target, checks) {
  const nearest = peersOf(target).flatMap((side) => side.filter((_, i) => i < 2 || i === side.length - 1));
  const siblings = [target.previousElementSibling, target.nextElementSibling].flatMap((sibling) => sibling ?? []);
  return [...new Set([...nearest, ...siblings])].map((other) => withoutChecked(settingTraits(other), other, checks));
}

/**
 * The first visible fields of the form, or else of the nearest box that has any, around the target.
 * @param {Element} target
 */
function fieldsBeside(target) {
  const form = target.closest(`form, ${DIALOG_SELECTOR}`);
  let box = form ?? target.parentElement;
  for (let depth = 0; !form && box && depth < 2 && !box.querySelector(FIELD_SELECTOR); depth++) box = box.parentElement;
  /** @type {Element[]} */
  const fields = Array.prototype.slice.call(box?.querySelectorAll(FIELD_SELECTOR) ?? [], 0, 20);
  const belongs = (/** @type {Element} */ field) => field !== target && landmarkOf(field) === landmarkOf(target) && isVisible(field);
  return fields.filter(belongs).slice(0, 3);
}

/**
 * Stands for the page's markup and the element's place in it, where the page is small enough for that to be quick and
 * its markup shows all of it.
 * @param {Element} element
 */
function pageDigest(element) {
  const markup = document.getElementsByTagName("*")[DIGEST_LIMIT] || rootsBelow(document).length > 1 ? "" : document.body.innerHTML;
  if (!markup || markup.length > 50 * DIGEST_LIMIT) return undefined;
  const page = [location.pathname, location.hash, document.title, innerWidth, pathFromBody(element), restingBox(element), markup].join();
  // The remainder by a prime. A loop over the text would start the browser's optimising compilers, which cost more than a fingerprint.
  const toBigInt = 0n.constructor; // old RSA libraries have a global BigInt of their own
  return String(toBigInt(new TextEncoder().encode(page).join("")) % 0xffffffffffffffc5n);
}

/**
 * Gives what mirrors healing.Fingerprint with the page's digest, or null: no oddity of a page may fail the step.
 * @param {Element} element
 * @param {Checks} [checks]
 * @param {string} [settled] on a page with this digest, only the digest is given
 */
function fingerprintOf(element, checks, settled) {
  try {
    const page = pageDigest(element);
    if (page && page === settled) return { page };
    const target = checks ? element : subjectOf(element);
    const headings = [...document.querySelectorAll("h1")].slice(0, 10).filter((heading) => isVisible(heading) && ownText(heading));
    const main = headings.find((heading) => landmarkOf(heading) === "main") ?? headings[0];
    // A heading that is the target itself would make its renaming look like another screen.
    const screen = screenOf(main && !main.contains(target) ? [main] : [], fieldsBeside(target));
    const traits = withoutChecked(allTraits(target), target, checks);
    const others = checks && !traits.name ? othersOfChecked(target, checks) : othersOf(target);
    const hasTwin = others.some((other) => other.name === traits.name);
    return { page, screen, element: hasTwin ? { ...traits, rank: rankOf(target, !!traits.name) } : traits, others };
  } catch {
    return null;
  }
}

methods.snapshot = fingerprintOf;

/** The same for a locator's matches, if they are just one element. */
methods.snapshotOfOnly = (/** @type {Element[]} */ matches, /** @type {Checks} */ checks = undefined, settled = "") =>
  matches.length === 1 ? fingerprintOf(matches[0], checks, settled) : null;

methods.snapshotOfMatch = (/** @type {{locator: Locator, checks: Checks, settled?: string}} */ { locator, checks, settled }) =>
  /** @type {any} */ (methods).snapshotOfOnly(locate(locator), checks, settled);
