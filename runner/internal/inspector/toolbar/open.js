// Runs in an ordinary blank tab, which is closed afterwards: only a page can open a window that has no tabs or buttons.

/** Opens the toolbar's window, and measures the screen. It mirrors `screen` in layout.go. */
// oxlint-disable-next-line no-unused-vars -- the Go side appends the call
function openToolbar() {
  open("", "", "popup,width=400,height=300");
  const { availLeft = 0, availTop = 0, availWidth, availHeight } = /** @type {Screen & {availLeft?: number, availTop?: number}} */ (screen);
  return {
    free: { left: availLeft, top: availTop, width: availWidth, height: availHeight },
    frameWidth: outerWidth - innerWidth,
    frameHeight: outerHeight - innerHeight,
  };
}
