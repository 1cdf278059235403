import { Backend, type Resources } from "@/gen/larmor/v1/job_pb";

/** Resources as they are typed. An empty one is left to the service. */
export interface TypedResources {
  backend: string;
  ranks: string;
  threads: string;
}

export function typedResources(resources?: Resources): TypedResources {
  const { backend = Backend.UNSPECIFIED, ranks = 0, threadsPerRank = 0 } = resources ?? {};
  return {
    backend: backend === Backend.UNSPECIFIED ? "" : Backend[backend].toLowerCase(),
    ranks: ranks ? String(ranks) : "",
    threads: threadsPerRank ? String(threadsPerRank) : "",
  };
}

export const resourcesOf = ({ backend, ranks, threads }: TypedResources) => ({
  backend: { cpu: Backend.CPU, cuda: Backend.CUDA }[backend] ?? Backend.UNSPECIFIED,
  ranks: Number(ranks),
  threadsPerRank: Number(threads),
});

export type WantedResources = ReturnType<typeof resourcesOf>;

interface ResourceFieldsProps {
  typed: TypedResources;
  onChange: (changes: Partial<TypedResources>) => void;
}

export function ResourceFields({ typed, onChange }: ResourceFieldsProps) {
  const count = (field: "ranks" | "threads", label: string) => (
    <label className="field">
      {label}
      <input
        inputMode="numeric"
        placeholder="auto"
        maxLength={5}
        value={typed[field]}
        onChange={(event) => onChange({ [field]: event.target.value.replace(/\D/g, "") })}
      />
    </label>
  );
  return (
    <div className="resources">
      <label className="field">
        Device
        <select
          value={typed.backend}
          onChange={(event) => onChange({ backend: event.target.value })}
        >
          <option value="">auto</option>
          <option value="cpu">CPU</option>
          <option value="cuda">GPU</option>
        </select>
      </label>
      {count("ranks", "Ranks")}
      {count("threads", "Cores per rank")}
    </div>
  );
}
