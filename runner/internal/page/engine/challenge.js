// Recognising a bot interstitial by its markup and by the addresses that it loads, never by what it says.

/**
 * Each vendor's markup, and the addresses of its scripts, frames and forms. Sensors that these vendors add to every
 * page of a protected site, such as Cloudflare's /challenge-platform/scripts/, are left out on purpose.
 * @returns {[vendor: string, markup: string, address: RegExp][]}
 */
function interstitialSigns() {
  return [
    [
      "Cloudflare",
      "#challenge-form, #challenge-running, #challenge-stage, #challenge-error-text, #cf-challenge-running, #cf-please-wait, .cf-browser-verification, #cf-error-details [data-translate^=block]",
      /\/cdn-cgi\/challenge-platform\/(.*\/)?orchestrate\/|[?&]__cf_chl_(f_tk|jschl_tk__|captcha_tk__)=/,
    ],
    ["DataDome", "iframe[id^=ddChallengeBody], [id^=ddChallengeContainer]", /^https?:\/\/([\w-]+\.)*captcha-delivery\.com\//],
    ["PerimeterX", "#px-captcha, #px-captcha-wrapper, #px-captcha-modal", /^https?:\/\/captcha\.(px-cdn|px-cloud|perimeterx)\.net\//],
    ["AWS WAF", "awswaf-captcha", /^https?:\/\/([\w-]+\.)*awswaf\.com\/.*\b(challenge|captcha)\.js/],
    ["Imperva", "iframe[src*=_Incapsula_Resource]", /\/_Incapsula_Resource\?(.*&)?(CWUDNSAI|SWUDNSAI|SWJIYLWA|incident_id)=/],
    ["Akamai", "#sec-if-cpt-container, #sec-cpt-if, #sec-text-if", /\/_sec\/cp_challenge\//],
  ];
}

/** @returns {[vendor: string, markup: string, address: RegExp][]} */
function widgetSigns() {
  return [
    ["reCAPTCHA", ".g-recaptcha:not(button, input, [data-size=invisible])", /^https?:\/\/(www\.)?(google\.com|recaptcha\.net)\/recaptcha\/.*\/anchor(?!.*size=invisible)/],
    ["hCaptcha", ".h-captcha:not(button, input, [data-size=invisible])", /^https?:\/\/([\w-]+\.)*hcaptcha\.com\/.*frame=checkbox(?!-invisible)/],
    ["Turnstile", ".cf-turnstile, input[name=cf-turnstile-response]", /^https?:\/\/challenges\.cloudflare\.com\/cdn-cgi\//],
  ];
}

/** Whether one can do or read more on the page than a gate allows: a notice, a button, a few links of small print. */
function pageOffers() {
  const visible = (/** @type {string} */ selector) => selectDeep(document, selector).filter(isVisible);
  const fields = visible("input, textarea, select, [contenteditable]").filter((field) => ariaRole(field) !== "button");
  const buttons = visible("button, input, [role=button]").filter((button) => ariaRole(button) === "button");
  const links = visible("a[href]").filter((link) => /** @type {HTMLAnchorElement} */ (link).host === location.host);
  const letters = squeeze(document.body?.innerText ?? "").length;
  const isLaidOut = visible("nav, [role=navigation], table, article").length > 0;
  return {
    muchMore: fields.length > 0 || buttons.length > 3 || links.length > 4 || letters > 2500,
    more: buttons.length > 1 || links.length > 1 || letters > 600 || isLaidOut,
    anything: buttons.length > 0 || links.length > 0,
    text: letters > 0,
  };
}

/**
 * Whether the element lies over nearly all of the window.
 * @param {Element} element
 */
function fillsWindow(element) {
  const { width, height } = element.getBoundingClientRect();
  return isVisible(element) && styleOf(element).position === "fixed" && width * height > 0.9 * innerWidth * innerHeight;
}

/** Names the interstitial that stands in place of the app, or gives "". */
methods.challenge = () => {
  const loaders = selectDeep(document, "script[src], iframe[src], form[action]");
  const addressOf = (/** @type {Element} */ element) => {
    const address = element.getAttribute("src") ?? element.getAttribute("action") ?? "";
    return address.startsWith("//") ? location.protocol + address : address;
  };
  const signsOf = (/** @type {string} */ markup, /** @type {RegExp} */ address) =>
    [...selectDeep(document, markup), ...loaders.filter((element) => address.test(addressOf(element)))];
  const inline = selectDeep(document, "script:not([src])").map((script) => script.textContent).join("\n");
  /** @type {Record<string, RegExp>} */
  const settings = { Cloudflare: /\b_cf_chl_opt\s*=/, "AWS WAF": /\bgokuProps\s*=/, Akamai: /\/_sec\/verify\?provider=interstitial/ };

  for (const [vendor, markup, address] of interstitialSigns()) {
    const signs = signsOf(markup, address);
    const configured = settings[vendor]?.test(inline);
    if (!signs.length && !configured) continue;
    if (signs.some(fillsWindow)) return `${vendor} challenge`;
    const offers = pageOffers();
    // Apps load these two vendors' scripts too, and any app may call something of its own a challenge form.
    const isShared = (/** @type {Element} */ sign) =>
      sign.localName === "script" ? vendor === "AWS WAF" || vendor === "Imperva" : /^challenge-/.test(sign.getAttribute("id") ?? "") && !address.test(addressOf(sign));
    if (configured || !signs.every(isShared)) {
      if (!offers.muchMore) return `${vendor} challenge`;
    } else if (!offers.muchMore && !offers.more && !offers.anything && isGateShell(vendor, offers.text)) {
      return `${vendor} challenge`;
    }
  }
  for (const [vendor, markup, address] of widgetSigns()) {
    if (!signsOf(markup, address).length) continue;
    const offers = pageOffers();
    if (!offers.muchMore && !offers.more) return `${vendor} gate`;
  }
  return "";
};

/**
 * Tells a gate with only weak signs from an app that failed to draw itself, which is a bug and no block.
 * @param {string} vendor
 * @param {boolean} hasText
 */
function isGateShell(vendor, hasText) {
  if (vendor === "AWS WAF") return !!document.querySelector("#challenge-container, #captcha-container");
  if (vendor === "Imperva") return !hasText && !document.body?.querySelector(":not(script, noscript)");
  return true;
}
