import { useMutation } from "@tanstack/react-query";
import { Link, useLocation } from "wouter";
import { serverService } from "@/api/clients";
import { useServer } from "@/api/server";
import { formatBytes, plural } from "@/text/format";
import { ThemeButton } from "@/ui/ThemeButton";

const sections = { "/jobs": "Jobs", "/scans": "Scans", "/new": "New run", "/compare": "Compare" };

function MachineSummary() {
  const server = useServer();
  const { machine } = server ?? {};
  const parts = machine
    ? [
        plural(machine.cores, "core"),
        formatBytes(machine.memoryBytes),
        machine.gpus > 0 && plural(machine.gpus, "GPU"),
      ]
    : [server?.executor === "kubernetes" && "Kubernetes"];
  return (
    <span className="machine" title={`Larmor ${server?.version ?? ""}`}>
      {parts.filter(Boolean).join(" · ")}
    </span>
  );
}

function Account() {
  const server = useServer();
  const signOut = useMutation({
    mutationFn: () => serverService.signOut({}),
    // Loading the page again leaves nothing of this user's in memory.
    onSuccess: () => {
      sessionStorage.clear();
      location.reload();
    },
  });
  if (!server?.authenticationRequired || !server.user) return null;
  return (
    <>
      <span className="username">{server.user.username}</span>
      <button type="button" className="link" onClick={() => signOut.mutate()}>
        Sign out
      </button>
    </>
  );
}

export function Masthead({ signedOut }: { signedOut: boolean }) {
  const [location] = useLocation();
  const path = location === "/" ? "/jobs" : location;
  return (
    <header className="masthead">
      <Link href="/jobs" className="brand" aria-label="Larmor">
        <img src="/favicon.svg" alt="" width={22} height={22} />
        <span>Larmor</span>
      </Link>
      <nav aria-label="Sections" className="tabs">
        {!signedOut &&
          Object.entries(sections).map(([href, name]) => (
            <Link key={href} href={href} aria-current={path.startsWith(href) ? "page" : undefined}>
              {name}
            </Link>
          ))}
      </nav>
      <MachineSummary />
      <Account />
      <ThemeButton />
    </header>
  );
}
