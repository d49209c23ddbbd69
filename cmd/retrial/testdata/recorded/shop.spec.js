const { test, expect } = require('@playwright/test');
const typed = require('./typed.json');

test('early', async ({ page }) => {
  await page.goto('/early');
  await expect(page.getByRole('heading')).toHaveText('Hello', { timeout: 200 });
});

test('orders', async ({ page }) => {
  await page.goto('/');
  await page.getByText('Show').click();
  for (const [label, value] of Object.entries(typed)) await page.getByLabel(label).fill(value);
  await page.getByText('Sign in').click();
  await expect(page.getByRole('heading')).toHaveText('Failed');
  await page.request.post(`/login?as=${process.env.ADMIN_PASSWORD}`, { data: 'own' });
  await test.info().attach('state', { body: JSON.stringify(await page.context().storageState()), contentType: 'application/json' });
  await expect(page.getByRole('heading')).toHaveText('Ordered', { timeout: 200 });
});

test('replays', async ({ page }) => {
  await page.routeFromHAR(process.env.HAR);
  await page.goto('/');
  const reply = await page.evaluate(() => fetch('/orders', { method: 'POST', body: 'two kettles' }).then(async r => [r.status, await r.json()]));
  expect(reply).toEqual([422, { error: 'ORD-20260001 is out of stock', debug: '***' }]);
});
