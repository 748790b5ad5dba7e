/** Returns a value that must be there. If it is not, the error names what was missing. */
export function required<Value>(value: Value | null | undefined, what: string): Value {
  if (value == null) throw new Error(`Expected ${what}, but there is none.`);
  return value;
}
