import type { LocalText } from '@inquest/contracts';
import { EgressError, type QueryParameters } from '@inquest/egress';
import { scrubError } from '@inquest/redaction';
import { pagesOf, type Context, type Listing, type ListReply } from '../api';
import { pathOf, resourceNamed, type Resource } from '../resources';

/** The namespaces to list in. `undefined` is the whole cluster. */
export type Places = (string | undefined)[];

const statusOf = (error: unknown): number | undefined =>
  error instanceof EgressError ? error.reply?.status : undefined;

/** Lists objects, reducing each page as it comes, and notes what could not be read. */
export class Reader {
  private readonly forbidden = new Set<string>();
  private readonly cutOff = new Set<string>();

  constructor(
    readonly context: Context,
    private readonly failed = new Map<string, string>(),
    private readonly where = '',
  ) {}

  /** Makes a reader for a related namespace. Being denied access to it is not a gap, but a failed request is. */
  aside(namespace: string): Reader {
    return new Reader(this.context, this.failed, ` in ${namespace}`);
  }

  /** Throws if the list cannot be read. */
  async some<Raw, Item>(
    kind: string | Resource,
    places: Places,
    reduce: (raw: Raw) => Item,
    query: QueryParameters = {},
  ): Promise<Listing<Item>> {
    const resource = typeof kind === 'string' ? resourceNamed(kind) : kind;
    const itemsOf = ({ items }: ListReply<Raw>): Item[] | undefined => items?.map((raw) => reduce(raw));
    const listings = await Promise.all(
      places.map((place) => pagesOf(this.context, pathOf(resource, place), { query }, itemsOf)),
    );
    const whole = listings.every((listing) => listing.whole);
    if (!whole) this.cutOff.add(resource.plural);
    return { items: listings.flatMap(({ items }) => items), whole };
  }

  /** Resolves to undefined unless every object was read, because only a complete list can show that one is missing. */
  async all<Raw, Item>(
    kind: string | Resource,
    places: Places,
    reduce: (raw: Raw) => Item,
    query?: QueryParameters,
  ): Promise<Item[] | undefined> {
    try {
      const { items, whole } = await this.some(kind, places, reduce, query);
      return whole ? items : undefined;
    } catch (error) {
      // The cluster does not have this kind, as with a custom resource that is not installed.
      if (statusOf(error) === 404) return [];
      return this.note(typeof kind === 'string' ? kind : kind.plural, error);
    }
  }

  note(what: string, error: unknown): undefined {
    this.context.signal.throwIfAborted();
    if (statusOf(error) === 403) this.forbidden.add(what);
    else this.failed.set(what + this.where, scrubError(error));
    return undefined;
  }

  get truncated(): boolean {
    return this.cutOff.size > 0;
  }

  gaps(): LocalText[] {
    const forbidden = [...this.forbidden].sort();
    const cutOff = [...this.cutOff].sort();
    const gaps = [
      forbidden.length > 0 && {
        en: `The Kubernetes connection is not allowed to read ${forbidden.join(', ')}, so a fault there would be missed.`,
        zh: `Kubernetes 连接无权读取 ${forbidden.join('、')}，其中的故障无法被发现。`,
      },
      cutOff.length > 0 && {
        en: `The cluster has more ${cutOff.join(', ')} than one survey reads. Ask about one namespace.`,
        zh: `集群中的 ${cutOff.join('、')} 数量超出单次读取上限，请针对单个命名空间提问。`,
      },
      ...[...this.failed].map(([what, error]) => ({
        en: `Kubernetes ${what} could not be read: ${error}`,
        zh: `未能读取 Kubernetes 的 ${what}：${error}`,
      })),
    ];
    return gaps.filter((gap) => gap !== false);
  }
}
