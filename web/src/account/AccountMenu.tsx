import { useMutation } from "@tanstack/react-query";
import { KeyRound, LayoutGrid, LogOut, ShieldCheck } from "lucide-react";
import { answer, api } from "../api/client";
import { Menu } from "../ui/Menu";
import { Avatar } from "./Panel";

export function AccountMenu({ name, rank }: { name: string; rank?: string }) {
  const signOut = useMutation({
    mutationFn: () => answer(api.POST("/api/team/sign-out")),
    onSuccess: () => location.assign("/sign-in"),
    // On a shared computer, a failure that goes unseen would leave the account open.
    onError: (error) => alert(`You are still signed in. ${error.message}`),
  });
  return (
    <Menu label="Your account" align="right" face={<Avatar name={name} />}>
      <p>
        <strong className="clip">{name}</strong> <span className="muted">{rank}</span>
      </p>
      <hr />
      <a href="/">
        <LayoutGrid /> Projects
      </a>
      <a href="/account">
        <KeyRound /> Password and tokens
      </a>
      {rank === "administrator" && (
        <a href="/admin">
          <ShieldCheck /> Administration
        </a>
      )}
      <hr />
      <button onClick={() => signOut.mutate()}>
        <LogOut /> Sign out
      </button>
    </Menu>
  );
}
