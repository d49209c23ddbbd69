module.exports = {
  fullyParallel: true,
  workers: 2,
  reporter: 'dot',
  use: {
    baseURL: process.env.APP_URL,
    video: process.env.APP_VIDEO,
    trace: process.env.APP_TRACE,
    launchOptions: { executablePath: process.env.APP_BROWSER },
  },
};
