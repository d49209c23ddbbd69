/**
 * Adds items to the document's session storage, and returns all that it holds.
 * @param {{name: string, value: string}[]} items
 */
// oxlint-disable-next-line no-unused-vars -- the driver calls this file as a function
function sessionItems(items) {
  if (!location.protocol.startsWith("http")) return {};
  for (const { name, value } of items) sessionStorage.setItem(name, value);
  const names = Array.from({ length: sessionStorage.length }, (_, i) => sessionStorage.key(i) ?? "");
  return { origin: location.origin, sessionStorage: names.map((name) => ({ name, value: sessionStorage.getItem(name) })) };
}
