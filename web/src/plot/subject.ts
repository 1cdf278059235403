import { createContext } from "react";

/** Names the run, the runs or the scan that a page's plots are of, for what is exported from them. */
export const PlotSubject = createContext("");
