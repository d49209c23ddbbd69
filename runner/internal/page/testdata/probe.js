// Added to the engine by the tests, to see what it sees.

/** The numbers that number.js gave to the elements that a locator matches. */
methods.numbers = (/** @type {Locator} */ locator) => {
  try {
    return locate(locator)
      .map((element) => element.getAttribute("data-n") ?? "")
      .join();
  } catch (error) {
    if (error instanceof InvalidInput) return "invalid";
    throw error;
  }
};

/** Every role and name that the engine finds in the document. */
methods.rolesAndNames = () =>
  selectDeep(document, "*")
    .filter(ariaRole)
    .map((element) => ({ role: ariaRole(element), name: accessibleName(element) }));

/** Sends the page a "waiting" event once a wait has looked in vain, so that no test has to guess at that moment. */
methods.announceWaits = () => {
  const { next } = Changes.prototype;
  Changes.prototype.next = function (rest, longest) {
    const change = next.call(this, rest, longest);
    dispatchEvent(new Event("waiting"));
    return change;
  };
};

methods.holdFirst = (/** @type {Locator} */ locator) => hold(locate(locator)[0]);

/** Holds animation frames back, as a browser does for what is out of sight. */
methods.stopFrames = () => {
  window.requestAnimationFrame = () => 0;
};
