/**
 * Empties a file input, as a user who cancels the file chooser does.
 * @this {HTMLInputElement}
 */
// oxlint-disable-next-line no-unused-vars -- the driver calls this file as a function
function clearFiles() {
  this.value = "";
  this.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  this.dispatchEvent(new Event("change", { bubbles: true }));
}
