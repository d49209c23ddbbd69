// The milliseconds that one snapshot takes, on a page that is already laid out.
// oxlint-disable-next-line no-unused-expressions
(engine) => {
  const target = document.querySelector("[it]");
  target.getBoundingClientRect();
  const start = performance.now();
  if (!engine.snapshot(target)) throw new Error("no snapshot");
  return performance.now() - start;
}
