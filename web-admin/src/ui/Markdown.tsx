import { Anchor } from '@mantine/core';
import { memo, type ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { Citation } from './Citation';
import classes from './Markdown.module.css';

const CITATION = '#evidence-';

const components: Components = {
  a: ({ href = '', children }) => {
    if (href.startsWith(CITATION)) return <Citation evidenceId={href.slice(CITATION.length)}>{children}</Citation>;
    if (!/^https?:\/\//i.test(href)) return children;
    return (
      <Anchor href={href} title={href} target="_blank" rel="noreferrer" underline="always">
        {children}
      </Anchor>
    );
  },
  // Fetching an image would tell its host what the text's author put in the address.
  img: ({ alt }) => alt,
  input: ({ checked }) => (checked ? '☑' : '☐'),
  h1: 'h3',
  h2: 'h3',
  h3: 'h4',
};

/** Untrusted Markdown. HTML stays text, images are not loaded, and `[E3](#evidence-ID)` opens that evidence. */
export const Markdown = memo(function Markdown({ children }: { children: string }): ReactNode {
  return (
    <div className={classes.prose}>
      <ReactMarkdown remarkPlugins={[remarkGfm]} components={components}>
        {children}
      </ReactMarkdown>
    </div>
  );
});
