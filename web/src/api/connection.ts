import { Code, ConnectError } from "@connectrpc/connect";
import { useSyncExternalStore } from "react";
import { createStore } from "@/ui/store";

const unreachable = "The service cannot be reached.";

/** Whether the service answered the latest request. */
export const reachable = createStore(true);

export const useReachable = () => useSyncExternalStore(reachable.subscribe, reachable.get);

/** `fetch`, noting whether the service answers. A proxy in front of it answers 502 to 504 instead. */
export const watchedFetch: typeof fetch = async (input, init) => {
  try {
    const response = await fetch(input, init);
    reachable.set(response.status < 502 || response.status > 504);
    return response;
  } catch (error) {
    if (init?.signal?.aborted) throw error;
    reachable.set(false);
    throw new ConnectError(unreachable, Code.Unavailable);
  }
};

export const hasCode = (error: unknown, code: Code) =>
  error instanceof ConnectError && error.code === code;

/** Whether what was asked for does not exist, or never could. */
export const isGone = (error: unknown) =>
  hasCode(error, Code.NotFound) || hasCode(error, Code.InvalidArgument);

/** Whether the service could not do it as things stand, as for want of cores. */
export const isRefusal = (error: unknown) => hasCode(error, Code.FailedPrecondition);

/** Whether the same call may well succeed in a moment. A TypeError is a connection that broke. */
export const isTransient = (error: unknown) =>
  hasCode(error, Code.Unavailable) || ConnectError.from(error).cause instanceof TypeError;

export const messageOf = (error: unknown) => ConnectError.from(error).rawMessage;

/** Whether a call failed for want of the service, or with only a proxy's word for it. */
export const isOutage = (error: unknown) =>
  isTransient(error) &&
  (messageOf(error) === unreachable ||
    /^HTTP 50[234]$/.test(messageOf(error)) ||
    ConnectError.from(error).cause instanceof TypeError);

/** The milliseconds to wait after so many failures in a row, spread so that pages do not all come at once. */
export const retryDelay = (failures: number) =>
  Math.min(250 * 2 ** failures, 3000) * (1 + Math.random() / 4);
