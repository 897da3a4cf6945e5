/* oxlint-disable jsx-a11y/prefer-tag-over-role -- No element gives a grid of pictures to choose from. */
import { Check, CircleHelp, LoaderCircle, RotateCcw, X } from "lucide-react";
import type { ComponentProps } from "react";
import type { ObjectCard } from "../api/review";
import { ClassName } from "../classes/ClassName";
import { classColour } from "../classes/colours";
import { Cutout } from "../images/Cutout";
import { percent } from "../ui/format";
import type { Mark } from "./useVerdicts";

const BADGES = {
  accepted: [Check, "Accepted"],
  rejected: [X, "Rejected"],
  unsure: [CircleHelp, "Can’t tell"],
  open: [RotateCcw, "Open"],
} as const;

type Props = ComponentProps<"div"> & {
  object: ObjectCard;
  mark?: Mark;
  chosen: boolean;
  current: boolean;
};

export function ObjectTile({ object, mark, chosen, current, ...rest }: Props) {
  const classId = mark?.classId ?? object.class_id;
  const [Icon, said] = BADGES[mark?.verdict ?? object.verdict];
  return (
    <div
      {...rest}
      id={`object-${object.id}`}
      className="object-tile"
      role="option"
      aria-selected={chosen}
      data-current={current || undefined}
      data-judged={mark && true}
    >
      <span className="picture">
        <Cutout
          imageId={object.image_id}
          box={object}
          colour={classId === null ? undefined : classColour(classId)}
        />
      </span>
      <span className="row">
        {classId === null ? (
          <span className="grow clip muted">other</span>
        ) : (
          <ClassName id={classId} />
        )}
        <span className="muted">{percent(1 - object.doubt)}</span>
      </span>
      {mark && !mark.saved ? (
        <span className="mark">
          <LoaderCircle className="spin" /> Saving
        </span>
      ) : (
        (mark || object.verdict !== "open") && (
          <span className={`mark ${mark?.verdict ?? object.verdict}`}>
            <Icon /> {said}
          </span>
        )
      )}
    </div>
  );
}
