import { Lock } from "lucide-react";
import { useEffect } from "react";
import { signInUrl } from "../account/team";
import { Empty } from "../ui/Empty";

/** In place of a team's project that the server no longer hands out, or never did. */
export function Refused({ status, wasOpen }: { status: number; wasOpen: boolean }) {
  const stranger = status === 401 && !wasOpen;
  useEffect(() => {
    if (stranger) location.replace(signInUrl());
  }, [stranger]);
  if (stranger) return null;
  return (
    <main>
      {status === 401 ? (
        <Empty icon={Lock} title="You are signed out">
          Edits that were not saved wait in this browser.
          <a href={signInUrl()}>Sign in again</a>
        </Empty>
      ) : (
        <Empty icon={Lock} title="This project is not open to you">
          It does not exist, or you are not one of its members.
          <a href="/">Go to your projects</a>
        </Empty>
      )}
    </main>
  );
}
