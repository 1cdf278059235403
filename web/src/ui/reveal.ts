import { useEffect, useRef } from "react";
import { setParameters, useParameter } from "./url";

/**
 * Scrolls to the element that is given the ref, and focuses it, when the URL's `plot` names it. A
 * fragment would not do: a plot comes after its page has loaded, and a notebook's frame has no URL.
 */
export function useReveal<Element extends HTMLElement = HTMLElement>(name: string | undefined) {
  const ref = useRef<Element>(null);
  const isSought = useParameter("plot") === name;
  useEffect(() => {
    const element = ref.current;
    if (!isSought || !element) return;
    element.tabIndex = -1;
    element.addEventListener("blur", () => element.removeAttribute("tabindex"), { once: true });
    element.focus({ preventScroll: true });
    element.scrollIntoView({ block: "start" });
    // So that the same link works again.
    setParameters({ plot: undefined });
  }, [isSought]);
  return ref;
}
