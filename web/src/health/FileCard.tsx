import { useMutation } from "@tanstack/react-query";
import { FolderSearch, RefreshCw } from "lucide-react";
import { useEffect, useState } from "react";
import { answer, api } from "../api/client";
import { useFileProblems } from "../api/health";
import { queryClient } from "../api/queries";
import { useStatus } from "../api/status";
import { Only } from "../shell/Only";
import { Card } from "../ui/Card";
import { count, number } from "../ui/format";
import { Problem } from "../ui/Problem";
import { MAX_READ_UNASKED } from "./limits";
import { RelinkDialog } from "./RelinkDialog";
import { Verdict } from "./Verdict";

const MAX_LISTED = 100;

export function FileCard() {
  const { data: problems = [], error } = useFileProblems();
  const { images, unreadable } = useStatus();
  const flagged = Math.max(unreadable, problems.length);
  const [relinking, setRelinking] = useState(false);
  const check = useMutation({
    mutationFn: () => answer(api.POST("/api/file-problems/check")),
    onSuccess: (found) => queryClient.setQueryData(["health", "files"], found),
  });
  const { mutate } = check;
  const unasked = images <= MAX_READ_UNASKED;
  useEffect(() => {
    if (unasked) mutate();
  }, [unasked, mutate]);
  const again = (
    <button disabled={check.isPending} onClick={() => mutate()}>
      <RefreshCw /> {unasked || check.isSuccess ? "Check again" : "Check now"}
    </button>
  );
  return (
    <Card title="Source files" tools={again} wide>
      <Problem error={check.error ?? error} />
      {check.isPending && <Verdict mood="busy" title="Checking the files…" />}
      {problems.length ? (
        <>
          <Verdict
            mood="bad"
            title={`${count(flagged, "file has", "files have")} changed or gone.`}
            detail="The labels are kept. To use a file as it is now, add it again."
          >
            <Only to="administrator">
              <button className="primary" onClick={() => setRelinking(true)}>
                <FolderSearch /> Find moved files
              </button>
            </Only>
          </Verdict>
          {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls */}
          <ul className="file-problems" aria-label="Files" tabIndex={0}>
            {problems.slice(0, MAX_LISTED).map(({ id, kind, path, problem }) => (
              <li key={`${kind} ${id}`} className="row">
                <span className="grow">{path}</span>
                <span className="muted">{problem}</span>
              </li>
            ))}
            {problems.length > MAX_LISTED && <li>And {number(flagged - MAX_LISTED)} more.</li>}
          </ul>
        </>
      ) : check.isSuccess ? (
        <Verdict mood="good" title="Every file is in its place, and unchanged." />
      ) : (
        check.isIdle &&
        !unasked && (
          <Verdict
            mood="unknown"
            title="No file is known to have changed or gone."
            detail={`“Check now” looks at all ${number(images)}.`}
          />
        )
      )}
      {relinking && <RelinkDialog onClose={() => setRelinking(false)} />}
    </Card>
  );
}
