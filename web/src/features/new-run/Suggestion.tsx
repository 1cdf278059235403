import { once } from "@/ui/shield";

/** The button for a message's "did you mean", if it has one. */
export function Suggestion({ message, onUse }: { message: string; onUse: (key: string) => void }) {
  const key = /did you mean (\w+)\?/.exec(message)?.[1];
  if (!key) return null;
  return (
    <button type="button" className="link" onClick={once(() => onUse(key))}>
      Use {key}
    </button>
  );
}
