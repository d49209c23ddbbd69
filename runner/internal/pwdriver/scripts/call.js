/**
 * Calls a method of the engine, or evaluates an expression. Everything crosses as JSON text, which is far
 * cheaper than Playwright's own serialisation, and an exception comes back as a value, so that it cannot be
 * mistaken for trouble with the browser.
 * @param {{engine?: string, method?: string, argument?: string, expression?: string}} request
 * @returns {Promise<string>}
 */
// oxlint-disable-next-line no-unused-vars -- the driver evaluates this file as a function
async function call({ engine, method, argument, expression }) {
  const key = Symbol.for("retrial.engine");
  // oxlint-disable-next-line no-eval -- running the caller's script is the job
  const evaluate = globalThis.eval;
  try {
    let value;
    if (method === undefined) {
      value = await evaluate(expression ?? "");
      try {
        JSON.stringify(value);
      } catch {
        value = null; // the script has run, and its result is circular or otherwise no JSON
      }
    } else {
      if (!(key in globalThis)) {
        if (engine === undefined) return "";
        Object.defineProperty(globalThis, key, { value: evaluate(engine) });
      }
      value = await Reflect.get(globalThis, key)[method](JSON.parse(argument ?? "null"));
    }
    return `{"value":${JSON.stringify(value) ?? "null"}}`;
  } catch (thrown) {
    const { name, message, stack } = Object(thrown);
    return JSON.stringify({ error: { name: String(name ?? "Error"), message: String(message ?? thrown), stack: String(stack ?? "") } });
  }
}
