import { useServer } from "@/api/server";
import { RemoveButton } from "@/ui/Icon";
import { Segmented } from "@/ui/Segmented";
import { setParameters, useDraftParameter, useParameter, type Changes } from "@/ui/url";
import { stateFilters } from "./filter";

const firstPage = { page: undefined };
const narrow = (changes: Changes) => setParameters({ ...changes, ...firstPage });

export function JobFilters() {
  const text = useDraftParameter("search", firstPage);
  const [state, kind, owner] = [useParameter("state"), useParameter("kind"), useParameter("owner")];
  const withPoints = useParameter("points") !== "0";
  const username = useServer()?.user?.username;
  return (
    <div className="toolbar" role="search">
      <input
        type="search"
        className="grow"
        aria-label="Search jobs"
        placeholder="Search by name, id, owner or scan"
        maxLength={100}
        value={text.draft}
        onChange={(event) => text.set(event.target.value)}
      />
      <select
        aria-label="Kind of run"
        value={kind}
        onChange={(event) => narrow({ kind: event.target.value })}
      >
        <option value="">All kinds</option>
        <option value="linear">Linear</option>
        <option value="nonlinear">Nonlinear</option>
      </select>
      <Segmented
        label="State"
        options={stateFilters}
        value={state || "all"}
        onChange={(id) => narrow({ state: id === "all" ? undefined : id })}
      />
      <label className="check">
        <input
          type="checkbox"
          checked={withPoints}
          onChange={(event) => narrow({ points: event.target.checked ? undefined : "0" })}
        />
        Points of scans
      </label>
      {owner && owner !== username && (
        <span className="chip">
          Owner: {owner}
          <RemoveButton
            label="Show the jobs of all owners"
            onClick={() => narrow({ owner: undefined })}
          />
        </span>
      )}
      {username && (
        <label className="check">
          <input
            type="checkbox"
            checked={owner === username}
            onChange={(event) => narrow({ owner: event.target.checked ? username : undefined })}
          />
          Only mine
        </label>
      )}
    </div>
  );
}
