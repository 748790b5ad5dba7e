/** The fault is in the file, so no retry helps. The message is for the person who sent it. */
export class Unreadable extends Error {}

/** The most that a file may unpack to, and the most text that one may hold. */
export const MAX_UNPACKED_BYTES = 40 * 2 ** 20;
