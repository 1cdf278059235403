import type { MouseEvent } from "react";

/**
 * Covers the place of a click for a moment. What was clicked makes way for another control, which the
 * second half of a double click or tap would otherwise press.
 */
export function shield({ clientX, clientY, detail }: MouseEvent): void {
  const byKeyboard = detail === 0;
  if (byKeyboard) return;
  const cover = document.createElement("div");
  cover.className = "shield";
  Object.assign(cover.style, { left: `${clientX}px`, top: `${clientY}px` });
  cover.addEventListener("mousedown", (event) => event.preventDefault());
  cover.addEventListener("animationend", () => cover.remove());
  document.body.append(cover);
}

/** A handler for a button that gives way once it is pressed. */
export const once = (action: () => void) => (event: MouseEvent) => {
  shield(event);
  action();
};
