ALTER TABLE "diagnostics" ADD COLUMN "declarations" JSONB;

CREATE TABLE "system_declarations" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "statement" JSONB NOT NULL,
    "note" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "system_declarations_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "system_effects" (
    "workspace_id" TEXT NOT NULL,
    "declaration_id" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "entity_id" TEXT NOT NULL,
    "other_id" TEXT NOT NULL,

    CONSTRAINT "system_effects_pkey" PRIMARY KEY ("declaration_id","entity_id","other_id")
);

CREATE INDEX "system_declarations_workspace_id_id_idx" ON "system_declarations"("workspace_id", "id");
CREATE INDEX "system_effects_workspace_id_entity_id_idx" ON "system_effects"("workspace_id", "entity_id");

ALTER TABLE "system_effects" ADD CONSTRAINT "system_effects_declaration_id_fkey" FOREIGN KEY ("declaration_id")
  REFERENCES "system_declarations"("id") ON DELETE CASCADE ON UPDATE CASCADE;

CALL audit_table('system_declarations', 'declaration',
  $$id, statement->'entity'->>'name' AS name, statement->>'kind' AS kind, statement->'entity' AS entity,
    statement->'other' AS other, note$$);

-- An entity that is another name of something is left out, and that name becomes one of the other's aliases.
CREATE OR REPLACE VIEW v_system_entities AS
SELECT workspace_id, id, kind, name, labels, technology, layer,
  aliases || ARRAY(
    SELECT declared.statement->'entity'->>'name'
    FROM system_effects effect JOIN system_declarations declared ON declared.id = effect.declaration_id
    WHERE effect.workspace_id = entity.workspace_id AND effect.entity_id = entity.id AND effect.kind = 'alias'
      AND declared.statement->'entity'->>'name' <> ALL (entity.aliases)
    ORDER BY 1
  ) AS aliases,
  seen_at
FROM system_entities entity
WHERE seen_at > now() - interval '90 days' AND NOT EXISTS (
  SELECT FROM system_effects effect
  WHERE effect.workspace_id = entity.workspace_id AND effect.entity_id = entity.id AND effect.kind = 'alias'
    AND effect.other_id <> entity.id
);

-- The edges that were found, moved to the entities that their ends are other names of, and the declared ones.
-- A declared edge has the id that it would have if it were found.
CREATE OR REPLACE VIEW v_system_edges AS
SELECT DISTINCT ON (edge.workspace_id, edge.from_id, edge.to_id)
  edge.workspace_id,
  coalesce(edge.id, left(encode(sha256(convert_to(concat_ws(E'\n', edge.from_id, by_kinds.relation, edge.to_id), 'UTF8')), 'hex'), 32)) AS id,
  edge.from_id, source.name AS from_name, edge.to_id, target.name AS to_name,
  coalesce(edge.relation, by_kinds.relation) AS relation, edge.origin,
  coalesce(edge.seen_at, least(source.seen_at, target.seen_at))::timestamptz(3) AS seen_at
FROM (
  SELECT seen.workspace_id, seen.id, coalesce(real_source.other_id, seen.from_id) AS from_id,
    coalesce(real_target.other_id, seen.to_id) AS to_id, seen.relation, seen.origin, seen.seen_at
  FROM system_edges seen
  LEFT JOIN system_effects real_source
    ON real_source.workspace_id = seen.workspace_id AND real_source.entity_id = seen.from_id AND real_source.kind = 'alias'
  LEFT JOIN system_effects real_target
    ON real_target.workspace_id = seen.workspace_id AND real_target.entity_id = seen.to_id AND real_target.kind = 'alias'
  WHERE seen.seen_at > now() - interval '90 days'
  UNION ALL
  SELECT workspace_id, NULL, entity_id, other_id, NULL, 'declared', NULL FROM system_effects WHERE kind = 'edge'
) edge
JOIN system_entities source ON source.workspace_id = edge.workspace_id AND source.id = edge.from_id
JOIN system_entities target ON target.workspace_id = edge.workspace_id AND target.id = edge.to_id
CROSS JOIN LATERAL (
  SELECT CASE WHEN target.kind IN ('node', 'host') THEN 'runs_on' WHEN source.kind = 'proxy' THEN 'routes_to' ELSE 'calls' END AS relation
) by_kinds
WHERE edge.from_id <> edge.to_id AND least(source.seen_at, target.seen_at) > now() - interval '90 days' AND NOT EXISTS (
  SELECT FROM system_effects removed
  WHERE removed.workspace_id = edge.workspace_id AND removed.entity_id = edge.from_id AND removed.other_id = edge.to_id
    AND removed.kind = 'no_edge'
)
ORDER BY edge.workspace_id, edge.from_id, edge.to_id, edge.seen_at DESC NULLS FIRST;
