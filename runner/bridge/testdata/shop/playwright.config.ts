import { defineConfig } from '@playwright/test';

const baseURL = `http://127.0.0.1:${process.env.SHOP_PORT}`;

export default defineConfig({
  testDir: 'tests',
  retries: 1,
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 60_000 },
  globalSetup: './global-setup.ts',
  reporter: [['dot'], ['junit', { outputFile: 'junit.xml' }], ['json', { outputFile: 'playwright.json' }]],
  webServer: { command: 'node server.cjs', url: baseURL },
  use: { baseURL, trace: 'on-first-retry', launchOptions: { executablePath: process.env.SHOP_BROWSER } },
  projects: [
    { name: 'setup', testMatch: '*.setup.ts' },
    { name: 'shop', dependencies: ['setup'], use: { storageState: 'login.json' } },
  ],
});
