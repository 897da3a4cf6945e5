import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { answer, api } from "../api/client";
import { useDuplicates } from "../api/health";
import { Card } from "../ui/Card";
import { count, number } from "../ui/format";
import { Problem } from "../ui/Problem";
import { Comparing } from "./Comparing";
import { Group } from "./Group";
import { Verdict } from "./Verdict";

const PAGE = 24;

export function DuplicateCard() {
  const [shown, setShown] = useState(PAGE);
  const { data: report, error } = useDuplicates(shown);
  const fix = useMutation({ mutationFn: () => answer(api.POST("/api/duplicates/fix-leaks")) });
  const { groups = [], total = 0, exact = 0, waiting = 0 } = report ?? {};
  const { val = 0, test = 0 } = report?.leaked ?? {};
  const held = [test && count(test, "test image"), val && count(val, "validation image")];
  return (
    <Card title="Duplicates" wide>
      <Problem error={error ?? fix.error} />
      {!report && !error && <Verdict mood="busy" title="Looking for copies…" />}
      {waiting > 0 && <Comparing waiting={waiting} />}
      {val + test > 0 && (
        <Verdict
          mood="bad"
          title={`${held.filter(Boolean).join(" and ")} ${val + test > 1 ? "have" : "has"} a copy in another split.`}
          detail="That flatters a model. The fix moves them to the split of their copy."
        >
          <button
            className="primary"
            disabled={waiting > 0 || fix.isPending}
            onClick={() => fix.mutate()}
          >
            Fix the leaks
          </button>
        </Verdict>
      )}
      {report && !waiting && val + test === 0 && (
        <Verdict
          mood="good"
          title={groups.length ? "No picture is in two splits." : "No image has a copy."}
          detail={fix.data && `Moved ${count(fix.data.moved, "image")}.`}
        />
      )}
      {groups.length > 0 && (
        <p className="muted">
          {count(total, "group")}: {number(exact)} of identical files, {number(total - exact)} of
          near copies.
        </p>
      )}
      <ul className="copy-groups" aria-label="Groups of duplicates">
        {groups.map((group) => (
          <Group key={group.images[0]!.id} group={group} />
        ))}
      </ul>
      {total > shown && <button onClick={() => setShown(shown + PAGE)}>Show more</button>}
    </Card>
  );
}
