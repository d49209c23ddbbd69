// The scripts of this folder are joined in one function, so they share a scope. Their order is not promised:
// at load a file may only declare things and add to `methods`.

/** What the Go side can call. Arguments and results travel as JSON. */
declare const methods: Record<string, (argument: any) => any>;

/** The key by which each of the DOM's members is reached. See members.go. */
declare const MEMBERS: Record<string, string | symbol>;

// Pattern, Locator and Matcher mirror locator.go.

interface Pattern {
  text: string;
  regex?: boolean;
  flags?: string;
}

interface Locator {
  kind: string;
  value: Pattern;
  name?: Pattern;
  exact?: boolean;
  hasText?: Pattern;
  hasNotText?: Pattern;
  has?: Locator;
  hasNot?: Locator;
  visible?: boolean;
  states?: Record<string, string>;
  nth?: number;
  within?: Locator;
  attribute?: string;
  /** It is a suggestion that spells out the element's place in the tree. */
  isPath?: boolean;
}

interface Matcher {
  name: string;
  not?: boolean;
  expected?: Pattern[];
  list?: boolean;
  attribute?: string;
  outline?: AriaOutline;
  ofPage?: boolean;
}

type Scope = Document | Element;

interface Point {
  x: number;
  y: number;
}

/** The argument of a method that waits. It mirrors `request` in wait.go. */
interface Question {
  locator?: Locator;
  /** Milliseconds. There is always one whole look, even at 0. */
  budget: number;
  /** Whether the Go side already knows that the locator has matched. */
  seen?: boolean;
  /** How many scroll positions have been tried. */
  turn: number;
  verb: string;
  text?: string;
  values?: string[];
  snapshot?: boolean;
  settled?: string;
  matchers?: Matcher[];
  /** Locators that are only checked for mistakes. */
  inner?: Locator[];
  attribute?: string;
  id: number;
  point: Point;
  /** Where on the element to point. */
  position?: Point;
  /** What a scroll looks for. */
  until?: Locator;
}

/** What one look at the page found. It mirrors `answer` in wait.go, and is a success unless it has a kind. */
interface Answer {
  kind?: string;
  received?: string;
  matches?: string[];
  matcher?: number;
  /** Waiting cannot help. */
  final?: boolean;
  seen?: boolean;
  /** The watch that has begun, or the element that was asked for. */
  id?: number;
  /** The control on which the action is carried out. */
  held?: number;
  point?: Point;
  /** How the action is carried out, where the verb leaves that open. */
  way?: string;
  value?: string;
  password?: boolean;
  snapshot?: unknown;
  /** The input has reached its target, and must not be repeated. */
  acted?: boolean;
  navigating?: boolean;
  download?: string;
  /** The failure is about what a scroll looks for. */
  sought?: boolean;
  inDialog?: boolean;
}
