import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { queryClient, serverService } from "@/api/clients";
import { serverQuery } from "@/api/server";
import { useTitle } from "@/ui/hooks";
import { Failure } from "@/ui/states";
import { announceSignIn } from "./session";

export function SignInPage() {
  useTitle("Sign in");
  const [token, setToken] = useState("");
  const signIn = useMutation({
    mutationFn: async () => {
      await serverService.signIn({ token: token.trim() });
      const server = await queryClient.query({ ...serverQuery, staleTime: 0 });
      if (!server.user)
        throw new Error("The token is valid, but this browser did not keep the sign-in cookie.");
    },
    onSuccess: announceSignIn,
  });
  return (
    <form
      className="panel sign-in"
      onSubmit={(event) => {
        event.preventDefault();
        signIn.mutate();
      }}
    >
      <h1>Sign in</h1>
      <p className="muted">
        This service needs a token. Its administrator makes one with{" "}
        <code>larmor token create</code>.
      </p>
      <label className="field">
        Token
        <input
          type="password"
          autoComplete="current-password"
          required
          autoFocus
          value={token}
          onChange={(event) => setToken(event.target.value)}
        />
      </label>
      {signIn.error && <Failure error={signIn.error} />}
      <button className="button primary" disabled={signIn.isPending}>
        Sign in
      </button>
    </form>
  );
}
