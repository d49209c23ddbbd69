// The part that a document plays when the target is in one of its iframes.

/** Waits for an iframe. An assertion that needs no element, such as toBeHidden, needs no frame either. */
methods.frame = (/** @type {Question} */ question) =>
  waitFor(question, ({ find }) => {
    question.inner?.forEach(compileLocator);
    const unmet = question.matchers && compileMatchers(question.matchers)([]);
    const elements = find();
    if (!elements.length && unmet && !unmet.kind) return { way: "none" };
    const problem = notJustOne(elements);
    if (problem) return problem;
    const [element] = elements;
    if (!element.matches("iframe, frame")) return unfit(element, "is not an iframe");
    return wakeFrame(/** @type {HTMLIFrameElement} */ (element)) ?? { id: hold(element) };
  });

/**
 * Scrolls to an iframe that is still empty, since a lazy one loads only when it comes into view.
 * @param {HTMLIFrameElement} iframe
 * @returns {Answer | null} why it cannot be looked into yet
 */
function wakeFrame(iframe) {
  const inside = iframe.contentDocument;
  // Not `inside.body`: what members.js does for this document's members does not reach another's.
  if (inside?.URL !== "about:blank" || inside.getElementsByTagName("body")[0]?.hasChildNodes()) return null;
  if (!middleInView(iframe)) scrollToElement(iframe, 0);
  const isDue = iframe.loading === "lazy" && iframe.src.startsWith("http") && isVisible(iframe);
  return isDue ? { kind: "hidden", received: "it has not loaded" } : null;
}

/** Carries a point out of a held iframe, if the pointer can reach it there, and starts to watch the action. */
methods.outOfFrame = async (/** @type {Question} */ { id, point, turn, verb }) => {
  stopWatching();
  const iframe = methods.element(id);
  if (!iframe?.isConnected) return { kind: "unstable", received: "its frame was replaced" };
  if (!isVisible(iframe)) return { kind: "hidden", received: "its frame is hidden" };
  const outer = () => outOfFrame(iframe, point);
  const aim = await aimAt(iframe, turn, { exact: outer });
  if (missesTarget(aim, verb)) return aim;
  // Whatever arrives in this document has missed the frame.
  return { point: aim.point, id: startWatching(verb, () => false) };
};

methods.loadError = () => {
  const [entry] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  if (entry?.responseStatus >= 400) return `answered ${entry.responseStatus}`;
  return /^(chrome-error:|about:(neterror|certerror|blocked))/.test(document.documentURI) ? "could not be loaded" : "";
};
