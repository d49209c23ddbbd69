/** @param {string} selector */
const input = selector => /** @type {HTMLInputElement} */ (document.querySelector(selector));

/** @param {string} selector @param {string} text */
function show(selector, text) {
  const element = document.querySelector(selector);
  if (element) element.textContent = text;
}

let coupon = '';

/** Asks the server what the cart costs now. */
async function reprice() {
  const quantities = Object.fromEntries([...document.querySelectorAll('select')].map(s => [s.name, Number(s.value)]));
  show('#notice', 'Working out your total…');
  const body = JSON.stringify({ quantities, coupon, express: input('#express').checked });
  const reply = await fetch('api/quote', { method: 'POST', headers: { 'Content-Type': 'application/json' }, body });
  if (!reply.ok) {
    console.error(`The cart could not be priced: ${await reply.text()}`);
    show('#notice', 'Something went wrong. Please try again.');
    return;
  }
  const quote = await reply.json();
  for (const row of ['subtotal', 'discount', 'delivery', 'total']) show(`[data-testid=${row}]`, quote[row]);
  show('#notice', quote.notice);
}

document.addEventListener('change', ({ target }) => {
  if (target !== input('#coupon')) reprice();
});

document.addEventListener('click', ({ target }) => {
  if (!(target instanceof HTMLButtonElement)) return;
  switch (target.dataset.action) {
    case 'save':
      show('#notice', 'Saved for later');
      return;
    case 'apply':
      coupon = input('#coupon').value.trim();
      break;
    case 'remove':
      target.closest('li')?.remove();
      break;
    case 'empty':
      show('#items', '');
      break;
  }
  reprice();
});
