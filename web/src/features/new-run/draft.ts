import { useEffect, useState } from "react";
import { recall, remember } from "@/ui/storage";

/** A key that a scan varies, as typed. */
export interface AxisDraft {
  key: string;
  valuesText: string;
  followsPrevious: boolean;
}

export const blankAxis: AxisDraft = { key: "", valuesText: "", followsPrevious: false };

/** A run before it is submitted. The resources are as typed, and empty leaves them to the service. */
export interface Draft {
  name: string;
  inputCgyro: string;
  inputGacode: string;
  backend: string;
  ranks: string;
  threads: string;
  /** With any, it is a scan. */
  axes: AxisDraft[];
}

export const blankDraft: Draft = {
  name: "",
  inputCgyro: "",
  inputGacode: "",
  backend: "",
  ranks: "",
  threads: "",
  axes: [],
};

function storedDraft(source: string): Draft | undefined {
  const stored = recall("sessionStorage", `draft.${source}`);
  return stored ? { ...blankDraft, ...(JSON.parse(stored) as Partial<Draft>) } : undefined;
}

export const forgetDraft = (source: string) =>
  remember("sessionStorage", `draft.${source}`, undefined);

/** Each source keeps its edits across a reload, or a look at another page, until the tab is closed. */
export function useDraft(source: string, initial: Draft) {
  const [edited, setEdited] = useState(() => storedDraft(source));
  useEffect(() => {
    remember("sessionStorage", `draft.${source}`, edited && JSON.stringify(edited));
  }, [source, edited]);
  return {
    draft: edited ?? initial,
    edited: edited !== undefined,
    change: (changes: Partial<Draft>) => setEdited((old) => ({ ...(old ?? initial), ...changes })),
    discard: () => setEdited(undefined),
  };
}
