import { TriangleAlert } from "lucide-react";
import { Empty } from "./Empty";

/** Stands in for a view whose data has not come, or can't. */
export const Loading = ({ what, error }: { what: string; error: Error | null }) =>
  error ? (
    <Empty icon={TriangleAlert} title={`Can’t show ${what}`}>
      {error.message}
    </Empty>
  ) : (
    <Empty title="Loading" />
  );
