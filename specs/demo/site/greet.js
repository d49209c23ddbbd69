// The page that greets its customer fetches the cart's own script only once it has loaded.
addEventListener('load', async () => {
  void import(new URL('cart.js', location.href).href);
  const greeting = document.querySelector('#notice');
  if (greeting) greeting.textContent = await (await fetch('api/greeting')).text();
});

document.addEventListener('change', () => navigator.sendBeacon('api/analytics'));
