import { useQuery } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { Link, Route, Switch, useLocation } from "wouter";
import { useReachable } from "@/api/connection";
import { serverQuery } from "@/api/server";
import { ComparePage } from "@/features/compare/ComparePage";
import { JobPage } from "@/features/job/JobPage";
import { JobsPage } from "@/features/jobs/JobsPage";
import { NewRunPage } from "@/features/new-run/NewRunPage";
import { ScanPage } from "@/features/scans/ScanPage";
import { ScansPage } from "@/features/scans/ScansPage";
import { Awaiting, Empty } from "@/ui/states";
import "./app.css";
import { ErrorBoundary } from "./ErrorBoundary";
import { Masthead } from "./Masthead";
import { SignInPage } from "./SignInPage";

function Pages() {
  return (
    <Switch>
      <Route path="/" component={JobsPage} />
      <Route path="/jobs" component={JobsPage} />
      <Route path="/jobs/:id/:tab?">
        {({ id, tab }) => <JobPage key={id} id={id} tab={tab ?? ""} />}
      </Route>
      <Route path="/scans" component={ScansPage} />
      <Route path="/scans/:id">{({ id }) => <ScanPage key={id} id={id} />}</Route>
      <Route path="/new" component={NewRunPage} />
      <Route path="/compare" component={ComparePage} />
      <Route>
        <Empty title="There is no such page">
          <Link href="/jobs">Go to the jobs</Link>
        </Empty>
      </Route>
    </Switch>
  );
}

export function App() {
  const connected = useReachable();
  // The poll ends an outage that no other call would, and renews the service's warnings.
  const server = useQuery({ ...serverQuery, refetchInterval: connected ? 60_000 : 3000 });
  const mustSignIn = server.data?.authenticationRequired === true && !server.data.user;

  // A new page starts from its top, as it would if it had been loaded. A job's tabs are one page.
  const [location] = useLocation();
  const page = location.split("/", 3).join("/");
  const main = useRef<HTMLElement>(null);
  const shown = useRef(page);
  useEffect(() => {
    if (shown.current === page) return;
    shown.current = page;
    scrollTo(0, 0);
    main.current?.focus({ preventScroll: true });
  }, [page]);

  return (
    <>
      <Masthead signedOut={mustSignIn} />
      <div role="status" className="connection">
        {!connected && (
          <p className="banner warning">The service cannot be reached. Reconnecting…</p>
        )}
      </div>
      {server.data?.warnings.map((warning) => (
        <p key={warning} className="banner warning message">
          {warning}
        </p>
      ))}
      <main ref={main} tabIndex={-1}>
        <ErrorBoundary key={page}>
          {!server.data ? <Awaiting query={server} /> : mustSignIn ? <SignInPage /> : <Pages />}
        </ErrorBoundary>
      </main>
    </>
  );
}
