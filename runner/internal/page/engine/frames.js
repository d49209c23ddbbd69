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
    return { id: hold(element) };
  });

/** Carries a point out of a held iframe, if the pointer can reach it there, and starts to watch the action. */
methods.outOfFrame = async (/** @type {Question} */ { id, point, turn, verb }) => {
  stopWatching();
  const iframe = methods.element(id);
  if (!iframe?.isConnected) return { kind: "unstable", received: "its frame was replaced" };
  if (!isVisible(iframe)) return { kind: "hidden", received: "its frame is hidden" };
  const outer = () => outOfFrame(iframe, point);
  const aim = await aimAt(iframe, outer, () => scrollToPoint(iframe, outer, turn));
  if (missesTarget(aim, verb)) return aim;
  // Whatever arrives in this document has missed the frame.
  return { point: aim.point, id: startWatching(verb, () => false) };
};

methods.loadError = () => {
  const [entry] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  if (entry?.responseStatus >= 400) return `answered ${entry.responseStatus}`;
  return /^(chrome-error:|about:(neterror|certerror|blocked))/.test(document.documentURI) ? "could not be loaded" : "";
};
