import { ImageOff } from "lucide-react";
import { useCard } from "../api/cards";
import { thumbnailUrl } from "../api/client";
import { useClasses } from "../api/queries";
import { classColour } from "../classes/colours";
import { StateMark } from "../ui/StateMark";
import { isPrelabel, shownBoxes } from "./prelabels";
import "./images.css";

/** An image with its boxes and its state. It fills the room that it is given. */
export function Thumbnail({ id, cropped }: { id: number; cropped?: boolean }) {
  const card = useCard(id).data;
  const classes = useClasses();
  if (!card) return <span className="thumbnail" />;
  return (
    <span className={cropped ? "thumbnail cropped" : "thumbnail"} title={card.problem ?? undefined}>
      {card.problem ? (
        <ImageOff />
      ) : (
        <img className="fill" src={thumbnailUrl(id)} alt="" draggable={false} />
      )}
      <svg
        className="fill"
        viewBox={`0 0 ${card.width} ${card.height}`}
        preserveAspectRatio={cropped ? "xMidYMid slice" : undefined}
        aria-hidden
      >
        {shownBoxes(card, classes).map((box, index) => (
          <rect
            key={index}
            x={box.x1}
            y={box.y1}
            width={box.x2 - box.x1}
            height={box.y2 - box.y1}
            stroke={classColour(box.class_id)}
            strokeDasharray={isPrelabel(box) ? "6 3" : undefined}
          />
        ))}
      </svg>
      <StateMark card={card} />
    </span>
  );
}
