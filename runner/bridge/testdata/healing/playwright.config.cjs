module.exports = {
  fullyParallel: true,
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 60_000 },
  reporter: 'dot',
  use: { baseURL: process.env.APP_URL },
};
