import { Code, createClient } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";
import { MutationCache, QueryCache, QueryClient } from "@tanstack/react-query";
import { DeckService } from "@/gen/larmor/v1/deck_service_pb";
import { JobService } from "@/gen/larmor/v1/job_service_pb";
import { ResultService } from "@/gen/larmor/v1/result_service_pb";
import { ScanService } from "@/gen/larmor/v1/scan_service_pb";
import { ServerService } from "@/gen/larmor/v1/server_service_pb";
import { hasCode, isTransient, reachable, retryDelay, watchedFetch } from "./connection";

const transport = createConnectTransport({
  baseUrl: "/",
  useBinaryFormat: true,
  fetch: watchedFetch,
});

export const deckService = createClient(DeckService, transport);
export const jobService = createClient(JobService, transport);
export const resultService = createClient(ResultService, transport);
export const scanService = createClient(ScanService, transport);
export const serverService = createClient(ServerService, transport);

/** After a token is revoked, asking again who we are brings back the sign-in page. */
export function noteFailure(error: unknown): void {
  if (hasCode(error, Code.Unauthenticated))
    void queryClient.invalidateQueries({ queryKey: ["server"] });
}

export const queryClient = new QueryClient({
  queryCache: new QueryCache({
    onError: (error, query) => {
      if (query.queryKey[0] !== "server") noteFailure(error);
    },
  }),
  mutationCache: new MutationCache({ onError: noteFailure }),
  defaultOptions: {
    // A laptop without a network still reaches its own service.
    queries: {
      networkMode: "always",
      retry: (_, error) => isTransient(error),
      retryDelay,
      gcTime: 30_000,
    },
    mutations: { networkMode: "always" },
  },
});

// While the service is away, one query keeps asking for it. Once it is back, anything may have changed.
reachable.subscribe(() => {
  const queryKey = reachable.get() ? [] : ["server"];
  void queryClient.invalidateQueries({ queryKey }, { cancelRefetch: false });
});
