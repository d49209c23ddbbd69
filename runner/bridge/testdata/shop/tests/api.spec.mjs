import { expect, test } from '@playwright/test';

test('prices a coupon', async ({ request }) => {
  const reply = await request.get('/api/total?coupon=SAVE10');
  expect(await reply.json()).toEqual({ total: '$90.00' });
});
