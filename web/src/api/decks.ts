import { Code } from "@connectrpc/connect";
import { queryOptions } from "@tanstack/react-query";
import { deckService, jobService } from "./clients";
import { hasCode } from "./connection";
import { jobName } from "./names";

export interface DeckText {
  inputCgyro: string;
  inputGacode: string;
}

export const schemaQuery = queryOptions({
  queryKey: ["schema"],
  queryFn: async ({ signal }) => (await deckService.getParameterSchema({}, { signal })).parameters,
  staleTime: Infinity,
});

export const examplesQuery = queryOptions({
  queryKey: ["examples"],
  queryFn: async ({ signal }) => (await deckService.listExamples({}, { signal })).examples,
  staleTime: Infinity,
});

async function readText(id: string, filename: string, signal: AbortSignal): Promise<string> {
  const parts: Uint8Array<ArrayBuffer>[] = [];
  for await (const { data } of jobService.readFile({ parent: jobName(id), filename }, { signal })) {
    parts.push(data.slice());
  }
  return new Blob(parts).text();
}

export const jobDeckQuery = (id: string) =>
  queryOptions({
    queryKey: ["deck", id],
    queryFn: async ({ signal }): Promise<DeckText> => {
      const [inputCgyro, inputGacode] = await Promise.all([
        readText(id, "input.cgyro", signal),
        readText(id, "input.gacode", signal).catch((error: unknown) => {
          if (hasCode(error, Code.NotFound)) return "";
          throw error;
        }),
      ]);
      return { inputCgyro, inputGacode };
    },
    staleTime: Infinity,
  });
