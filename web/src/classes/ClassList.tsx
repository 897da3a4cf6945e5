import { Pencil } from "lucide-react";
import { useState } from "react";
import { useMay } from "../api/me";
import { useClasses } from "../api/queries";
import type { LabelClass } from "../api/types";
import { Only } from "../shell/Only";
import { count, number } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { ClassDialog } from "./ClassDialog";
import { ClassName } from "./ClassName";
import { Deleted } from "./Deleted";
import { useRestorable } from "./deletion";
import { NameForm } from "./NameForm";
import { PartlyDeleted } from "./PartlyDeleted";
import "./classes.css";

export function ClassList() {
  const classes = useClasses();
  const restorable = useRestorable();
  const reviewer = useMay("reviewer");
  const [edited, setEdited] = useState<LabelClass>();
  return (
    <section className="section" aria-label="Classes">
      <h2>Classes</h2>
      {classes.length === 0 && (
        <p className="muted">
          {reviewer
            ? "Name what you look for, now or as you draw."
            : "A reviewer or an owner has to name them first."}
        </p>
      )}
      <ul>
        {classes.map((item) => (
          <li key={item.id}>
            <div className="row">
              <ClassName id={item.id} />
              <span className="muted" title={count(item.boxes, "box", "boxes")}>
                {number(item.boxes)}
              </span>
              <Only to="owner">
                <IconButton
                  icon={Pencil}
                  label={`Rename, merge or delete ${item.name}`}
                  onClick={() => setEdited(item)}
                />
              </Only>
            </div>
            {item.id in restorable && <PartlyDeleted item={item} />}
          </li>
        ))}
      </ul>
      <Only to="reviewer">
        <NameForm label="New class" />
      </Only>
      <Only to="owner">
        <Deleted />
      </Only>
      {edited && <ClassDialog edited={edited} onClose={() => setEdited(undefined)} />}
    </section>
  );
}
