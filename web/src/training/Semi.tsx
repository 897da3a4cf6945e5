import { useStatus } from "../api/status";
import type { SemiSupervision } from "../api/training";
import { JobProgress } from "../shell/JobProgress";
import { isUnderWay } from "../shell/jobs";
import { count } from "../ui/format";

function outcome({ images, supervised_map, semi_map, kept }: SemiSupervision) {
  const change = `${supervised_map.toFixed(3)} to ${semi_map.toFixed(3)}`;
  return `With ${count(images, "unlabeled image")}, held-out mAP50-95 went from ${change}${kept ? "" : ", so the supervised model was kept"}.`;
}

/** The semi-supervised step that is under way, or what it did for the version in use. */
export function SemiLine() {
  const { jobs, model } = useStatus();
  const job = jobs.find((each) => each.kind === "semi" && isUnderWay(each));
  return job ? (
    <div className="row job-line">
      <JobProgress job={job} />
    </div>
  ) : (
    model?.semi && <p className="muted">{outcome(model.semi)}</p>
  );
}

export function SemiMark({ semi }: { semi: SemiSupervision }) {
  const gain = (semi.semi_map - semi.supervised_map).toLocaleString("en", {
    signDisplay: "exceptZero",
    minimumFractionDigits: 3,
  });
  return (
    <small className="muted semi-mark" title={outcome(semi)}>
      semi: {semi.kept ? gain : "no gain"}
    </small>
  );
}
