// As dotenv would, so that retrial itself has no value for them.
Object.assign(process.env, { LICENCE: 'declared-4711x', ADMIN_PASSWORD: 'named-4711x' });
const baseURL = `http://127.0.0.1:${process.env.PORT}`;

module.exports = {
  workers: 1,
  timeout: 0,
  expect: { timeout: 60_000 },
  use: { baseURL, trace: 'retain-on-failure' },
  webServer: process.env.HAR ? undefined : { command: 'node server.cjs', url: baseURL },
};
