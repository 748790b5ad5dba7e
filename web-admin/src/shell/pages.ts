import { lazy } from 'react';
import type { Session } from '../api';
import type { Route } from './route';

const features = import.meta.glob<Route[]>('../*/routes.ts', { eager: true, import: 'default' });

/** Every feature's pages. A fixed path comes before one with a parameter that would also match it. */
export const pages = Object.values(features)
  .flat()
  .map((route) => ({ ...route, Component: lazy(route.load) }))
  .sort((a, b) => Number(a.path.includes(':')) - Number(b.path.includes(':')));

export const mayOpen = ({ permission }: Route, { operator, permissions }: Session): boolean =>
  !permission || (permission === 'operator' ? operator : permissions.includes(permission));

export type Destination = NonNullable<Route['nav']> & { path: string };

export const destinations = (session: Session): Destination[] =>
  pages
    .flatMap((page) => (page.nav && mayOpen(page, session) ? [{ ...page.nav, path: page.path }] : []))
    .sort((a, b) => a.order - b.order);
