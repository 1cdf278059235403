import { infiniteQueryOptions, queryOptions } from "@tanstack/react-query";
import type { Scan } from "@/gen/larmor/v1/scan_pb";
import { queryClient, scanService } from "./clients";
import { scanName } from "./names";
import { refresher } from "./refresh";

export const scanQuery = (id: string) =>
  queryOptions({
    queryKey: ["scan", id],
    queryFn: ({ signal }) => scanService.getScan({ name: scanName(id) }, { signal }),
  });

export function storeScan(scan: Scan): void {
  const { queryKey } = scanQuery(scan.id);
  // An answer that is on its way may be older than this.
  void queryClient.cancelQueries({ queryKey });
  queryClient.setQueryData(queryKey, scan);
}

export const scanListQuery = infiniteQueryOptions({
  queryKey: ["scans"],
  queryFn: ({ pageParam, signal }) => scanService.listScans({ pageToken: pageParam }, { signal }),
  initialPageParam: "",
  getNextPageParam: ({ nextPageToken }) => nextPageToken || undefined,
});

export const refreshScanList = refresher(["scans"]);

export const tableUrl = (id: string, format: "csv" | "json") =>
  `/download/scans/${encodeURIComponent(id)}.${format}`;
