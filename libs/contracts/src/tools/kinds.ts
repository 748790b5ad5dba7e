interface KindTraits {
  /**
   * What it tells the system map. A `system` kind shows entities and edges, so an hour with no data is a blind spot. A
   * `changes` kind has nothing to give in most hours. With `nothing`, a refresh does not read it: logs say little of
   * what there is, some stores charge for each search, and databases are read only under suspicion.
   */
  maps: 'system' | 'changes' | 'nothing';
  /** Whether it can say how things stood at a past time. A backtest reads only the kinds that can. */
  hasHistory: boolean;
}

/** Every kind of connection. The type check asks for each one's connector, and for its entry in the console. */
const KINDS = {
  prometheus: { maps: 'system', hasHistory: true },
  grafana: { maps: 'changes', hasHistory: true },
  loki: { maps: 'nothing', hasHistory: true },
  elasticsearch: { maps: 'nothing', hasHistory: true },
  opensearch: { maps: 'nothing', hasHistory: true },
  jaeger: { maps: 'system', hasHistory: true },
  tempo: { maps: 'system', hasHistory: true },
  kubernetes: { maps: 'system', hasHistory: false },
  postgres: { maps: 'nothing', hasHistory: false },
  mysql: { maps: 'nothing', hasHistory: false },
  redis: { maps: 'nothing', hasHistory: false },
  github: { maps: 'changes', hasHistory: true },
  gitlab: { maps: 'changes', hasHistory: true },
  mcp: { maps: 'nothing', hasHistory: false },
  cls: { maps: 'nothing', hasHistory: true },
} satisfies Record<string, KindTraits>;

export type ConnectionKind = keyof typeof KINDS;
/** The kinds that have a connector. `mcp` and `cls` are reached over MCP instead. */
export type ConnectorKind = Exclude<ConnectionKind, 'mcp' | 'cls'>;

export const kindsWhere = (fits: (traits: KindTraits) => boolean): string[] =>
  Object.entries(KINDS)
    .filter(([, traits]) => fits(traits))
    .map(([kind]) => kind);
