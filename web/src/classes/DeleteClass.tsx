import { Trash2 } from "lucide-react";
import { answer, api } from "../api/client";
import type { LabelClass } from "../api/types";
import { Confirm } from "../ui/Confirm";
import { count } from "../ui/format";
import { useClassChange } from "./useClassChange";

interface Props {
  item: LabelClass;
  action: string;
  onDeleted?: () => void;
}

export function DeleteClass({ item, action, onDeleted }: Props) {
  const remove = useClassChange<void>(() =>
    answer(api.DELETE("/api/classes/{class_id}", { params: { path: { class_id: item.id } } })),
  );
  const boxes = count(item.boxes, "box", "boxes");
  return (
    <Confirm
      action={action}
      question={`Delete “${item.name}”?`}
      icon={<Trash2 />}
      run={() => remove.mutateAsync().then(onDeleted)}
    >
      {item.boxes ? `It goes from every image, with its ${boxes}.` : "It has no boxes."}
      {item.threshold !== null &&
        " The model in use knows it, so there are no pre-labels until a new one is trained."}{" "}
      You can restore it under the list of classes.
    </Confirm>
  );
}
