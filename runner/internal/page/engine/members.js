// Reaching the members of a form or a document that its own elements hide by their names. See members.go.

/**
 * Has the engine go round each member that these forms or documents hide.
 * @param {Iterable<Element | Document>} owners
 */
function uncoverMembers(owners) {
  for (const owner of owners) {
    const fields = owner instanceof HTMLFormElement ? [...Reflect.get(HTMLFormElement.prototype, "elements", owner)] : [];
    for (const name of [...Object.getOwnPropertyNames(owner), ...fields.flatMap((field) => [field.id, field.getAttribute("name") ?? ""])]) {
      if (MEMBERS[name] !== name) continue;
      MEMBERS[name] = Symbol(name);
      // oxlint-disable-next-line no-extend-native -- under a symbol that only the engine has, and only on such a page
      Object.defineProperty(Object.prototype, MEMBERS[name], {
        get() {
          const hides = this instanceof HTMLFormElement || this instanceof Document;
          return hides ? Reflect.get(Object.getPrototypeOf(this), name, this) : this[name];
        },
        set(value) {
          this[name] = value;
        },
      });
    }
  }
}
