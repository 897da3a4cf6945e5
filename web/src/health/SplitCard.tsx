import { Split } from "lucide-react";
import { useState } from "react";
import { useSplitSizes } from "../api/health";
import { Card } from "../ui/Card";
import { Problem } from "../ui/Problem";
import { SplitDialog } from "./SplitDialog";
import { SplitTable } from "./SplitTable";
import { Verdict } from "./Verdict";

export function SplitCard() {
  const { data: sizes, error } = useSplitSizes();
  const [splitting, setSplitting] = useState(false);
  const open = (
    <button onClick={() => setSplitting(true)}>
      <Split /> Make splits
    </button>
  );
  return (
    <Card title="Splits" tools={open} wide>
      <p className="muted">
        The model learns from the pool. Validation and test images are held out, to judge it by.
      </p>
      <Problem error={error} />
      {sizes ? <SplitTable sizes={sizes} /> : !error && <Verdict mood="busy" title="Counting…" />}
      {splitting && <SplitDialog onClose={() => setSplitting(false)} />}
    </Card>
  );
}
