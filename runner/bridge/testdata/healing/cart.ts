import type { Locator, Page } from '@playwright/test';

export class Cart {
  readonly apply: Locator;

  constructor(page: Page) {
    this.apply = page.locator('#apply');
  }
}
