import { timestampDate } from "@bufbuild/protobuf/wkt";
import { useInfiniteQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { jobService } from "@/api/clients";
import { refreshScanList, scanListQuery } from "@/api/scans";
import { usePermissions } from "@/api/server";
import { useStream } from "@/api/useStream";
import { ScanState, type Scan } from "@/gen/larmor/v1/scan_pb";
import "@/features/jobs/jobs.css";
import { fractionOf, keysOf, pathOf, scanBadge, tallyOf, titleOf } from "@/features/scan/states";
import { formatDate, plural } from "@/text/format";
import { Badge } from "@/ui/Badge";
import { useTitle } from "@/ui/hooks";
import { ActionButton, Icon } from "@/ui/Icon";
import { Progress } from "@/ui/Progress";
import { Awaiting, Empty, Failure } from "@/ui/states";

function ScanRow({ scan }: { scan: Scan }) {
  const { counts, createTime, nonlinear, owner, state } = scan;
  return (
    <tr>
      <th scope="row" className="name">
        <Link href={pathOf(scan)} title={titleOf(scan)}>
          {titleOf(scan)}
        </Link>
        <small>
          {[keysOf(scan), nonlinear ? "nonlinear" : "linear", owner].filter(Boolean).join(" · ")}
        </small>
      </th>
      <td className="state">
        <Badge {...scanBadge(scan)} />
      </td>
      <td className="reached">
        <Progress fraction={fractionOf(counts)} live={state === ScanState.RUNNING} />
        <small>{plural(counts?.total ?? 0, "point")}</small>
      </td>
      <td className="headline" title={tallyOf(counts)}>
        {tallyOf(counts)}
      </td>
      <td className="submitted">{createTime && formatDate(timestampDate(createTime))}</td>
    </tr>
  );
}

export function ScansPage() {
  useTitle("Scans");
  const { maySubmit } = usePermissions();
  const list = useInfiniteQuery({ ...scanListQuery, refetchInterval: 15_000 });
  // A scan changes when its jobs do.
  useStream({
    live: true,
    open: (signal) => jobService.watchJobs({}, { signal }),
    onMessage: refreshScanList,
  });
  const scans = list.data?.pages.flatMap((page) => page.scans);
  return (
    <>
      <div className="page-heading">
        <h1>Scans</h1>
        {maySubmit && (
          <Link className="button primary" href="/new?vary=KY">
            <Icon name="add" />
            New scan
          </Link>
        )}
      </div>
      {scans && list.error && <Failure error={list.error} retry={list.refetch} />}
      <div className="panel flush">
        {!scans ? (
          <Awaiting query={list} />
        ) : scans.length === 0 ? (
          <Empty title="No scans yet">
            <p>A scan runs one deck at many values of some of its keys.</p>
            {maySubmit && (
              <Link href="/new?example=linear-itg&vary=KY">Scan the linear example over KY</Link>
            )}
          </Empty>
        ) : (
          <table className="jobs scans" aria-label="Scans">
            <thead>
              <tr>
                <th className="name">Name</th>
                <th className="state">State</th>
                <th className="reached">Progress</th>
                <th className="headline">Points</th>
                <th className="submitted">Created</th>
              </tr>
            </thead>
            <tbody>
              {scans.map((scan) => (
                <ScanRow key={scan.id} scan={scan} />
              ))}
            </tbody>
          </table>
        )}
      </div>
      {list.hasNextPage && (
        <ActionButton
          icon="add"
          label="Show older scans"
          busy={list.isFetchingNextPage}
          onClick={() => void list.fetchNextPage()}
        />
      )}
    </>
  );
}
