/** Returns a value that a test or a bench cannot go on without. `what` names it in the error. */
export function required<Value>(value: Value | null | undefined, what: string): Value {
  if (value == null) throw new Error(`Expected ${what}, but there is none.`);
  return value;
}
