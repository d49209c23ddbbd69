// Runs Playwright's driver so that no browser and no temporary file outlives retrial, however either ends.
// retrial writes this file to <scratch>/package/cli.js, where playwright-go looks for the driver.
"use strict";

const childProcess = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");

const scratch = path.dirname(__dirname);
/** @type {{cli: string, version: string, trace: boolean, maxBody: number}} */
const driver = JSON.parse(fs.readFileSync(path.join(scratch, "driver.json"), "utf8"));

// Browsers get a process group of their own, so nothing ends them when this process is killed outright. A shell
// in yet another group waits for our end of its input to close, and then clears up. Windows needs none of it:
// there, children die with Node.
function guardBrowsers() {
  const script = 'while read -r now; do groups=$now; done; for g in $groups; do kill -9 -$g; done; rm -rf "$0" || { sleep 1; rm -rf "$0"; }';
  const guard = childProcess.spawn("/bin/sh", ["-c", script, scratch], { detached: true, stdio: ["pipe", "ignore", "ignore"] });
  guard.on("error", () => {});
  guard.stdin.on("error", () => {});

  const groups = new Set();
  const report = () => guard.stdin.write([...groups].join(" ") + "\n");
  childProcess.spawn = new Proxy(childProcess.spawn, {
    apply(spawn, self, args) {
      /** @type {childProcess.ChildProcess} */
      const child = Reflect.apply(spawn, self, args);
      if (args[2]?.detached && child.pid) {
        groups.add(child.pid);
        report();
        child.once("exit", () => groups.delete(child.pid) && report());
      }
      return child;
    },
  });
}

/**
 * Playwright's protocol has no call for a body that is known only later, so it travels as a header: see body.go.
 * @param {any} server the classes of Playwright's server
 */
function handOverSentBodies(server) {
  const bodies = require("./sent-bodies.cjs");
  bodies.install(server, driver.maxBody);
  const { rawRequestHeaders } = server.RequestDispatcher.prototype;
  server.RequestDispatcher.prototype.rawRequestHeaders = async function (/** @type {unknown[]} */ ...args) {
    const [{ headers }, body] = await Promise.all([rawRequestHeaders.apply(this, args), bodies.sentBy(this._object)]);
    return { headers: body ? [...headers, { name: ":body", value: body.toString("base64") }] : headers };
  };
}

function run() {
  process.env.TMPDIR = process.env.TEMP = process.env.TMP = scratch;
  // A font that never arrives must not cost a failure its screenshot.
  process.env.PW_TEST_SCREENSHOT_NO_FONTS_READY = "1";
  // playwright-go cannot read half of a surrogate pair; this name has the driver send only whole ones.
  process.env.PW_LANG_NAME = "go";
  // Without this a released Firefox ignores the preference that keeps it from syncing its settings.
  process.env.MOZ_REMOTE_SETTINGS_DEVTOOLS = "1";
  if (driver.trace) Object.assign(process.env, { DEBUG: "pw:protocol", DEBUG_COLORS: "0" });
  if (process.platform !== "win32") guardBrowsers();

  // A signal to the whole process group is for retrial, which still has evidence to collect.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => {});
  // Playwright would give its browsers 30 seconds to close. On exit it kills them instead.
  process.stdin.on("end", () => process.exit(0));
  const library = path.join(path.dirname(driver.cli), "lib");
  require(path.join(library, "bootstrap.js"));
  require("./bidi.cjs")(require(path.join(library, "utilsBundle.js")).ws);
  handOverSentBodies(require(path.join(library, "coreBundle.js")).server);
  require(driver.cli);
}

// playwright-go asks for the version before each start, and loading Playwright for that would double the wait.
if (process.argv[2] === "--version") console.log(driver.version);
else run();
