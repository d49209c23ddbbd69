// Recognising a bot interstitial by its markup and by the addresses that it loads, never by what it says.
// Calling an app's own failure a block would hide a bug, so in doubt there is no challenge.

/**
 * @typedef {object} GateSigns
 * @property {string} name
 * @property {string} [markup] a selector
 * @property {RegExp} [address] of a script, a frame or a form's action
 * @property {RegExp} [inline] in a script's own text
 * @property {boolean} [shared] working apps show these signs too, so they count only on a bare page
 */

/**
 * Sensors that vendors add to every page of a protected site, such as Cloudflare's /challenge-platform/scripts/
 * and DataDome's tags.js, are left out on purpose.
 * @returns {GateSigns[]}
 */
function gateSigns() {
  const shown = ":not(button, input, [data-size=invisible])";
  return [
    {
      name: "Cloudflare challenge",
      markup:
        "#cf-challenge-running, #cf-please-wait, .cf-browser-verification, #cf-error-details [data-translate^=block]",
      address: /\/cdn-cgi\/challenge-platform\/(.*\/)?orchestrate\/|[?&]__cf_chl_\w*tk(__)?=/,
      inline: /\b_cf_chl_opt\s*=/,
    },
    {
      name: "DataDome challenge",
      markup: "[id^=ddChallenge]",
      address: /^https?:\/\/([\w-]+\.)*captcha-delivery\.com\//,
    },
    {
      name: "PerimeterX challenge",
      markup: "#px-captcha, #px-captcha-wrapper, #px-captcha-modal",
      address: /^https?:\/\/captcha\.(px-cdn|px-cloud|perimeterx)\.net\//,
    },
    { name: "AWS WAF challenge", markup: "awswaf-captcha", inline: /\bgokuProps\s*=/ },
    { name: "Imperva challenge", markup: "iframe[src*=_Incapsula_Resource]" },
    {
      name: "Akamai challenge",
      markup: "#sec-if-cpt-container, #sec-cpt-if, #sec-text-if",
      address: /\/_sec\/cp_challenge\//,
      inline: /\/_sec\/verify\?provider=interstitial/,
    },
    {
      name: "Cloudflare challenge",
      shared: true,
      markup: "#challenge-form, #challenge-running, #challenge-stage, #challenge-error-text",
    },
    {
      name: "AWS WAF challenge",
      shared: true,
      markup: ":root:has(script[src*='.awswaf.com/']) :is(#challenge-container, #captcha-container)",
    },
    {
      name: "Imperva challenge",
      shared: true,
      markup: ":root:has(script[src*=_Incapsula_Resource]) body:not(:has(:not(script, noscript)))",
    },
    {
      name: "reCAPTCHA gate",
      shared: true,
      markup: ".g-recaptcha" + shown,
      address: /^https?:\/\/(www\.)?(google\.com|recaptcha\.net)\/recaptcha\/.*\/anchor(?!.*size=invisible)/,
    },
    {
      name: "hCaptcha gate",
      shared: true,
      markup: ".h-captcha" + shown,
      address: /^https?:\/\/([\w-]+\.)*hcaptcha\.com\/.*frame=checkbox(?!-invisible)/,
    },
    {
      name: "Turnstile gate",
      shared: true,
      markup: `.cf-turnstile${shown}, input[name=cf-turnstile-response]`,
      address: /^https?:\/\/challenges\.cloudflare\.com\/cdn-cgi\//,
    },
  ];
}

/**
 * The elements that show the signs.
 * @param {GateSigns} signs
 */
function gateElements({ markup, address, inline }) {
  const loads = (/** @type {Element} */ element) =>
    address?.test((element.getAttribute("src") ?? element.getAttribute("action") ?? "").replace(/^\/\//, "https://"));
  return [
    ...(markup ? selectDeep(document, markup) : []),
    ...selectDeep(document, "script[src], iframe[src], form[action]").filter(loads),
    ...selectDeep(document, "script:not([src])").filter((script) => inline?.test(script.textContent ?? "")),
  ];
}

/**
 * Whether the page offers no more than a gate does: a notice, a button, and links of small print.
 * @param {Element[]} gate
 * @param {boolean} [strictly]
 */
function isBarePage(gate, strictly) {
  const visible = (/** @type {string} */ selector) => selectDeep(document, selector).filter(isVisible);
  const controls = visible("input, textarea, select, button, [role=button], [contenteditable]");
  if (controls.some((control) => ariaRole(control) !== "button")) return false;
  const links = visible("a[href]").filter((link) => /** @type {HTMLAnchorElement} */ (link).host === location.host);
  const letters = squeeze(document.body?.innerText ?? "").length;
  if (!strictly) return controls.length <= 3 && links.length <= 4 && letters <= 2500;

  const isOfGate = (/** @type {Element} */ button) =>
    gate.some((element) => (element.closest("form") ?? element).contains(button));
  const failedToStart = document.querySelector(":is(#root, #app, #__next, #__nuxt, app-root):empty");
  const hasContent = visible("nav, [role=navigation], header a[href], article, output").length > 0;
  return (
    controls.length <= 1 &&
    controls.every(isOfGate) &&
    links.length <= 1 &&
    letters <= 600 &&
    !hasContent &&
    !failedToStart
  );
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
methods.challenge = () =>
  gateSigns().find((signs) => {
    const gate = gateElements(signs);
    return gate.length > 0 && ((!signs.shared && gate.some(fillsWindow)) || isBarePage(gate, signs.shared));
  })?.name ?? "";
