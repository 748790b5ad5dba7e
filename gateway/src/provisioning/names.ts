import type { HttpOperationName, Page } from '@inquest/contracts';
import type { Section } from './sections';

export type Fields = Record<string, unknown>;
export type Named = Fields & { id: string; name: string };
export type Listing = Pick<Section, 'list' | 'scope'>;

/** Runs an operation in one workspace. */
export type Call = (name: HttpOperationName, input: Fields) => Promise<unknown>;

/** What a workspace holds, by name. Each list is read once, so it serves one pass over the entries. */
export class Names {
  private readonly lists = new Map<HttpOperationName, Promise<Named[]>>();

  constructor(readonly call: Call) {}

  async find(listing: Listing, name: unknown): Promise<Named[]> {
    return (await this.all(listing)).filter((item) => item.name === name);
  }

  async add(listing: Listing, made: Named): Promise<void> {
    (await this.all(listing)).push(made);
  }

  /** For a list that an operation has changed. */
  forget({ list }: Listing): void {
    this.lists.delete(list);
  }

  all(listing: Listing): Promise<Named[]> {
    if (!this.lists.has(listing.list)) this.lists.set(listing.list, this.read(listing));
    return this.lists.get(listing.list)!;
  }

  private async read({ list, scope }: Listing): Promise<Named[]> {
    const items: Named[] = [];
    let cursor: string | null = null;
    do {
      const page = (await this.call(list, { ...scope, limit: 500, ...(cursor && { cursor }) })) as Page<Named>;
      // The operator's personal things are listed too, and are not the workspace's to use.
      items.push(...page.items.filter((item) => item.owner !== 'personal' && !item.personal));
      cursor = page.nextCursor;
    } while (cursor);
    return items;
  }
}
