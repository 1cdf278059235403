import { useQuery } from "@tanstack/react-query";
import { useRef } from "react";
import { navigate } from "wouter/use-browser-location";
import { examplesQuery } from "@/api/decks";
import { JobPicker } from "@/features/jobs/JobPicker";
import { Icon } from "@/ui/Icon";
import { useParameter, withParameters, type Changes } from "@/ui/url";

interface SourcesProps {
  onFiles: (files: File[]) => void;
  /** Absent if there are no changes. */
  onDiscard?: () => void;
}

/** The ways to begin a deck. */
export function Sources({ onFiles, onDiscard }: SourcesProps) {
  const examples = useQuery(examplesQuery).data ?? [];
  const chosen = useParameter("example");
  const vary = useParameter("vary");
  const startFrom = (source: Changes) => navigate(`/new${withParameters("", { ...source, vary })}`);
  const chooser = useRef<HTMLInputElement>(null);
  return (
    <div className="toolbar" role="group" aria-label="Start from">
      {onDiscard && (
        <button type="button" className="link discard" onClick={onDiscard}>
          Discard changes
        </button>
      )}
      <span className="muted">Start from</span>
      {examples.map(({ id, description }) => (
        <button
          key={id}
          type="button"
          className="button"
          title={description}
          aria-current={id === chosen}
          onClick={() => startFrom({ example: id })}
        >
          {id}
        </button>
      ))}
      <JobPicker
        icon="copy"
        label="An earlier job"
        onChoose={({ id }) => startFrom({ from: id })}
      />
      <button type="button" className="button" onClick={() => chooser.current?.click()}>
        <Icon name="upload" />
        Your files
      </button>
      <input
        ref={chooser}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          onFiles(Array.from(target.files ?? []));
          target.value = "";
        }}
      />
    </div>
  );
}
