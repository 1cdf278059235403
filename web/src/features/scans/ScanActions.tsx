import { useMutation } from "@tanstack/react-query";
import { navigate } from "wouter/use-browser-location";
import { queryClient, scanService } from "@/api/clients";
import { storeScan } from "@/api/scans";
import { usePermissions } from "@/api/server";
import { Outcome } from "@/gen/larmor/v1/events_pb";
import { ScanState, type Scan } from "@/gen/larmor/v1/scan_pb";
import { ExtendDialog } from "@/features/job/ExtendDialog";
import { titleOf } from "@/features/scan/states";
import { plural } from "@/text/format";
import { DeleteDialog } from "@/ui/DeleteDialog";
import { ActionButton } from "@/ui/Icon";
import { Failure } from "@/ui/states";

async function remove({ name }: Scan) {
  await scanService.deleteScan({ name });
  queryClient.removeQueries({ queryKey: ["scans"] });
  navigate("/scans", { replace: true });
}

/** The latest end time that a point ran to, or 0 if all stopped before theirs. */
const endTimeOf = ({ points }: Scan) =>
  Math.max(
    0,
    ...points.map(({ answer }) =>
      answer?.outcome === Outcome.COMPLETED ? answer.simulatedTime : 0,
    ),
  );

export function ScanActions({ scan }: { scan: Scan }) {
  const { name, counts } = scan;
  const change = useMutation({
    mutationFn: (call: (request: { name: string }) => Promise<Scan>) => call({ name }),
    onSuccess: storeScan,
  });
  if (!usePermissions().mayChange(scan)) return null;

  const running = scan.state === ScanState.RUNNING;
  const missing = (counts?.failed ?? 0) + (counts?.stopped ?? 0) > 0;
  const until = endTimeOf(scan);
  const transitions = [
    { offered: missing, label: "Run what is missing", icon: "play", call: scanService.resumeScan },
    { offered: running, label: "Cancel", icon: "stop", call: scanService.cancelScan },
  ] as const;
  return (
    <>
      <div className="toolbar" role="group" aria-label="Actions">
        {transitions
          .filter(({ offered }) => offered)
          .map(({ label, icon, call }) => (
            <ActionButton
              key={label}
              icon={icon}
              label={label}
              busy={change.isPending}
              onClick={() => change.mutate(call)}
            />
          ))}
        {!running && until > 0 && (
          <ExtendDialog
            title="Extend the scan"
            until={until}
            extendTo={(later) => scanService.resumeScan({ name, until: later }).then(storeScan)}
          >
            The points that ran to their end time go on from their checkpoints. Those that failed or
            were stopped are queued too.
          </ExtendDialog>
        )}
        {!running && (
          <DeleteDialog title="Delete this scan?" remove={() => remove(scan)}>
            This removes “{titleOf(scan)}” with the jobs and results of its{" "}
            {plural(counts?.total ?? 0, "point")}, and cannot be undone.
          </DeleteDialog>
        )}
      </div>
      {change.error && <Failure error={change.error} />}
    </>
  );
}
