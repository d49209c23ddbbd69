/**
 * What was copied, and when. Text types hold their text, and other types a data URL.
 * @typedef {{at: number, data: Record<string, string>}} Copied
 */

/**
 * Gives a session a clipboard of its own. A browser has one for all its contexts, so tests would paste what others
 * copied. Copying goes on as usual, and is reported to the driver, which hands it to each of the session's documents.
 * Reading and pasting then give that, whatever the browser's clipboard holds.
 * @param {string} name of the driver's binding, and of the event in which it hands over what was copied
 * @param {boolean} mayRead whether the session has the permission to read the clipboard
 */
// oxlint-disable-next-line no-unused-vars -- the driver calls this file as a function
function ownClipboard(name, mayRead) {
  const report = Reflect.get(globalThis, name);
  Reflect.deleteProperty(globalThis, name);
  const { now } = Date; // a test may replace the page's clock later
  /** @type {Copied} */
  let copied = { at: 0, data: {} };
  const isText = (/** @type {string} */ type) => !type.startsWith("image/");

  /** @param {Record<string, string>} data */
  function keep(data) {
    copied = { at: Math.max(now(), copied.at + 1), data };
    report?.(JSON.stringify(copied));
  }

  /** @param {Blob} blob @returns {Promise<string>} */
  function asDataUrl(blob) {
    return new Promise((resolve) => {
      const reader = new FileReader();
      reader.addEventListener("loadend", () => resolve(String(reader.result)));
      reader.readAsDataURL(blob);
    });
  }

  /** @param {string} type */
  function fileOf(type) {
    const value = copied.data[type];
    const content = isText(type) ? value : Uint8Array.from(atob(value.split(",")[1]), (char) => char.charCodeAt(0));
    return new File([content], type.replace("/", "."), { type });
  }

  /** @param {EventTarget} target @returns {Record<string, string> | undefined} */
  function selected(target) {
    if ((target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement) && target.selectionEnd !== null) {
      const text = target.value.slice(target.selectionStart ?? 0, target.selectionEnd);
      return text && target.type !== "password" ? { "text/plain": text } : undefined;
    }
    const selection = getSelection();
    if (!selection?.rangeCount || !String(selection)) return undefined;
    const markup = document.createElement("template");
    markup.content.append(selection.getRangeAt(0).cloneContents());
    return { "text/plain": String(selection), "text/html": markup.innerHTML };
  }

  /** @param {ClipboardEvent} event */
  function onCopy(event) {
    const transfer = event.clipboardData;
    if (!event.isTrusted || !transfer) return;
    const selection = selected(event.composedPath()[0]);
    if (selection) keep(selection);
    /** @type {Record<string, string>} */
    const written = {};
    transfer.setData = (type, text) => {
      DataTransfer.prototype.setData.call(transfer, type, text);
      written[type.toLowerCase() === "text" ? "text/plain" : type] = String(text);
      keep(written);
    };
  }

  /** The browser's own paste is left alone when it has the right content. @param {ClipboardEvent} event */
  function onPaste(event) {
    const types = Object.keys(copied.data);
    const text = copied.data["text/plain"] ?? "";
    const found = event.clipboardData?.getData("text/plain").replaceAll("\r\n", "\n");
    if (!event.isTrusted || (text && found === text.replaceAll("\r\n", "\n"))) return;
    event.stopImmediatePropagation();
    event.preventDefault();
    const transfer = new DataTransfer();
    for (const type of types) {
      if (isText(type)) transfer.setData(type, copied.data[type]);
      else transfer.items.add(fileOf(type));
    }
    const [target] = event.composedPath();
    const spreads = { bubbles: true, cancelable: true, composed: true };
    const paste = Object.defineProperty(new ClipboardEvent("paste", spreads), "clipboardData", { value: transfer });
    const input = new InputEvent("beforeinput", { ...spreads, inputType: "insertFromPaste", data: text, dataTransfer: transfer });
    if (!target.dispatchEvent(paste) || !text || !target.dispatchEvent(input)) return;
    const markup = target instanceof HTMLElement && target.isContentEditable && copied.data["text/html"];
    document.execCommand(markup ? "insertHTML" : "insertText", false, markup || text);
  }

  addEventListener("copy", onCopy, true);
  addEventListener("cut", onCopy, true);
  addEventListener("paste", onPaste, true);
  addEventListener(name, (event) => {
    const { detail } = /** @type {CustomEvent<Copied>} */ (event);
    if (detail.at > copied.at) copied = detail;
  });

  if (!globalThis.Clipboard) return; // only a secure page has it
  const { write, writeText } = Clipboard.prototype;
  const refusal = () => new DOMException("Read permission denied.", "NotAllowedError");
  Object.assign(Clipboard.prototype, {
    /** @this {Clipboard} @param {string} text */
    async writeText(text) {
      await writeText.call(this, text);
      keep({ "text/plain": String(text) });
    },
    /** @this {Clipboard} @param {ClipboardItems} items */
    async write(items) {
      await write.call(this, items);
      const entries = (items[0]?.types ?? []).map(async (type) => {
        const blob = await items[0].getType(type);
        return [type, await (isText(type) ? blob.text() : asDataUrl(blob))];
      });
      keep(Object.fromEntries(await Promise.all(entries)));
    },
    async readText() {
      if (!mayRead) throw refusal();
      return copied.data["text/plain"] ?? "";
    },
    async read() {
      if (!mayRead) throw refusal();
      const entries = Object.keys(copied.data).map((type) => [type, fileOf(type)]);
      return entries.length ? [new ClipboardItem(Object.fromEntries(entries))] : [];
    },
  });
}
