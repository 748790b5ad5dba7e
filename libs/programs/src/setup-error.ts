/** Something on this machine is in the way. The message says what to do, so it is shown without a stack. */
export class SetupError extends Error {
  override readonly name = 'SetupError';
}
