/** A seeded source of randomness: a linear congruential generator, of which only the high bits are used. */
export class Random {
  private state: number;

  constructor(seed: number) {
    this.state = Math.imul(seed + 1, 0x9e3779b1);
  }

  /** Gives a number between 0 and 1. */
  next(): number {
    this.state = (Math.imul(this.state, 1_664_525) + 1_013_904_223) >>> 0;
    return (this.state + 0.5) / 2 ** 32;
  }

  between(low: number, high: number): number {
    return low + (high - low) * this.next();
  }

  pick<Item>(items: readonly Item[]): Item {
    const item = this.pickIfAny(items);
    if (item === undefined) throw new Error('There is nothing to pick from.');
    return item;
  }

  pickIfAny<Item>(items: readonly Item[]): Item | undefined {
    return items[Math.floor(this.next() * items.length)];
  }

  /** A factor around 1, with this standard deviation of its logarithm. */
  jitter(spread: number): number {
    return Math.exp(spread * Math.sqrt(-2 * Math.log(this.next())) * Math.cos(2 * Math.PI * this.next()));
  }
}
