import { KIND_NAMES } from '@inquest/analysis/fault-names';
import type { Diagnostic } from '@inquest/contracts';
import { Anchor } from '@mantine/core';
import { useElementSize } from '@mantine/hooks';
import { useMemo, useState, type ReactNode } from 'react';
import { defineText, useLanguage } from '../../i18n';
import { Section } from '../../ui';
import { useOpenEvidence } from '../evidence/Citation';
import { graphOf, type MapNode, type Role } from './graph';
import { ICONS } from './icons';
import { draw, ICON_WIDTH, NODE_HEIGHT, type Drawing } from './layout';
import classes from './ServiceMap.module.css';

const useText = defineText({
  en: {
    title: 'Service map',
    roles: { cause: 'Cause', path: 'On the path', symptom: 'Alerting', suspect: 'Suspect', ruledOut: 'Ruled out' },
    relations: {
      calls: 'calls',
      routes_to: 'routes to',
      runs_on: 'runs on',
      owns: 'owns',
      mounts: 'mounts',
      replicates: 'replicates',
      consumes: 'consumes',
    },
    arrows: 'Arrows point from caller to callee.',
    dashed: 'A dashed arrow is assumed.',
    assumed: ' (assumed)',
    path: (names: string) => `From cause to symptom: ${names}`,
    more: (count: number) => `Show more (${count} not drawn)`,
  },
  zh: {
    title: '服务拓扑',
    roles: { cause: '原因', path: '传播路径', symptom: '告警服务', suspect: '可疑', ruledOut: '已排除' },
    relations: {
      calls: '调用',
      routes_to: '转发到',
      runs_on: '运行于',
      owns: '拥有',
      mounts: '挂载',
      replicates: '复制',
      consumes: '消费',
    },
    arrows: '箭头由调用方指向被调用方。',
    dashed: '虚线表示推测的依赖。',
    assumed: '（推测）',
    path: (names) => `从原因到现象：${names}`,
    more: (count) => `显示更多（还有 ${count} 个）`,
  },
});

const NODES = { phone: 5, first: 11, most: 60 };
/** Below this the names are too small to read, so the map scrolls instead. */
export const SMALLEST_SCALE = 0.78;

export default function ServiceMap({ task }: { task: Diagnostic }): ReactNode {
  const t = useText();
  const { ref, width } = useElementSize();
  const { open } = useOpenEvidence();
  const [whole, setWhole] = useState(false);
  const room = Math.floor(width / 50) * 50;
  const limit = whole ? NODES.most : room < 480 ? NODES.phone : NODES.first;
  const graph = useMemo(() => graphOf(task, limit), [task, limit]);
  const drawing = useMemo(() => room > 0 && draw(graph, room / SMALLEST_SCALE), [graph, room]);
  const path = task.verdict === 'root_cause' ? (task.suspects[0]?.path ?? []) : [];
  return (
    <Section title={t.title} description={path.length > 1 && t.path(path.join(' → '))}>
      <div ref={ref} className={classes.canvas} tabIndex={0} role="group" aria-label={t.title}>
        {drawing && <Picture drawing={drawing} open={open} />}
      </div>
      <div className={classes.key}>
        {Object.entries(t.roles)
          .filter(([role]) => graph.nodes.some((node) => node.role === role))
          .map(([role, name]) => (
            <span key={role} data-role={role}>
              {name}
            </span>
          ))}
        {t.arrows} {graph.edges.some(({ origin }) => origin === 'layers') && t.dashed}
        {graph.hidden > 0 && !whole && (
          <Anchor component="button" onClick={() => setWhole(true)}>
            {t.more(graph.hidden)}
          </Anchor>
        )}
      </div>
    </Section>
  );
}

function Label({ text, kind, width }: Pick<MapNode, 'kind'> & { text: string; width: number }): ReactNode {
  const Icon = kind && ICONS[kind];
  if (!Icon) return <text>{text}</text>;
  return (
    <>
      <Icon className={classes.icon} size={14} x={8 - width / 2} y={-7} aria-hidden />
      <text x={ICON_WIDTH / 2}>{text}</text>
    </>
  );
}

export function Picture({ drawing, open }: { drawing: Drawing; open: (id: string) => void }): ReactNode {
  const { left, top, width, height, nodes, edges } = drawing;
  const t = useText();
  const kinds = KIND_NAMES[useLanguage()];
  const roles: Partial<Record<Role, string>> = t.roles;
  return (
    <svg
      viewBox={`${left} ${top} ${width} ${height}`}
      style={{ maxWidth: width * 1.15, minWidth: width * SMALLEST_SCALE }}
    >
      <marker
        id="arrow"
        viewBox="0 0 8 8"
        refX={7}
        refY={4}
        markerWidth={7}
        markerHeight={7}
        markerUnits="userSpaceOnUse"
        orient="auto"
      >
        <path d="M0 0L8 4L0 8z" fill="context-stroke" />
      </marker>
      {edges
        .toSorted((a, b) => Number(a.onPath) - Number(b.onPath))
        .map(({ from, to, relation, origin, line, onPath }, index) => (
          <path
            key={index}
            d={line}
            className={classes.edge}
            data-on-path={onPath}
            data-origin={origin}
            markerEnd="url(#arrow)"
          >
            <title>{`${from} ${t.relations[relation]} ${to}${origin === 'layers' ? t.assumed : ''}`}</title>
          </path>
        ))}
      {nodes.map(({ name, label, role, kind, opens, x, y, width: wide }) => (
        <g
          key={name}
          transform={`translate(${x} ${y})`}
          className={classes.node}
          data-role={role}
          {...(opens && {
            role: 'button',
            tabIndex: 0,
            onClick: () => open(opens),
            onKeyDown(event) {
              if (event.key !== 'Enter' && event.key !== ' ') return;
              event.preventDefault();
              open(opens);
            },
          })}
        >
          <title>{[name, kind && kinds[kind], roles[role]].filter(Boolean).join(' · ')}</title>
          <rect x={-wide / 2} y={-NODE_HEIGHT / 2} width={wide} height={NODE_HEIGHT} rx={6} />
          <Label text={label} kind={kind} width={wide} />
        </g>
      ))}
    </svg>
  );
}
