// The scripts of this folder join the page engine, and share its scope.

/** Sends JSON to the Go side at once. It exists while a test is being recorded. */
declare function retrialSay(json: string): void;

/** A step that had to come first for an element to appear. It mirrors `prelude` in message.go. */
interface Prelude {
  verb: "hover" | "scroll";
  /** Absent when the page itself was scrolled. */
  locators?: Locator[];
}

/** What the person did, or what came of it. It mirrors `message` in message.go. */
interface Message {
  /** A verb, a matcher, "" to take a gesture back, or a piece of news. */
  kind: string;
  gesture?: number;
  element?: string;
  locators?: Locator[];
  position?: Point;
  to?: Locator[];
  toPosition?: Point;
  prelude?: Prelude[];
  text?: string;
  values?: string[];
  files?: { name: string; content: string }[];
  button?: string;
  modifiers?: string[];
  needsEffect?: boolean;
  second?: boolean;
  wasEmpty?: boolean;
  secret?: string;
  not?: boolean;
}
