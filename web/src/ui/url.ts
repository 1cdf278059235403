import { useEffect, useEffectEvent, useState, useSyncExternalStore } from "react";
import { navigate, useSearch } from "wouter/use-browser-location";
import { recall, remember } from "./storage";
import { createStore } from "./store";

export type Changes = Record<string, string | undefined>;

/** A query string with some parameters changed. An empty one is left out. */
export function withParameters(search: string, changes: Changes): string {
  const parameters = new URLSearchParams(search);
  for (const [name, value] of Object.entries(changes)) {
    if (value) parameters.set(name, value);
    else parameters.delete(name);
  }
  const query = parameters.toString().replaceAll("%2C", ",");
  return query && `?${query}`;
}

// A notebook shows a report in a frame whose URL cannot change, so there the settings are in memory.
const hasOwnUrl = /^(https?|file):$/.test(location.protocol);
const searchInMemory = createStore("");

/** Changes the view's settings. Only with `replace: false` does the browser's Back undo that. */
export function setParameters(changes: Changes, { replace = true } = {}): void {
  if (hasOwnUrl)
    navigate(location.pathname + withParameters(location.search, changes), { replace });
  else searchInMemory.set(withParameters(searchInMemory.get(), changes));
}

/** Empty if the URL lacks it. */
export function useParameter(name: string): string {
  const inUrl = useSearch();
  const inMemory = useSyncExternalStore(searchInMemory.subscribe, searchInMemory.get);
  return new URLSearchParams(hasOwnUrl ? inUrl : inMemory).get(name) ?? "";
}

/**
 * A parameter that changes quickly, as by typing or dragging. `draft` follows at once, and the URL
 * and `settled` after a pause, when the changes in `alongside` are made too.
 */
export function useDraftParameter(name: string, alongside: Changes = {}) {
  const settled = useParameter(name);
  const [draft, setDraft] = useState<string>();
  const settle = useEffectEvent(() => {
    setParameters({ ...alongside, [name]: draft });
    setDraft(undefined);
  });
  useEffect(() => {
    if (draft === undefined) return;
    const timer = setTimeout(() => settle(), 150);
    return () => clearTimeout(timer);
  }, [draft]);
  return { draft: draft ?? settled, settled, set: setDraft };
}

/** Notes a list's search and page while it is shown, for `listPath`. */
export function useRememberedList(path: string): void {
  const search = useSearch();
  useEffect(() => remember("sessionStorage", `list.${path}`, search), [path, search]);
}

/** The way back to a list as it was last seen in this tab. */
export const listPath = (path: string) => path + (recall("sessionStorage", `list.${path}`) ?? "");
