import { Burger, Drawer } from '@mantine/core';
import { useHotkeys } from '@mantine/hooks';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { onDemand } from '../ui/on-demand';
import { useCommonText } from '../ui/text';
import classes from './Layout.module.css';
import { Logo } from '../ui/Logo';
import { Navigation } from './Navigation';
import { useText } from './text';

const Palette = onDemand(() => import('./Palette'));

export function Layout({ children }: { children: ReactNode }): ReactNode {
  const t = useText();
  const { close } = useCommonText();
  const [path] = useLocation();
  const [menuOpen, setMenuOpen] = useState(false);
  const [paletteOpen, setPaletteOpen] = useState(false);
  const openPalette = (): void => setPaletteOpen(true);
  useHotkeys([['mod+K', openPalette]], []);
  useHotkeys([['/', () => document.querySelector<HTMLElement>('main input[type=search]')?.focus()]]);
  const main = useRef<HTMLElement>(null);
  const shown = useRef(path);
  useEffect(() => {
    if (shown.current === path) return;
    shown.current = path;
    scrollTo(0, 0);
    // The next Tab goes into the new page, and not on through the navigation.
    if (!main.current?.contains(document.activeElement)) main.current?.focus({ preventScroll: true });
  }, [path]);
  return (
    <div className={classes.layout}>
      <a href="#content" className={classes.skip}>
        {t.skip}
      </a>
      <header className={classes.bar}>
        <Burger size="sm" opened={menuOpen} onClick={() => setMenuOpen(true)} aria-label={t.navigation} />
        <Link href="/" className={classes.home}>
          <Logo />
        </Link>
      </header>
      <div className={classes.side}>
        <Navigation onSearch={openPalette} />
      </div>
      <Drawer.Root opened={menuOpen} onClose={() => setMenuOpen(false)} size={260} padding={0}>
        <Drawer.Overlay />
        <Drawer.Content aria-label={t.navigation} styles={{ content: { position: 'relative' } }}>
          <Drawer.CloseButton aria-label={close} pos="absolute" top={14} right={8} />
          <Navigation onSearch={openPalette} onLeave={() => setMenuOpen(false)} />
        </Drawer.Content>
      </Drawer.Root>
      {paletteOpen && <Palette onClose={() => setPaletteOpen(false)} />}
      <main ref={main} id="content" tabIndex={-1} className={classes.main}>
        {children}
      </main>
    </div>
  );
}
