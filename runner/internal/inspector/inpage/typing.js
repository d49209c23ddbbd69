// The person's keys. What they do to a field's text is reported as that text, and only the others as keys.

const isEditingKey = oneOf("Backspace Delete ArrowLeft ArrowRight Home End Insert");
const isNamedKey = oneOf("Enter Tab Escape ArrowUp ArrowDown PageUp PageDown F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12");

/** Reloading, going back and the like are recorded as what the browser then does. */
const isBrowserKey = (/** @type {string} */ chord) => /(^|\+)F(5|6|11|12)$|^ControlOrMeta\+(Shift\+)?[rl[\]0=+-]$|^Alt\+Arrow(Left|Right)$/i.test(chord);

/** @param {KeyboardEvent} event */
function keyWentDown(event) {
  const { key } = event;
  const isCharacter = [...key].length === 1;
  if (key === "Control" || key === "Meta") say({ kind: "left" }); // the page never hears the W of Control+W
  if (event.isComposing || !(isCharacter || isEditingKey(key) || isNamedKey(key))) return;
  beginGesture(event);
  const held = event.getModifierState("AltGraph") ? [] : heldModifiers(event);
  const modifiers = isCharacter && held.join() === "Shift" ? [] : held;
  const focused = focusedElement() ?? document.body;
  const onPage = focused === document.body || focused === document.documentElement;
  // Only text can hold a character that is on no US keyboard, and text needs a field.
  if (focused instanceof HTMLSelectElement || (key > "~" && (onPage || modifiers.length))) return;
  const field = textFieldOf(focused);
  const chord = [...modifiers, key === " " ? "Space" : key].join("+");
  const press = () => {
    const subject = onPage ? {} : describeSubject(field ?? focused).about;
    return { ...subject, kind: "press", text: chord, secret: field ? secretLabel(field) : undefined };
  };
  if (isBrowserKey(chord) || (field && (isCharacter || isEditingKey(key)))) {
    // Such a key is a step only if the page takes it for itself.
    return afterHandling(() => event.defaultPrevented && !gesture?.typed && focused.isConnected && sayAction(press()));
  }
  const isCertain = passesKeysOn(focused) || (key === "Enter" && !!field);
  sayAction({ ...press(), needsEffect: !isCertain });
  afterHandling(() => event.defaultPrevented && noteReaction());
}

/**
 * The field that is being edited, as it was before the first key.
 * @type {{field: HTMLElement, about: Partial<Message>, gesture?: Gesture} | undefined}
 */
let editing;

/** What the field held before the input that is under way. @type {string | undefined} */
let textBeforeInput;

/** @param {Event} event */
function editedField(event) {
  const [element] = event.composedPath();
  const field = textFieldOf(element instanceof Element ? element : null);
  if (field && editing?.field !== field) editing = { field, about: describeSubject(field).about };
  return field;
}

/**
 * @param {HTMLElement} field
 * @param {Event} event
 */
function sayText(field, event) {
  // Text also comes without a key: pasted with the mouse, filled in by the browser, or chosen from a picker.
  const current = gesture?.byKey && !gesture.typed && performance.now() - gesture.heardAt < REACTION_TIME ? gesture : beginGesture(event);
  current.typed = true;
  current.settle = undefined;
  sayAction({ ...editing?.about, kind: "fill", text: textIn(field), wasEmpty: textBeforeInput === "", secret: secretLabel(field) });
  textBeforeInput = undefined;
}

function listenToKeys() {
  hear("keydown", keyWentDown);
  hear("focusin", () => (editing = undefined));
  hear("beforeinput", (event) => {
    const field = editedField(event);
    if (!field) return;
    textBeforeInput = textIn(field);
    // A rich text editor refuses the input and makes the change itself.
    afterHandling(() => event.defaultPrevented && textIn(field) !== textBeforeInput && sayText(field, event), 50);
  });
  hear("input", (event) => {
    const [element] = event.composedPath();
    const field = editedField(event);
    if (field) sayText(field, event);
    if (!(element instanceof HTMLSelectElement)) return;
    beginGesture(event);
    const findsOnly = (/** @type {HTMLOptionElement} */ option) => squeeze(option.label) && optionsFor(element, [option.label])[0] === option;
    const values = [...element.selectedOptions].map((option) => (findsOnly(option) ? squeeze(option.label) : option.value));
    sayAction({ ...describeSubject(element).about, kind: "select", values });
  });
}
