// Copying a document for the evidence. Package snapshot turns the copy into a file that runs and loads nothing.

/**
 * A text, or an element's name, attributes and children.
 * @typedef {string | [name: string, attributes: Record<string, string>, children: Copied[]]} Copied
 */

/** What one document's copy holds at most. */
const COPY_CHARACTERS = 4_000_000;
const COPY_DEPTH = 400;
const COPY_PICTURES_MS = 100;

const isLeftOutOfCopy = oneOf("script noscript template style link base meta source track");

/** @type {Element[]} The target of the step that is being recorded. */
let stepTargets = [];
/** @type {Animation[]} */
let stepOutlines = [];

/**
 * Makes elements the target that the next copy marks. With the verb "outline" a screenshot shows them too, by an animation,
 * which changes nothing in the DOM; "clear" undoes both. The value says whether the first is outside the viewport.
 * @param {{verb: string, elements?: Element[], locator?: Locator}} question
 */
methods.markTarget = ({ verb, elements, locator }) => {
  for (const outline of stepOutlines) outline.cancel();
  stepTargets = verb === "clear" ? [] : (elements ?? (locator ? locate(locator) : [])).slice(0, 50);
  const style = { outline: "3px solid #e6007e", outlineOffset: "2px" };
  stepOutlines = verb === "outline" ? stepTargets.map((element) => element.animate([style, style], { duration: 0, fill: "forwards" })) : [];
  return { value: stepTargets.length && isVisible(stepTargets[0]) && !isInView(stepTargets[0]) ? "outside" : "" };
};

/** @param {Element} element */
function isInView(element) {
  const box = element.getBoundingClientRect();
  return box.bottom > 0 && box.right > 0 && box.top < innerHeight && box.left < innerWidth;
}

/** Gives JSON text, because protocols refuse deep objects. It mirrors `document` in snapshot/render.go. */
methods.copyDocument = () => {
  const copier = new Copier();
  const root = copier.element(document.documentElement, 0);
  const { frames, secrets, room, tooDeep } = copier;
  const quirks = document.compatMode === "BackCompat";
  stepTargets = [];
  return JSON.stringify({ url: location.href, width: innerWidth, height: innerHeight, quirks, root, frames, secrets, cut: room <= 0 || tooDeep });
};

class Copier {
  /** @type {number[]} The held iframe elements. */
  frames = [];
  /** @type {string[]} What secret fields hold. */
  secrets = [];
  room = COPY_CHARACTERS;
  tooDeep = false;
  #picturesMs = 0;
  #styles = new StyleCopier();
  /** @type {Map<Element, Record<string, string>>} States that markup lacks, as attributes. */
  #states = new Map();

  constructor() {
    for (const state of COPIED_STATES) {
      if (!CSS.supports(`selector(:${state})`)) continue;
      for (const element of selectDeep(document, ":" + state)) this.#note(element, "data-retrial-" + state, "");
    }
    for (const element of stepTargets) this.#note(element, "data-retrial-target", "");
  }

  /**
   * @param {Element} element
   * @param {string} name
   * @param {string} value
   */
  #note(element, name, value) {
    this.#states.set(element, { ...this.#states.get(element), [name]: value });
  }

  /**
   * @param {Element} element
   * @param {number} depth
   * @returns {Copied}
   */
  element(element, depth) {
    // A form's fields hide its properties of the same name.
    let name = /** @type {string} */ (Reflect.get(Element.prototype, "localName", element));
    if (isLeftOutOfCopy(name) && !element.matches("meta[name=color-scheme]")) return "";
    /** @type {Record<string, string>} */
    const attributes = {};
    for (const attribute of Reflect.get(Element.prototype, "attributes", element)) {
      if (attribute.name.startsWith("data-retrial-")) continue;
      this.room -= (attributes[attribute.name] = attribute.value).length;
    }
    this.#keepScroll(element, attributes);
    Object.assign(attributes, this.#states.get(element), this.#styles.computed(element));
    this.room -= 2 * name.length;

    /** @type {Copied[] | undefined} */
    let children;
    if (element instanceof HTMLImageElement || element instanceof HTMLCanvasElement) {
      this.#keepPicture(element, attributes);
      [name, children] = ["img", []];
    } else if (name === "iframe" || name === "frame") {
      if (isVisible(element)) attributes["data-retrial-frame"] = String(this.frames.push(hold(element)) - 1);
      children = [];
    } else {
      children = this.#keepField(element, attributes);
    }
    children ??= this.#children(element, depth);
    const shadow = Reflect.get(Element.prototype, "shadowRoot", element);
    if (shadow) children.unshift(["template", { shadowrootmode: "open" }, [...this.#children(shadow, depth), ...this.#sheets(shadow)]]);
    if (depth === 0) children.unshift(...this.#sheets(document));
    return [name, attributes, children];
  }

  /**
   * @param {Document | ShadowRoot} root
   * @returns {Copied[]}
   */
  #sheets(root) {
    return [["style", {}, [this.#styles.of(root)]]];
  }

  /**
   * @param {Node} parent
   * @param {number} depth
   */
  #children(parent, depth) {
    /** @type {Copied[]} */
    const children = [];
    this.tooDeep ||= depth >= COPY_DEPTH;
    for (const child of depth < COPY_DEPTH ? Reflect.get(Node.prototype, "childNodes", parent) : []) {
      if (this.room <= 0) break;
      if (child instanceof Element) children.push(this.element(child, depth + 1));
      else if (child instanceof Text && (this.room -= child.length) > 0) children.push(child.data);
    }
    return children;
  }

  /**
   * Writes a field's state into its markup, and takes its secret out.
   * @param {Element} element
   * @param {Record<string, string>} attributes
   * @returns {Copied[] | undefined} its children, where those are its value
   */
  #keepField(element, attributes) {
    /** @type {(name: string, on: boolean) => void} */
    const toggle = (name, on) => void (on ? (attributes[name] = "") : delete attributes[name]);
    if (element instanceof HTMLOptionElement) toggle("selected", element.selected && !isSecret(element.closest("select") ?? element));
    if (!isFormField(element) && !(isEditingHost(element) && "contenteditable" in attributes)) return undefined;
    if (element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type)) {
      toggle("checked", element.checked);
      return [];
    }
    let value = isFormField(element) ? element.value : fullText(element);
    const secret = isSecret(element);
    // A hidden field shows nothing, and often holds a token.
    if (value && (secret || attributes.type?.toLowerCase() === "hidden")) {
      if (secret) this.secrets.push(value);
      for (const [name, text] of Object.entries(attributes)) if (text === value) attributes[name] = MASKED;
      value = MASKED;
    }
    if (element instanceof HTMLInputElement) {
      if (value || "value" in attributes) attributes.value = value;
      return [];
    }
    return element instanceof HTMLTextAreaElement || (secret && !isFormField(element)) ? [value] : undefined;
  }

  /**
   * A copy runs no script that could scroll. It snaps to a child instead, whose margin is where the scroller stood.
   * @param {Element} element
   * @param {Record<string, string>} attributes
   */
  #keepScroll(element, attributes) {
    const isPage = element === document.documentElement;
    const target = isPage && stepTargets.find((one) => isVisible(one));
    const toTarget = target && !isInView(target) ? target.getBoundingClientRect().top - innerHeight / 2 : 0;
    if (!toTarget && !(isPage ? scrollX || scrollY : element.scrollTop > 0 || element.scrollLeft > 0)) return;
    const child = childElements(element).find((one) => isVisible(one) && !/fixed|sticky/.test(styleOf(one).position));
    if (!child) return;
    const box = child.getBoundingClientRect();
    const port = isPage ? { top: toTarget, left: 0 } : element.getBoundingClientRect();
    const margin = `${box.top - port.top - element.clientTop}px 0 0 ${box.left - port.left - element.clientLeft}px`;
    attributes["data-retrial-scrolled"] = "";
    this.#note(child, "style", `${child.getAttribute("style") ?? ""};scroll-snap-align:start;scroll-margin:${margin}`);
  }

  /**
   * @param {HTMLImageElement | HTMLCanvasElement} element
   * @param {Record<string, string>} attributes
   */
  #keepPicture(element, attributes) {
    const source = element instanceof HTMLImageElement ? element.currentSrc : "";
    delete attributes.src;
    if (element instanceof HTMLImageElement && !element.naturalWidth) return;
    const { width, height } = styleOf(element);
    if (isVisible(element)) attributes.style = `${attributes.style ?? ""};width:${width};height:${height}`;
    let picture = source.startsWith("data:") ? source : copiedPictures.get(source);
    if (!picture && this.#picturesMs < COPY_PICTURES_MS && isVisible(element) && isInView(element)) {
      const start = performance.now();
      picture = drawPicture(element);
      if (source) copiedPictures.set(source, picture);
      this.#picturesMs += performance.now() - start;
    }
    attributes.src = picture && picture.length < this.room / 4 ? picture : GREY_PICTURE;
    this.room -= attributes.src.length;
  }
}

/** @type {Map<string, string>} By address. */
const copiedPictures = new Map();

const GREY_PICTURE = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg'%3E%3Crect width='100%25' height='100%25' fill='%238884'/%3E%3C/svg%3E";

/**
 * Gives a picture at about the size at which it is shown. Nothing is fetched, since the app would see that.
 * @param {HTMLImageElement | HTMLCanvasElement} element
 */
function drawPicture(element) {
  const [width, height] = element instanceof HTMLImageElement ? [element.naturalWidth, element.naturalHeight] : [element.width, element.height];
  const scale = Math.min(1, Math.max(element.clientWidth / width, element.clientHeight / height) * 1.5, 1280 / Math.max(width, height));
  const canvas = Object.assign(document.createElement("canvas"), { width: Math.ceil(width * scale), height: Math.ceil(height * scale) });
  try {
    canvas.getContext("2d")?.drawImage(element, 0, 0, canvas.width, canvas.height);
    return canvas.toDataURL("image/webp", 0.8);
  } catch {
    // A page may not read the pixels of another site's picture.
    return GREY_PICTURE;
  }
}
