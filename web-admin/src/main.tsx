import '@mantine/core/styles.css';
import '@mantine/notifications/styles.css';
import { required } from './required';
import './theme/theme.css';
import { MantineProvider } from '@mantine/core';
import { Notifications } from '@mantine/notifications';
import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { queryClient } from './api';
import { App } from './shell/App';
import { cssVariables, theme } from './theme/theme';

createRoot(required(document.getElementById('root'), 'the root element')).render(
  <MantineProvider theme={theme} cssVariablesResolver={cssVariables} defaultColorScheme="auto">
    <QueryClientProvider client={queryClient}>
      <Notifications position="bottom-right" limit={3} />
      <App />
    </QueryClientProvider>
  </MantineProvider>,
);
