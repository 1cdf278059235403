// A browser may forbid storage, or have no room in it. Nothing here depends on it.

type Area = "localStorage" | "sessionStorage";

export function recall(area: Area, key: string): string | undefined {
  try {
    return window[area].getItem(`larmor.v1.${key}`) ?? undefined;
  } catch {
    return undefined;
  }
}

/** The keys that begin so. */
export function keysIn(area: Area, prefix: string): string[] {
  try {
    const keys = Object.keys(window[area]).filter((key) => key.startsWith(`larmor.v1.${prefix}`));
    return keys.map((key) => key.slice("larmor.v1.".length));
  } catch {
    return [];
  }
}

/** Undefined forgets. So does a value that does not fit, rather than leave an older one. */
export function remember(area: Area, key: string, value: string | undefined): void {
  try {
    window[area].removeItem(`larmor.v1.${key}`);
    if (value !== undefined) window[area].setItem(`larmor.v1.${key}`, value);
  } catch {
    return;
  }
}
