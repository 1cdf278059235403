// A browser's tabs share one cookie, so each must hear when another signs in or out.

import { queryClient } from "@/api/clients";

const tabs = new BroadcastChannel("larmor.session");

/** Loading the page again leaves nothing of the last user's in memory. */
function forgetUser() {
  sessionStorage.clear();
  location.reload();
}

tabs.onmessage = ({ data }) => {
  if (data === "signed out") forgetUser();
  else void queryClient.invalidateQueries();
};

export const announceSignIn = () => tabs.postMessage("signed in");

export function announceSignOut(): void {
  tabs.postMessage("signed out");
  forgetUser();
}
