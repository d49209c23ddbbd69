// toMatchAriaSnapshot: whether some part of an accessibility tree fits an outline.

/**
 * One entry of the outline that a test wrote, as `AriaOutline.JSON` in package specs writes it.
 * @typedef {object} AriaOutline
 * @property {string} entry how it was typed
 * @property {string} role "text" for a text; "" for the list at the top, whose entries any node may hold
 * @property {Pattern} [name] a node's name, or the text
 * @property {Pattern} [url]
 * @property {Record<string, string> | null} states
 * @property {"" | "contain" | "equal" | "deep-equal"} mode how its children are compared
 * @property {AriaOutline[]} children
 */

/** @typedef {(node: AriaNode | string) => boolean} AriaTest */

/** A failure quotes this many lines of the snapshot. */
const QUOTED_ARIA_LINES = 500;

/**
 * A text or a URL: as it is written, with its white space collapsed, or as a regex if it stands between slashes.
 * @param {Pattern | undefined} pattern
 * @returns {(text: string | undefined) => boolean}
 */
function outlineTextTest(pattern) {
  const written = pattern?.text ?? "";
  const tidied = squeeze(written);
  if (!tidied) return () => true;
  /** @type {RegExp | undefined} */
  let regex;
  try {
    if (pattern?.regex) regex = new RegExp(written.slice(1, -1));
  } catch {
    // A path such as /a(b/ is only text.
  }
  return (text) => !!text && (text === written || text === tidied || !!regex?.test(text));
}

/**
 * @param {AriaOutline} outline
 * @param {boolean} [underDeepEqual]
 * @returns {AriaTest}
 */
function compileOutline({ role, name, url, states, mode, children }, underDeepEqual) {
  if (role === "text") {
    const fitsText = outlineTextTest(name);
    return (node) => typeof node === "string" && fitsText(node);
  }
  mode ||= underDeepEqual ? "deep-equal" : "contain";
  const [fitsName, fitsUrl] = [name && valueTest(name, squeeze), outlineTextTest(url)];
  const childTests = children.map((child) => compileOutline(child, mode === "deep-equal"));
  return (node) => {
    if (typeof node === "string" || (role && role !== node.role)) return false;
    if ((fitsName && !(node.name && fitsName(node.name))) || !fitsUrl(node.properties.url)) return false;
    if (Object.entries(states ?? {}).some(([state, value]) => node.states[state] !== value)) return false;
    if (mode !== "contain" && node.children.length !== childTests.length) return false;
    let met = 0;
    for (const child of node.children) if (childTests[met]?.(child)) met++;
    return met === childTests.length;
  };
}

/**
 * @param {AriaNode | string} node
 * @param {AriaTest} fits
 * @returns {boolean}
 */
function someAriaNode(node, fits) {
  return fits(node) || (typeof node !== "string" && node.children.some((child) => someAriaNode(child, fits)));
}

/**
 * Says in a few words why a tree does not fit, by the innermost entry that is nowhere in it.
 * @param {AriaNode} tree
 * @param {AriaOutline} outline
 * @returns {string}
 */
function ariaShortfall(tree, outline) {
  const isFound = (/** @type {AriaOutline} */ entry) => someAriaNode(tree, compileOutline(entry));
  if (!isFound({ ...outline, mode: "", children: [], url: undefined })) return `no ${outline.entry}`;
  const missing = outline.children.find((child) => !isFound(child));
  if (missing) return ariaShortfall(tree, missing);
  if (!isFound({ ...outline, mode: "", children: [] })) return `${outline.entry} with another URL`;
  const { children } = outline;
  const stray = children.findIndex((_, i) => !isFound({ ...outline, mode: "", children: children.slice(0, i + 1) }));
  if (stray < 0) return `more entries than those listed${outline.role && ` in ${outline.entry}`}`;
  const place = stray ? `after ${children[stray - 1].entry} at the same level` : `directly in ${outline.entry}`;
  return `${children[stray].entry}, but not ${place}`;
}

/**
 * @param {AriaOutline} outline
 * @param {boolean} ofPage
 * @returns {(elements: Element[]) => Reading}
 */
function compileAriaMatcher(outline, ofPage) {
  const fits = compileOutline(outline);
  return (found) => {
    const elements = ofPage ? pageContent() : found;
    const problem = notJustOne(elements);
    if (problem) return problem;
    const tree = ariaTree(elements[0]);
    const holds = someAriaNode(tree, fits);
    return {
      holds,
      get received() {
        return holds ? "a match" : ariaShortfall(tree, outline);
      },
      get matches() {
        return ariaYaml(tree, MASKED).split("\n", QUOTED_ARIA_LINES);
      },
    };
  };
}
