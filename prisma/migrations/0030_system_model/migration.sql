CREATE TABLE "system_entities" (
    "workspace_id" TEXT NOT NULL,
    "id" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "labels" JSONB NOT NULL,
    "technology" TEXT,
    "layer" TEXT NOT NULL,
    "aliases" TEXT[],
    "seen_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "system_entities_pkey" PRIMARY KEY ("workspace_id","id")
);

CREATE TABLE "system_edges" (
    "workspace_id" TEXT NOT NULL,
    "id" TEXT NOT NULL,
    "from_id" TEXT NOT NULL,
    "to_id" TEXT NOT NULL,
    "relation" TEXT NOT NULL,
    "origin" TEXT,
    "seen_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "system_edges_pkey" PRIMARY KEY ("workspace_id","id")
);

-- A stored call has only two names, so each end becomes a service in no cluster or namespace.
INSERT INTO system_entities (workspace_id, id, kind, name, labels, layer, aliases, seen_at)
SELECT workspace_id, left(encode(sha256(convert_to(E'service\n\n\n' || name, 'UTF8')), 'hex'), 32),
  'service', name, '{}', 'service', '{}', max(seen_at)
FROM call_edges, unnest(ARRAY[client, server]) AS name
GROUP BY workspace_id, name;

INSERT INTO system_edges (workspace_id, id, from_id, to_id, relation, seen_at)
SELECT call.workspace_id, left(encode(sha256(convert_to(caller.id || E'\ncalls\n' || callee.id, 'UTF8')), 'hex'), 32),
  caller.id, callee.id, 'calls', call.seen_at
FROM call_edges call
JOIN system_entities caller ON caller.workspace_id = call.workspace_id AND caller.name = call.client
JOIN system_entities callee ON callee.workspace_id = call.workspace_id AND callee.name = call.server;

DROP VIEW v_call_graph;
DROP TABLE call_edges;

CREATE VIEW v_system_entities AS
SELECT workspace_id, id, kind, name, labels, technology, layer, aliases, seen_at
FROM system_entities WHERE seen_at > now() - interval '90 days';

CREATE VIEW v_system_edges AS
SELECT edge.workspace_id, edge.id, edge.from_id, source.name AS from_name, edge.to_id, target.name AS to_name,
  edge.relation, edge.origin, edge.seen_at
FROM system_edges edge
JOIN v_system_entities source ON source.workspace_id = edge.workspace_id AND source.id = edge.from_id
JOIN v_system_entities target ON target.workspace_id = edge.workspace_id AND target.id = edge.to_id
WHERE edge.seen_at > now() - interval '90 days';

CREATE VIEW v_call_graph AS
SELECT DISTINCT workspace_id, from_name AS client, to_name AS server
FROM v_system_edges WHERE relation IN ('calls', 'routes_to');
