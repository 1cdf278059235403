import type { ClipboardEvent, Ref } from "react";
import { DeckListing, type Remark } from "@/deck/DeckListing";
import { isProfiles } from "./files";

interface DeckEditorProps {
  ref: Ref<HTMLTextAreaElement>;
  text: string;
  remarks: ReadonlyMap<number, Remark>;
  onChange: (text: string) => void;
  /** Given a pasted input.gacode, which does not belong in the deck. */
  onProfiles: (text: string) => void;
}

/** A plain text area, so that undo and assistive tools work, laid transparently over its own listing. */
export function DeckEditor({ ref, text, remarks, onChange, onProfiles }: DeckEditorProps) {
  function paste(event: ClipboardEvent) {
    const pasted = event.clipboardData.getData("text");
    if (!isProfiles(pasted)) return;
    event.preventDefault();
    onProfiles(pasted);
  }
  return (
    <div className="deck-frame editable" ref={keepCaretInView}>
      <div className="layers">
        <div aria-hidden>
          <DeckListing text={text} remarks={remarks} />
        </div>
        <textarea
          ref={ref}
          className="deck"
          aria-label="Text of input.cgyro"
          aria-describedby="findings"
          placeholder="Paste or drop an input.cgyro here, with its input.gacode if it needs one. Or start from an example."
          spellCheck={false}
          autoCapitalize="off"
          autoCorrect="off"
          // A text area has only line feeds, and would lose the caret to a value that differed.
          value={text.replace(/\r\n?/g, "\n")}
          onChange={(event) => onChange(event.target.value)}
          onPaste={paste}
        />
      </div>
    </div>
  );
}

/** Selects a line, counted from 1, and brings it into view. */
export function selectLine(editor: HTMLTextAreaElement | null, line: number): void {
  if (!editor) return;
  const lines = editor.value.split("\n");
  const start = lines.slice(0, line - 1).reduce((offset, text) => offset + text.length + 1, 0);
  editor.focus({ preventScroll: true });
  editor.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
  lineAtCaret(editor)?.scrollIntoView({ block: "nearest" });
}

function lineAtCaret(editor: HTMLTextAreaElement) {
  const index = editor.value.slice(0, editor.selectionEnd).split("\n").length - 1;
  return editor.parentElement?.querySelectorAll(".line")[index];
}

/** Where findings take room from the frame, the line that is being typed moves up with its edge. */
function keepCaretInView(frame: HTMLDivElement) {
  let height = frame.clientHeight;
  const observer = new ResizeObserver(() => {
    const lost = height - frame.clientHeight;
    height = frame.clientHeight;
    const editor = frame.querySelector<HTMLTextAreaElement>("textarea:focus");
    const line = editor && lineAtCaret(editor);
    if (!line || lost <= 0) return;
    const hidden = line.getBoundingClientRect().bottom - frame.getBoundingClientRect().bottom + 2;
    if (hidden > 0 && hidden < lost + line.clientHeight) frame.scrollTop += hidden;
  });
  observer.observe(frame);
  return () => observer.disconnect();
}
