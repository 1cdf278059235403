import "./progress.css";

export function Progress({ fraction, live }: { fraction: number; live: boolean }) {
  return <progress aria-label="Progress" className={live ? "live" : ""} value={fraction} />;
}
