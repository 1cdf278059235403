import { useMutation } from "@tanstack/react-query";
import { Link } from "wouter";
import { navigate } from "wouter/use-browser-location";
import { jobService, queryClient } from "@/api/clients";
import { archiveUrl, storeJob } from "@/api/jobs";
import { usePermissions } from "@/api/server";
import type { Job } from "@/gen/larmor/v1/job_pb";
import { comparePath } from "@/features/compare/selection";
import { actionsFor, titleOf } from "@/features/jobs/state";
import { formatRound } from "@/text/format";
import { DeleteDialog } from "@/ui/DeleteDialog";
import { ActionButton, Icon } from "@/ui/Icon";
import { Failure } from "@/ui/states";
import { ExtendDialog } from "./ExtendDialog";

const transitions = [
  { action: "resume", label: "Resume", icon: "play", call: jobService.resumeJob },
  { action: "suspend", label: "Suspend", icon: "pause", call: jobService.suspendJob },
  { action: "cancel", label: "Cancel", icon: "stop", call: jobService.cancelJob },
] as const;

async function remove({ name }: Job) {
  await jobService.deleteJob({ name });
  queryClient.removeQueries({ queryKey: ["jobs"] });
  navigate("/jobs", { replace: true });
}

export function Actions({ job }: { job: Job }) {
  const { maySubmit, mayChange } = usePermissions();
  const allowed = mayChange(job) ? actionsFor(job) : undefined;
  const change = useMutation({
    mutationFn: (call: (request: { name: string }) => Promise<Job>) => call({ name: job.name }),
    onSuccess: storeJob,
  });
  return (
    <>
      <div className="toolbar" role="group" aria-label="Actions">
        {transitions
          .filter(({ action }) => allowed?.[action])
          .map(({ action, label, icon, call }) => (
            <ActionButton
              key={action}
              icon={icon}
              label={label}
              busy={change.isPending}
              onClick={() => change.mutate(call)}
            />
          ))}
        {allowed?.extend && (
          <ExtendDialog
            title="Extend the run"
            until={job.until}
            extendTo={(until) => jobService.resumeJob({ name: job.name, until }).then(storeJob)}
          >
            It has reached <i>t</i> = {formatRound(job.progress?.simulatedTime ?? 0)}, and goes on
            from its checkpoint.
          </ExtendDialog>
        )}
        {maySubmit && (
          <Link className="button" href={`/new?from=${job.id}`}>
            <Icon name="copy" />
            Clone
          </Link>
        )}
        <Link className="button" href={comparePath([job.id])}>
          <Icon name="compare" />
          Compare
        </Link>
        <a className="button" href={archiveUrl(job.id)} download>
          <Icon name="download" />
          Download
        </a>
        {allowed?.delete && (
          <DeleteDialog title="Delete this job?" remove={() => remove(job)}>
            This removes “{titleOf(job)}” with its results and checkpoints, and cannot be undone.
          </DeleteDialog>
        )}
      </div>
      {change.error && <Failure error={change.error} />}
    </>
  );
}
