import type { HttpOperationName, Page } from '@inquest/contracts';
import type { Section } from './sections';

export type Fields = Record<string, unknown>;
export type Named = Fields & { id: string; name: string };
export type Listing = Pick<Section, 'list' | 'scope'>;

/** Runs an operation in one workspace. */
export type Call = (name: HttpOperationName, input: Fields) => Promise<unknown>;

/**
 * Looks up a workspace's objects by name. Each list is read once, so use a new instance for each pass over the entries.
 */
export class Names {
  private readonly lists = new Map<HttpOperationName, Promise<Named[]>>();

  constructor(readonly call: Call) {}

  async find(listing: Listing, name: unknown): Promise<Named[]> {
    return (await this.all(listing)).filter((item) => item.name === name);
  }

  async add(listing: Listing, made: Named): Promise<void> {
    (await this.all(listing)).push(made);
  }

  /** Drops a cached list, after an operation has changed it. */
  forget({ list }: Listing): void {
    this.lists.delete(list);
  }

  all(listing: Listing): Promise<Named[]> {
    const items = this.lists.get(listing.list) ?? this.read(listing);
    this.lists.set(listing.list, items);
    return items;
  }

  private async read({ list, scope }: Listing): Promise<Named[]> {
    const items: Named[] = [];
    let cursor: string | null = null;
    do {
      const page = (await this.call(list, { ...scope, limit: 500, ...(cursor && { cursor }) })) as Page<Named>;
      // The list includes the operator's personal objects, which the workspace must not use.
      items.push(...page.items.filter((item) => item.owner !== 'personal' && !item.personal));
      cursor = page.nextCursor;
    } while (cursor);
    return items;
  }
}
