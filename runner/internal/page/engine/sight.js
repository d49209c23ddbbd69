// What an attempt asks about the page as a whole, to judge a failure or an absence.

/** Resolves once the page has drawn twice and run the tasks that were queued by then. A hidden tab draws nothing. */
methods.idle = async () => {
  for (let i = 0; i < 2; i++) {
    await new Promise((resolve) => {
      requestAnimationFrame(resolve);
      AbortSignal.timeout(100).addEventListener("abort", resolve);
    });
    await new Promise((resolve) => AbortSignal.timeout(0).addEventListener("abort", resolve));
  }
};

/** More text than this is content, and no longer the placeholder of an app that has not started. */
const PLACEHOLDER_LENGTH = 24;

/** Whether the page shows nothing to read or to use. */
methods.isBlank = () => {
  forgetLook();
  const content = "a[href], button, input, select, textarea, h1, h2, h3, li, td, canvas, iframe, video, [role=button], [role=link]";
  return (document.body?.innerText ?? "").trim().length <= PLACEHOLDER_LENGTH && !selectDeep(document, content).some(isVisible);
};

/** The page's address if it shows a login form, and otherwise "". A form that asks for a new password is none. */
methods.loginAddress = () => {
  forgetLook();
  const shown = (/** @type {string} */ selector) => selectDeep(document, selector).filter(isVisible).length;
  const asksForPassword = shown("input[type=password i]") === 1 && !shown("input[autocomplete~=new-password i]");
  return asksForPassword || shown("input[autocomplete~=username i]") && !shown("input[type=password i]") ? location.href : "";
};

/** Whether what is typed into an element, or into the field that it labels, must not be shown. */
methods.isSecretField = (/** @type {Element} */ element) => {
  forgetLook();
  notePasswordFields(element);
  return isSecret(controlOf(element));
};

/** Ends the watch that `ready` began, when no input is to follow. */
methods.stopWatching = () => {
  stopWatching();
  return {};
};
