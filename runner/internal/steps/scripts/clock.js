/**
 * Has the page believe that it was another time at a given moment. Timers and animations are left alone.
 * @param {string} time
 * @param {number} realTime when the test set the clock, so that it runs on from one document to the next
 * @param {boolean} frozen
 */
// oxlint-disable-next-line no-unused-vars -- the interpreter calls this file as a function
function setClock(time, realTime, frozen) {
  const key = Symbol.for("retrial.clock");
  /** @type {{real: () => number, now: () => number} | undefined} */
  const earlier = Reflect.get(Date, key);
  const real = earlier?.real ?? Date.now;
  const start = Date.parse(time);
  const clock = Object.assign(earlier ?? { real }, { now: () => (frozen ? start : start + real() - realTime) });
  if (earlier) return;

  Object.defineProperty(Date, key, { value: clock });
  Date.now = () => clock.now();
  globalThis.Date = Date.prototype.constructor = new Proxy(Date, {
    apply: (Original) => new Original(clock.now()).toString(),
    construct: (Original, values, subclass) => Reflect.construct(Original, values.length ? values : [clock.now()], subclass),
  });

  // These read the time without Date.
  const formats = Intl.DateTimeFormat.prototype;
  const { formatToParts } = formats;
  const format = Object.getOwnPropertyDescriptor(formats, "format")?.get;
  formats.formatToParts = function (date = clock.now()) {
    return formatToParts.call(this, date);
  };
  Object.defineProperty(formats, "format", {
    get() {
      return (date = clock.now()) => format?.call(this)(date);
    },
  });
  const { Now, Instant } = Reflect.get(globalThis, "Temporal") ?? {};
  if (!Now) return;
  Now.instant = () => Instant.fromEpochMilliseconds(clock.now());
  Now.zonedDateTimeISO = (zone = Now.timeZoneId()) => Now.instant().toZonedDateTimeISO(zone);
  for (const part of ["DateTime", "Date", "Time"]) {
    Now[`plain${part}ISO`] = (/** @type {unknown} */ zone) => Now.zonedDateTimeISO(zone)[`toPlain${part}`]();
  }
}
