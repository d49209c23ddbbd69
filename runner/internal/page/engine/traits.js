// What an element is like, for healing. Nothing here reads what a field holds, and every walk has a bound.

/**
 * It mirrors healing.Element.
 * @typedef {Record<string, string | boolean | number | string[] | number[] | undefined>} Traits
 */

/**
 * What an assertion checks of its element, as heal.Use has it. An action checks nothing.
 * @typedef {string | undefined} Checks
 */

const CONTROL_SELECTOR = `a, button, summary, select, textarea, input:not([type=hidden i]), [contenteditable=""],
  [contenteditable=true], [role=button], [role=link], [role=checkbox], [role=radio], [role=switch], [role=tab],
  [role^=menuitem], [role=option], [role=textbox], [role=searchbox], [role=combobox], [role=slider], [role=spinbutton]`;

/** Elements whose text is code, a field's content or news of the moment. */
const UNQUOTED_SELECTOR = `script, style, noscript, template, svg, select, textarea, datalist, output, time,
  [contenteditable]:not([contenteditable=false]), [role=textbox], [role=status], [role=alert], [role=timer], [role=tooltip]`;

/**
 * The first runs of text below a node, hidden or not, or with `backwards` the last.
 * @param {Node} root
 * @param {number} count
 * @param {{skip?: (element: Element) => boolean, backwards?: boolean}} [options]
 */
function textPieces(root, count, { skip, backwards } = {}) {
  /** @type {string[]} */
  const pieces = [];
  let budget = 150;
  /** @param {Node} node */
  const visit = (node) => {
    if (node instanceof Element && (node.matches(UNQUOTED_SELECTOR) || skip?.(node))) return;
    const content = (node instanceof Element && node.shadowRoot) || node;
    const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
    let run = "";
    const flush = () => {
      if ((run = abridge(run.slice(0, 2000), 200))) pieces.push(run);
      run = "";
    };
    const take = (/** @type {Node} */ child) => {
      if (child instanceof Text) run = backwards ? child.data + run : run + child.data;
      else if (child instanceof Element) {
        flush();
        visit(child);
      }
    };
    if (node instanceof Text) take(node);
    assigned.slice(0, count).forEach(take);
    for (let child = backwards ? content.lastChild : content.firstChild; child; child = backwards ? child.previousSibling : child.nextSibling) {
      if (pieces.length >= count || budget-- < 0) break;
      take(child);
    }
    flush();
  };
  visit(root);
  return pieces.slice(0, count);
}

/** The text that an element shows, or for a field its placeholder. */
const ownText = perLook((/** @type {Element} */ element) => {
  if (isInputButton(element)) return squeeze(element.value);
  if (isFormField(element) || isEditingHost(element)) return squeeze(element.getAttribute("placeholder") ?? "");
  return abridge(textPieces(element, 8).join(" "), 200);
});

/** A stand-in for the accessible name that needs no styles, and so can be had for thousands of elements. */
const roughName = perLook((/** @type {Element} */ element) => {
  let name = element.getAttribute("aria-label");
  if (!name && element.hasAttribute("aria-labelledby")) name = referencedBy(element, "aria-labelledby")[0]?.textContent ?? "";
  if (isFormField(element)) name ||= (nativeLabels(element)[0] && ownText(nativeLabels(element)[0])) || ownText(element);
  else name ||= element.textContent || (element.shadowRoot || element.firstElementChild ? ownText(element) : "");
  return (name.slice(0, 400).trim() || element.getAttribute("title") || element.querySelector("img")?.alt || "").replace(/\s+/g, " ").toLowerCase();
});

/**
 * The name that the element has, or would have if it were shown.
 * @param {Element} element
 */
function nameEvenIfHidden(element) {
  if (!element.matches(CONTROL_SELECTOR)) return element.getAttribute("aria-label") || element.getAttribute("alt") || "";
  const name = isAriaHidden(element) ? textAlternative(element, { visited: new Set(), withHidden: true }) : accessibleName(element);
  // An icon font draws its glyphs with private characters.
  return abridge(name.replace(/\p{Co}/gu, ""), 200);
}

/**
 * Whether the element is a cross within a control. That clears or removes it, which a click on the rest does not.
 * @param {Element} element
 */
function isCross(element) {
  const looksSo = element.matches(":not(i, svg, img):is([class*=close], [class*=clear], [class*=remove], [class*=delete], [class*=deselect])") && !/[\p{L}\p{N}]{2}/u.test(ownText(element));
  return looksSo && ownText(element.closest(CONTROL_SELECTOR) ?? element) !== ownText(element);
}

/**
 * The control that an action on the element really uses.
 * @param {Element} element
 */
function subjectOf(element) {
  if (isCross(element)) return element;
  // A link in a button, as in a menu that the button holds, is a control of its own.
  const control = element.closest(`${CONTROL_SELECTOR}, label`)?.matches("a[href]") ? element : controlOf(element);
  const subject = isVisible(control) && control.matches(CONTROL_SELECTOR) ? control : (element.closest(CONTROL_SELECTOR) ?? element);
  // Some widgets wrap a native control that they tell assistive technology to pass over.
  return (subject.matches("[role=presentation], [role=none]") && subject.parentElement?.closest(CONTROL_SELECTOR)) || subject;
}

/** @param {Element} element */
function actingRole(element) {
  if (element.matches(CONTROL_SELECTOR)) return ariaRole(element).replace("generic", "") || (isEditingHost(element) ? "textbox" : isFormField(element) ? "" : "clickable");
  return element.hasAttribute("onclick") || styleOf(element).cursor === "pointer" ? "clickable" : ariaRole(element).replace("generic", "");
}

/** @param {string} text */
function decodeUrl(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/**
 * Where a link leads, without this site's origin, a port, or query values that could be tokens.
 * @param {Element} element
 */
function destination(element) {
  const written = element.getAttribute("href")?.trim();
  if (!(element instanceof HTMLAnchorElement) || !written || /^(#!?$|javascript:|data:|blob:)/i.test(written)) return "";
  if (written.startsWith("#")) return decodeUrl(written.split("?")[0]);
  const query = [...new URLSearchParams(element.search)].map(([name, value]) =>
    value.length > 12 || /token|key|secret|sig|auth|session|sid|csrf|nonce|state|code|pass/i.test(name) ? name : `${name}=${value}`,
  );
  const host = element.hostname === location.hostname ? "" : element.hostname.replace(/^www\./, "");
  const path = element.pathname.replace(/;.*/, "").replace(/(.)\/$/, "$1");
  return host + decodeUrl(path) + (query.length ? `?${query.join("&")}` : "") + decodeUrl(element.hash.split(/[?=]/)[0]);
}

const ICON_CLASS = /^(fa|bi|mdi|ti|ri|pi|lucide|feather|cil|ion|oi|zmdi|uil|bx|ph|[a-z]*icons?|ico)[-_]+(?!li$|solid|regular|fw|lg|sm|xs|btn|button|only|stack|layers|inverse|\d)|[-_]icon$/;

/**
 * The name of the element's icon and a digest of its drawing, as far as it has them.
 * @param {Element} element
 */
function iconOf(element) {
  const parts = [element, ...Array.prototype.slice.call(element.getElementsByTagName("*"), 0, 8)];
  return `${iconName(parts)} ${drawingDigest(parts)}`.trim();
}

/** @param {Element[]} parts */
function iconName(parts) {
  let ofBox = "";
  for (const part of parts) {
    const source = part.localName === "use" ? (part.getAttribute("href") ?? part.getAttribute("xlink:href")) : part.localName === "img" && part.getAttribute("src");
    if (source && !/^(data|blob):/.test(source)) return decodeUrl(source.split("?")[0].split(/[/#]/).pop() ?? "").split(".")[0];
    if (part.matches("[class*=material-icons], [class*=material-symbols]")) return squeeze(part.textContent ?? "");
    const name = part.getAttribute("data-icon") ?? [...part.classList].filter((name) => ICON_CLASS.test(name)).join(" ");
    // A stack of icons has a plain shape behind its picture.
    if (/^\S+[-_]icon$/.test(name)) ofBox ||= name; // it may say only where the icon is
    else if (name && !(/^(fa-)?(circle|square)$/.test(name) && part.closest(".fa-stack, .fa-layers"))) return `${ofBox} ${name}`.trim();
    if (part.localName === "svg" && part.getAttribute("data-testid")?.endsWith("Icon")) return part.getAttribute("data-testid");
  }
  return ofBox;
}

/** @param {string} text */
function digestOf(text) {
  let digest = 0;
  for (let i = 0; i < text.length; i++) digest = (Math.imul(digest, 31) + text.charCodeAt(i)) | 0;
  return digest >>> 0;
}

/** @param {Element[]} parts */
function drawingDigest(parts) {
  const drawing = parts.map((part) => part.getAttribute("d") ?? part.getAttribute("points") ?? "").join("");
  // In letters, since numbers count as volatile.
  return drawing && "drawn-" + digestOf(drawing.slice(0, 400)).toString(16).replace(/\d/g, (digit) => "ghijklmnop"[Number(digit)]);
}

/**
 * What the element's attributes tell a framework to do, under whichever prefix the framework has now.
 * @param {Element} element
 */
function actionOf(element) {
  const tells = (/** @type {Attr} */ { name }) => /^data-([\w-]+-)?(toggle|widget|action|command|cmd|dismiss|target)$/.test(name);
  return [...element.attributes].filter(tells).map(({ value }) => abridge(value, 40)).filter((value) => value !== "tooltip").sort().join(" ");
}

/**
 * The element's place among its siblings of the same tag, from 1.
 * @type {(element: Element) => number}
 */
const siblingNumber = perLook((element) => {
  let number = 1;
  for (let other = element.previousElementSibling; other; other = other.previousElementSibling) {
    if (other.localName === element.localName) number++;
  }
  return number;
});

/** @type {(element: Element) => string} */
const pathFromBody = perLook((element) => {
  const parent = parentOrHost(element);
  const step = element.localName + (siblingNumber(element) > 1 ? `[${siblingNumber(element)}]` : "");
  return parent && parent !== document.body ? `${pathFromBody(parent)}/${step}` : step;
});

/**
 * The box as laid out, which scrolling and transforms do not change. A sticky element has none.
 * @param {Element} element
 */
function restingBox(element) {
  if (!(element instanceof HTMLElement) || !element.offsetWidth) return undefined;
  for (let part = /** @type {Element | null} */ (element); part; part = parentOrHost(part)) {
    if (styleOf(part).position === "sticky") return undefined;
  }
  let [x, y] = [0, 0];
  for (let part = /** @type {Element | null} */ (element); part instanceof HTMLElement; part = part.offsetParent) {
    [x, y] = [x + part.offsetLeft, y + part.offsetTop];
  }
  return [x, y, element.offsetWidth, element.offsetHeight].map((length) => Math.round(length / 10) * 10);
}

/** @param {Element} element */
function unusableState(element) {
  if (isDisabled(element) && (isVisible(element) || element.matches("input[type=file i]"))) return "disabled";
  if (element.matches("input[type=file i]")) return ""; // these are mostly hidden, and take files all the same
  return !isVisible(element) || element.closest("[inert]") ? "hidden" : isAriaHidden(element) && element.matches(CONTROL_SELECTOR) ? "hidden from assistive technology" : "";
}

/**
 * The tooltip of a control whose only content is an icon: its own, the icon's, or that of a box with nothing else in it.
 * @param {Element} control
 */
function tooltipOf(control) {
  if (!control.matches(CONTROL_SELECTOR) && actingRole(control) !== "clickable") return "";
  const box = control.parentElement?.childElementCount === 1 ? control.parentElement : null;
  return abridge(control.getAttribute("title") ?? (control.querySelector("[title]") ?? box)?.getAttribute("title") ?? "", 200);
}

/**
 * The classes of the box that holds nothing but the element, on which many widgets say what it is.
 * @param {Element} element
 */
function wrapperClass(element) {
  const box = element.parentElement;
  const isAlone = box && box !== document.body && (element.matches(CONTROL_SELECTOR) ? box.childElementCount < 4 && !box.querySelectorAll(CONTROL_SELECTOR)[1] : box.childElementCount === 1);
  return isAlone ? abridge(box.getAttribute("class") ?? "", 300) : "";
}

/** Attributes that name a part of the interface. Others may hold what is private, or what changes with an element's place. */
const KEY_ATTRIBUTE = /-(field|col|col-id|column|tab|panel|section|page|format)$/;

/**
 * The short words by which an app's code knows the element and the boxes around it, as in data-field="price".
 * @param {Element} element
 */
function codeKeysOf(element) {
  const option = (element.matches("[type=radio], [type=checkbox]") && element.getAttribute("value")) || "";
  const keys = option && element.closest("label, td, li")?.textContent?.includes(option) ? [option] : [];
  for (let part = /** @type {Element | null} */ (element), depth = 0; part && part !== document.body && depth < 8; part = parentOrHost(part), depth++) {
    for (const name of part.getAttributeNames()) {
      if (name === "id" ? depth > 0 : KEY_ATTRIBUTE.test(name)) keys.push(part.getAttribute(name) ?? "");
    }
  }
  return [...new Set(keys)].filter((key) => /^(?!true$|false$)\p{L}[\p{L}\d _-]{1,29}$/u.test(key)).slice(0, 4);
}

/**
 * What the element is, wherever it stands.
 * @param {Element} element
 * @returns {Traits}
 */
function ownTraits(element) {
  const text = /^[\uE000-\uF8FF]$/.test(ownText(element)) ? "" : ownText(element); // a glyph of an icon font is no text
  const strayLabel = element.matches(FIELD_SELECTOR) && !labelTexts(element).length && strayLabelOf(element);
  const name = strayLabel || nameEvenIfHidden(element) || text || tooltipOf(element);
  const isReset = element instanceof HTMLButtonElement && element.type === "reset";
  return {
    tag: element.localName,
    role: actingRole(element),
    type: element instanceof HTMLInputElement || isReset ? /** @type {HTMLInputElement} */ (element).type : "",
    name,
    text: text.replaceAll(" ", "") === name.replaceAll(" ", "") ? "" : text,
    testId: ["data-testid", "data-test-id", "data-test", "data-cy", "data-qa"].map((attribute) => element.getAttribute(attribute)).find(Boolean) ?? "",
    id: element.getAttribute("id") ?? "",
    field: element.getAttribute("name") ?? "",
    href: destination(element),
    icon: iconOf(element),
    class: abridge(element.getAttribute("class") ?? "", 300),
    wrapper: wrapperClass(element),
    action: actionOf(element),
  };
}

/**
 * What the element is, and among what it stands.
 * @param {Element} element
 * @param {boolean} [expectRow] see rowOf
 * @returns {Traits}
 */
function settingTraits(element, expectRow) {
  const row = rowOf(element, expectRow);
  return {
    ...ownTraits(element),
    keys: codeKeysOf(element),
    landmark: landmarkOf(element),
    sections: headingsAbove(element).slice(0, 4).map((heading) => heading.text),
    row: row?.cells,
    state: isVisible(element) ? "" : "hidden",
    ordinal: row && `${siblingNumber(row.element)}/${rowCount(row.element)}`,
  };
}

/**
 * @param {Element} element
 * @param {boolean} [expectRow]
 * @returns {Traits}
 */
function allTraits(element, expectRow) {
  const row = rowOf(element, expectRow);
  const place = { rowShared: row && cellsOfOtherRows(row), near: nearText(element), path: pathFromBody(element), box: restingBox(element) };
  return { ...settingTraits(element, expectRow), ...place };
}
