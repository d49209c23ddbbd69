import { test as base, type Locator, type Page } from '@playwright/test';

export class Cart {
  readonly total: Locator;

  constructor(readonly page: Page) {
    this.total = page.getByTestId('total');
  }

  async apply(coupon: string) {
    await this.page.getByLabel('Coupon').fill(coupon);
    await this.page.getByRole('button', { name: 'Apply' }).click();
  }

  async add(item: string) {
    await this.page.fill('#item', item);
    await this.page.click('#add');
  }
}

export const test = base.extend<{ cart: Cart }>({
  cart: async ({ page }, use) => {
    await page.goto('/');
    await use(new Cart(page));
  },
});
