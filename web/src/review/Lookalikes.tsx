import { SearchX, TriangleAlert } from "lucide-react";
import { useLookalikes } from "../api/review";
import { useStatus } from "../api/status";
import { Cutout } from "../images/Cutout";
import { Empty } from "../ui/Empty";
import { number } from "../ui/format";
import { ObjectGrid } from "./ObjectGrid";

/** What “find more like this” found. */
export function Lookalikes() {
  const { data, error } = useLookalikes();
  const job = useStatus().jobs.find(({ kind }) => kind === "like");
  const problem = error?.message ?? job?.error;
  if (!data?.ids) {
    return problem ? (
      <Empty icon={TriangleAlert} title="The search failed">
        {problem}
      </Empty>
    ) : data === null ? (
      <Empty icon={SearchX} title="No search yet">
        Select a box here or in the editor, and press M.
      </Empty>
    ) : (
      <Empty title="Looking for more like this">{job?.step}</Empty>
    );
  }
  const { example, ids, in_image = 0 } = data;
  const heading = (
    <>
      <span className="example">
        <Cutout imageId={example.image_id} box={example} />
      </span>
      <h2>More like this</h2>
      <span className="muted clip">
        {number(in_image)} in its image, then {number(ids.length - in_image)} in others, the most
        alike first
      </span>
    </>
  );
  return (
    <ObjectGrid key={ids.join()} query={{ ids }} heading={heading}>
      <Empty
        icon={SearchX}
        title={ids.length ? "All of these are settled" : "Nothing else looks like it"}
      />
    </ObjectGrid>
  );
}
