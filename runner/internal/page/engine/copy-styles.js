// The styles of a document's copy, as they apply at this moment.

/** The pseudo-classes that a copy keeps, each as an attribute. */
const COPIED_STATES = ["hover", "focus-visible", "focus-within", "focus", "modal", "popover-open"];

/** What is copied from each element when a style sheet cannot be read. */
const COMPUTED_PROPERTIES = `display position top right bottom left z-index float box-sizing width height margin padding overflow
  flex flex-flow order gap align-items align-self justify-content grid-template-columns grid-template-rows grid-area
  border-top border-right border-bottom border-left border-radius border-collapse box-shadow appearance
  color background-color background-image opacity visibility transform clip-path fill stroke font-family font-size font-weight
  font-style line-height letter-spacing text-align text-decoration text-transform white-space vertical-align list-style-type content`;

const COMPUTED_ELEMENTS = 3000;

class StyleCopier {
  /** @type {Set<string>} */
  #classes = new Set();
  #unreadable = false;
  #elements = 0;
  /** @type {Map<string, string>} The name of each set of computed styles. */
  #computed = new Map();

  constructor() {
    for (const element of selectDeep(document, "[class]")) {
      for (const name of Reflect.get(Element.prototype, "classList", element)) this.#classes.add("." + CSS.escape(name));
    }
    this.#unreadable = rootsBelow(document).some((root) => sheetsOf(/** @type {Document} */ (root)).some(hidesRules));
  }

  /**
   * The rules of a document or a shadow root. Call it after `computed` has seen the root's elements.
   * @param {Document | ShadowRoot} root
   */
  of(root) {
    const states = new RegExp(String.raw`(?<!\\):(${COPIED_STATES.join("|")})(?![\w-])`, "g");
    const rules = sheetsOf(root).map((sheet) => this.#sheet(sheet)).join("\n");
    const computed = [...this.#computed].map(([style, name]) => style.replaceAll("\0", `[data-retrial-style="${name}"]`));
    // No script defines a copy's custom elements.
    return rules.replace(states, "[data-retrial-$1]").replace(/(?<!\\):defined\b/g, ":is(*)") + computed.join("\n");
  }

  /**
   * @param {CSSStyleSheet | null} sheet
   * @returns {string}
   */
  #sheet(sheet) {
    return sheet && !sheet.disabled && mediaApplies(sheet.media) ? this.#rules(readableRules(sheet) ?? []) : "";
  }

  /**
   * @param {Iterable<CSSRule>} rules
   * @returns {string}
   */
  #rules(rules) {
    let text = "";
    for (const rule of rules) {
      if (rule instanceof CSSStyleRule) {
        if (this.#mayMatch(rule.selectorText)) text += rule.cssText + "\n" + iconRule(rule);
      } else if (rule instanceof CSSMediaRule) {
        if (mediaApplies(rule.media)) text += this.#rules(rule.cssRules);
      } else if (rule instanceof CSSImportRule) {
        const imported = mediaApplies(rule.media) ? this.#sheet(rule.styleSheet) : "";
        text += rule.layerName === null ? imported : `@layer ${rule.layerName}{${imported}}`;
      } else if (rule instanceof CSSLayerBlockRule) {
        text += `@layer ${rule.name}{${this.#rules(rule.cssRules)}}`;
      } else if (!(rule instanceof CSSFontFaceRule) || rule.cssText.includes("data:")) {
        text += rule.cssText + "\n";
      }
    }
    return text;
  }

  /**
   * Most rules of a framework name a class that the page does not have.
   * @param {string} selectors
   */
  #mayMatch(selectors) {
    return selectors.split(/(?<!\\),/).some((selector) => {
      // What stands in brackets, as in :not(.open), need not be there.
      const [plain] = selector.split(/(?<!\\)[([]/, 1);
      return (plain.match(/(?<!\\)\.(?:\\[0-9a-f]+ |\\.|[\w\u0080-\uffff-])+/g) ?? []).every((name) => this.#classes.has(name));
    }) || /\([^)]*,/.test(selectors);
  }

  /**
   * A page may not read a style sheet from another site. Its effect is then copied from each element.
   * @param {Element} element
   * @returns {Record<string, string>} the attribute that gives an element its styles
   */
  computed(element) {
    if (!this.#unreadable || this.#elements++ >= COMPUTED_ELEMENTS) return {};
    let text = "";
    for (const part of ["", "::before", "::after"]) {
      const style = part ? getComputedStyle(element, part) : styleOf(element);
      if (part && /^(none|normal|)$/.test(style.content)) continue;
      let names = style.display === "none" ? ["display"] : COMPUTED_PROPERTIES.split(/\s+/);
      // A fixed height would keep the last child's margin from reaching out of the element.
      if (!part && style.display === "block" && endsWithLastChild(element)) names = names.filter((name) => name !== "height");
      text += `\0${part}{${names.map((name) => `${name}:${style.getPropertyValue(name)}!important`).join(";")}}`;
    }
    if (!this.#computed.has(text)) this.#computed.set(text, String(this.#computed.size));
    return { "data-retrial-style": this.#computed.get(text) ?? "" };
  }
}

/** @type {Map<string, string>} Masks in the shape of icons, by font and character. */
const drawnIcons = new Map();

/**
 * A copy cannot load an icon font. For a rule that writes one of its characters, this gives a rule that paints the shape.
 * @param {CSSStyleRule} rule
 */
function iconRule({ selectorText, style }) {
  const character = /^"([\ue000-\uf8ff])"$/.exec(style.content)?.[1];
  const part = character && /::(before|after)$/.exec(selectorText)?.[0];
  const element = part && selectDeep(document, selectorText.replaceAll(/::(before|after)/g, ":is(*)"))[0];
  if (!element) return "";
  const { fontFamily, fontWeight } = getComputedStyle(element, part);
  const font = `${fontWeight} 40px ${fontFamily}`;
  // Drawing with a font that the page has not loaded would fetch it.
  if (!drawnIcons.has(font + character) && document.fonts.check(font, character)) {
    const canvas = Object.assign(document.createElement("canvas"), { width: 48, height: 48 });
    const context = Object.assign(canvas.getContext("2d") ?? {}, { font, textAlign: "center", textBaseline: "middle" });
    /** @type {CanvasRenderingContext2D} */ (context).fillText(character, 24, 24);
    drawnIcons.set(font + character, canvas.toDataURL());
  }
  const shape = drawnIcons.get(font + character);
  return shape ? `${selectorText}{content:"\\2003";background:currentColor;mask:url(${shape}) center/1.2em no-repeat}\n` : "";
}

/** @param {Element} element */
function endsWithLastChild(element) {
  const last = childElements(element.shadowRoot ?? element).at(-1);
  return !!last && /^(static|relative)$/.test(styleOf(last).position) && styleOf(last).display === "block" &&
    last.getBoundingClientRect().bottom === element.getBoundingClientRect().bottom;
}

/** @param {Document | ShadowRoot} root */
function sheetsOf(root) {
  return [...root.styleSheets, ...root.adoptedStyleSheets];
}

/** @param {MediaList} media */
function mediaApplies(media) {
  return matchMedia(media.mediaText || "all").matches;
}

/** @param {CSSStyleSheet} sheet */
function readableRules(sheet) {
  try {
    return sheet.cssRules;
  } catch {
    return undefined;
  }
}

/**
 * Whether a sheet, or one that it imports, cannot be read. Sheets of fonts do not count: a copy cannot load those anyway.
 * @param {CSSStyleSheet | null} sheet
 * @returns {boolean}
 */
function hidesRules(sheet) {
  if (!sheet) return false;
  const rules = readableRules(sheet);
  if (!rules) return !/font|typekit/i.test(sheet.href ?? "");
  return [...rules].some((rule) => rule instanceof CSSImportRule && hidesRules(rule.styleSheet));
}
