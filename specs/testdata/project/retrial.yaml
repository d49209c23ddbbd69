# Each key of the configuration.
version: 1
specs: [shop.spec.yaml]
baseURL: http://localhost:${SHOP_PORT:-3000}
browsers: [chromium, firefox]
browserPath: bin/chromium
connect: ws://localhost:9222/session
devices:
  - desktop
  - {name: kiosk, width: 1080, height: 1920, scale: 1.5, touch: true}
customDevices:
  watch: {width: 200, height: 240, mobile: true, userAgent: Watch/1.10}
locale: no
timezone: Europe/Oslo
colorScheme: dark
permissions: [clipboard-read]
geolocation: {latitude: 59.91, longitude: 10.75, accuracy: 20}
dismiss: [Accept all, {role: button, name: "${CLOSE:-Close}", frame: iframe}]
workers: 4
retries: {default: 1, harness: 0, crash: 2, blocked: 0, unreachable: 3, timeout: 2, finding: 1}
backoff: 500ms
timeout: 1m
stepTimeout: 2.5s
navigationTimeout: 20s
globalTimeout: 1h
maxFailures: 10
verdictRule: attempt-count
failOn: [flaky, renamed]
heal: off
stateDir: out/state
json: "-"
junit: out/junit.xml
quarantine: retrial-quarantine.yaml
testIdAttribute: data-qa
headers: {X-Build: 007}
headerOrigins: [https://api.example.com]
basicAuth: {username: zoë, password: "${SHOP_PASSWORD}"}
ignoreHTTPSErrors: true
storageState: state.json
secrets: [SHOP_PASSWORD]
background: ["**/poll", {regex: 'analytics\.'}]
webServer:
  command: npm start
  url: http://localhost:3000/health
  dir: data
  env: {PORT: 3000}
  timeout: 2m
  reuseExisting: true
  gracefulShutdown: {signal: SIGINT, timeout: 30s}
evidence: {all: true, video: always, keepRecovered: false, maxAge: 14d, maxSize: 2GB}
