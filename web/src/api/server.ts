import { queryOptions, useQuery } from "@tanstack/react-query";
import { Role } from "@/gen/larmor/v1/server_service_pb";
import { serverService } from "./clients";

export const serverQuery = queryOptions({
  queryKey: ["server"],
  queryFn: ({ signal }) => serverService.getServer({}, { signal }),
  staleTime: 60_000,
});

export const useServer = () => useQuery(serverQuery).data;

/** What to offer the user. The service has the last word. */
export function usePermissions() {
  const user = useServer()?.user;
  const maySubmit = user?.role === Role.USER || user?.role === Role.ADMINISTRATOR;
  const mayChange = ({ owner, adopted }: { owner: string; adopted?: boolean }) =>
    !adopted && (user?.role === Role.ADMINISTRATOR || (maySubmit && owner === user.username));
  return { maySubmit, mayChange };
}
