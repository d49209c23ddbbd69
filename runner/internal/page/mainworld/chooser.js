// Runs among the page's own scripts during an upload. The engine catches a file chooser by the click event of its
// input, which an input outside the document, or one opened with showPicker(), does not send to the window.

/** @param {number} milliseconds how long to wait for a chooser */
// oxlint-disable-next-line no-unused-vars -- the Go side appends the call
function revealChooser(milliseconds) {
  const inputs = HTMLInputElement.prototype;
  const { click, showPicker } = inputs;
  const hadOwnClick = Object.hasOwn(inputs, "click");
  const timer = setTimeout(restore, milliseconds);

  function restore() {
    clearTimeout(timer);
    window.removeEventListener("click", restoreAfterChooser, true);
    inputs.showPicker = showPicker;
    if (hadOwnClick) inputs.click = click;
    else Reflect.deleteProperty(inputs, "click");
  }

  /** @param {Event} event */
  function restoreAfterChooser(event) {
    const [target] = event.composedPath();
    if (target instanceof HTMLInputElement && target.type === "file") restore();
  }

  /** @param {() => void} original */
  const revealing = (original) =>
    /** @this {HTMLInputElement} */
    function () {
      if (this.type !== "file") return original.call(this);
      if (this.isConnected) return click.call(this);
      const { parentNode, nextSibling } = this;
      document.documentElement.append(this);
      click.call(this);
      if (parentNode) parentNode.insertBefore(this, nextSibling);
      else this.remove();
    };

  window.addEventListener("click", restoreAfterChooser, true);
  inputs.click = revealing(click);
  inputs.showPicker = revealing(showPicker);
}
