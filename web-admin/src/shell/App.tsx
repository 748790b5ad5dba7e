import { useEffect, type ReactNode } from 'react';
import { Redirect, Route, Switch, useLocation, useRouter } from 'wouter';
import { SessionContext, useSession, useSessionQuery } from '../api/session';
import { useLocale } from '../i18n';
import { Confirmations } from '../ui/Confirm';
import { onDemand } from '../ui/on-demand';
import { Failure, NoPermission, NotFound } from '../ui/States';
import { CrashBoundary } from './Crash';
import { Layout } from './Layout';
import { LeaveGuard } from './LeaveGuard';
import { destinations, mayOpen, pages, preloadPage } from './pages';
import { NAV_GROUPS } from './route';

const SetupPage = onDemand(() => import('../entrance/SetupPage'));
const JoinPage = onDemand(() => import('../entrance/JoinPage'));
const SignInPage = onDemand(() => import('../entrance/SignInPage'));

export function App(): ReactNode {
  const locale = useLocale();
  useEffect(() => document.documentElement.setAttribute('lang', locale), [locale]);
  return (
    <CrashBoundary>
      <Switch>
        <Route path="/setup" component={SetupPage} />
        <Route path="/join" component={JoinPage} />
        <Route path="/sign-in" component={SignInPage} />
        <Route component={SignedIn} />
      </Switch>
    </CrashBoundary>
  );
}

/** Signing in happens at the address that was asked for, so a link from a page or a chat survives it. */
function SignedIn(): ReactNode {
  const { data: session, error, refetch } = useSessionQuery();
  const { parser } = useRouter();
  useEffect(() => preloadPage(parser, location.pathname), [parser]);
  if (session === undefined) return error && <Failure error={error} retry={() => void refetch()} />;
  if (session === null) return <SignInPage />;
  return (
    <SessionContext value={session} key={`${session.user.id} ${session.workspace.id}`}>
      <LeaveGuard>
        <Layout>
          <CurrentPage />
        </Layout>
      </LeaveGuard>
    </SessionContext>
  );
}

function CurrentPage(): ReactNode {
  const session = useSession();
  const [path] = useLocation();
  const open = destinations(session);
  const firstOf = (groups: readonly string[]): ReactNode => {
    const [first] = groups.flatMap((name) => open.filter(({ group }) => group === name));
    return first ? <Redirect to={first.path} replace /> : <NoPermission />;
  };
  return (
    <CrashBoundary key={path}>
      <Confirmations>
        <Switch>
          {pages.map((page) => (
            <Route key={page.path} path={page.path}>
              {mayOpen(page, session) ? <page.Component /> : page.path === '/' ? firstOf(NAV_GROUPS) : <NoPermission />}
            </Route>
          ))}
          <Route path="/">{firstOf(NAV_GROUPS)}</Route>
          <Route path="/admin">{firstOf(NAV_GROUPS.slice(1))}</Route>
          <Route component={NotFound} />
        </Switch>
      </Confirmations>
    </CrashBoundary>
  );
}
