import { useQuery } from "@tanstack/react-query";
import { useRef, useState } from "react";
import { Link } from "wouter";
import { navigate } from "wouter/use-browser-location";
import { examplesQuery } from "@/api/decks";
import { JobPicker } from "@/features/jobs/JobPicker";
import { Icon } from "@/ui/Icon";
import { once } from "@/ui/shield";
import { useParameter, withParameters, type Changes } from "@/ui/url";
import { storedDraft, unsentSources } from "./draft";

interface SourcesProps {
  onFiles: (files: File[]) => void;
  /** Told the source that is about to replace this one. */
  onLeave: (source: string) => void;
  /** Absent if there are no changes. */
  onDiscard?: () => void;
}

/** The ways to begin a deck. */
export function Sources({ onFiles, onLeave, onDiscard }: SourcesProps) {
  const examples = useQuery(examplesQuery).data ?? [];
  const chosen = useParameter("example");
  const vary = useParameter("vary");
  function startFrom(origin: Changes) {
    const source = withParameters("", { ...origin, vary });
    onLeave(source);
    navigate(`/new${source}`);
  }
  const chooser = useRef<HTMLInputElement>(null);
  return (
    <div className="toolbar" role="group" aria-label="Start from">
      {onDiscard && (
        <button type="button" className="link discard" onClick={once(onDiscard)}>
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

/** The way back to the edits of earlier jobs' copies, whose originals may have been deleted since. */
export function UnsentCopies({ except }: { except: string }) {
  const [copies] = useState(() =>
    unsentSources()
      .filter((source) => source !== except && source.startsWith("?from="))
      .map((source) => ({ source, name: storedDraft(source)?.name?.trim() })),
  );
  if (copies.length === 0) return null;
  return (
    <p className="toolbar caption">
      Edited, and not submitted:
      {copies.map(({ source, name }) => (
        <Link key={source} className="message" href={`/new${source}`}>
          {name === "" ? "a copy" : name}
        </Link>
      ))}
    </p>
  );
}
