export const jobName = (id: string) => `jobs/${id}`;

export const scanName = (id: string) => `scans/${id}`;

/** The id in either's name. */
export const idOf = (name: string) => name.slice(name.indexOf("/") + 1);
