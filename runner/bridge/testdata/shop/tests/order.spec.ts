import { expect, test } from '@playwright/test';
import { Cart } from '../pages/cart';

test.describe.serial('an order', () => {
  let cart: Cart;

  test.beforeAll(async ({ browser }) => {
    cart = new Cart(await browser.newPage());
    await cart.page.goto('/');
  });
  test.afterAll(() => cart.page.close());

  test('adds an item', () => cart.add('Milk'));

  test('adds another, at the retry', async () => {
    if (test.info().retry) await cart.add('Tea');
    expect(await cart.page.getByRole('listitem').count()).toBe(2);
  });

  test('lists both', () => expect(cart.page.getByRole('listitem')).toHaveText(['Milk', 'Tea']));
});
