import { createTheme, type CSSVariablesResolver } from '@mantine/core';

const SANS = 'Inter, system-ui, "PingFang SC", "Microsoft YaHei", "Noto Sans CJK SC", sans-serif';
/** Mantine's usual shades of these, as text, fall short of a contrast of 4.5 to 1. */
const TONES = {
  red: ['#b42318', '#ff9c94', '#fdecea', '#3a1d1e'],
  orange: ['#a8430a', '#ffb27a', '#fff0e3', '#3a2517'],
  yellow: ['#7d5200', '#f5c862', '#fff4d6', '#352b14'],
  green: ['#17703a', '#7ddc9b', '#e5f6ea', '#16301f'],
  teal: ['#0b6b66', '#6fd6cc', '#e2f4f1', '#12302f'],
  blue: ['#1a5bb8', '#8fbcff', '#e8f0fd', '#182842'],
  violet: ['#6240c4', '#bba7ff', '#f0ecfd', '#28223f'],
  gray: ['#4a5459', '#b9c2c7', '#eceff0', '#272e33'],
} as const;

export const theme = createTheme({
  fontFamily: SANS,
  fontFamilyMonospace: 'ui-monospace, SFMono-Regular, Menlo, Consolas, "DejaVu Sans Mono", monospace',
  primaryColor: 'teal',
  primaryShade: 8,
  defaultRadius: 6,
  cursorType: 'pointer',
  respectReducedMotion: true,
  black: '#182024',
  fontSizes: { xs: '0.75rem', sm: '0.8438rem', md: '0.875rem', lg: '1rem', xl: '1.125rem' },
  headings: {
    fontFamily: SANS,
    fontWeight: '620',
    sizes: {
      h1: { fontSize: '1.3125rem', lineHeight: '1.3' },
      h2: { fontSize: '0.9688rem', lineHeight: '1.4' },
      h3: { fontSize: '0.875rem', lineHeight: '1.4' },
      h4: { fontSize: '0.8438rem', lineHeight: '1.4' },
    },
  },
  // prettier-ignore
  colors: {
    teal: ['#eefaf8', '#d7f2ee', '#aee4dd', '#83d6cc', '#5cc8bd', '#35b0a5', '#1b948b', '#107d76', '#0b6b66', '#095753'],
    red: ['#fef3f2', '#fee4e2', '#fecdca', '#fda29b', '#f97066', '#f04438', '#d92d20', '#c8281c', '#b42318', '#912018'],
    gray: ['#f7f8f8', '#f0f2f2', '#e6e9ea', '#dde1e2', '#c9cfd1', '#a3acb0', '#667177', '#4a5459', '#333c41', '#1f272b'],
    dark: ['#dfe5e8', '#b9c2c7', '#97a2a8', '#66727a', '#333c42', '#293137', '#1f262b', '#171d21', '#111619', '#0c1012'],
  },
  components: {
    Anchor: { defaultProps: { inherit: true } },
    Badge: { defaultProps: { variant: 'light', radius: 'sm', tt: 'none', fw: 550 } },
    Button: { defaultProps: { fw: 550 } },
    Card: { defaultProps: { withBorder: true, radius: 8 } },
    Paper: { defaultProps: { radius: 8 } },
    Tooltip: { defaultProps: { openDelay: 250, fz: 'xs', events: { hover: true, focus: true, touch: false } } },
    Menu: { defaultProps: { shadow: 'md', position: 'bottom-end', withInitialFocusPlaceholder: false } },
  },
});

function tones(dark: 0 | 1): Record<string, string> {
  return Object.fromEntries(
    Object.entries(TONES).flatMap(([name, shades]) => [
      ...['text', 'light-color', 'outline'].map((use) => [`--mantine-color-${name}-${use}`, shades[dark]]),
      [`--mantine-color-${name}-light`, shades[2 + dark]],
    ]),
  );
}

export const cssVariables: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    ...tones(0),
    '--mantine-color-dimmed': '#5a656b',
    '--mantine-color-placeholder': '#6b767c',
    '--mantine-color-error': TONES.red[0],
    '--canvas': '#f6f7f7',
    '--line': '#e1e5e6',
    '--hover': '#eef1f1',
  },
  dark: {
    ...tones(1),
    '--mantine-color-dimmed': '#9ba6ac',
    '--mantine-color-placeholder': '#8e999f',
    '--mantine-color-error': TONES.red[1],
    '--canvas': '#111619',
    '--line': '#293137',
    '--hover': '#1f262b',
  },
});
