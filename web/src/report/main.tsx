// The entry of a report: a page that `larmor report` wrote, with its data inside.

import "@/ui/base.css";
import "@/ui/components.css";
import "@/app/app.css";
import { fromBinary } from "@bufbuild/protobuf";
import { base64Decode } from "@bufbuild/protobuf/wire";
import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { ReportPageSchema } from "@/gen/larmor/v1/report_pb";
import { Report } from "./Report";

const message = document.getElementById("report")?.dataset.message ?? "";
const queryClient = new QueryClient({
  defaultOptions: { queries: { networkMode: "always", retry: false, staleTime: Infinity } },
});

createRoot(document.getElementById("root") ?? document.body).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <Report page={fromBinary(ReportPageSchema, base64Decode(message))} />
    </QueryClientProvider>
  </StrictMode>,
);
