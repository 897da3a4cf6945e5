import type { Finding } from "../api/assure";
import { useCard } from "../api/cards";
import { fileUrl } from "../api/client";
import { useClasses } from "../api/queries";
import type { Box, ImageCard } from "../api/types";
import { classColour } from "../classes/colours";
import { sameRect } from "../editor/geometry";

/** A small object is shown with this many times its size around it. */
const CONTEXT = 5;

function frame(boxes: Box[], card: ImageCard) {
  const span = (starts: number[], ends: number[]) =>
    [Math.min(...starts), Math.max(...ends)] as const;
  const [x1, x2] = span(
    boxes.map((box) => box.x1),
    boxes.map((box) => box.x2),
  );
  const [y1, y2] = span(
    boxes.map((box) => box.y1),
    boxes.map((box) => box.y2),
  );
  const side = Math.max(200, CONTEXT * Math.max(x2 - x1, y2 - y1));
  const [width, height] = [Math.min(card.width, 1.5 * side), Math.min(card.height, side)];
  const start = (middle: number, size: number, most: number) =>
    Math.max(0, Math.min(middle - size / 2, most - size));
  const [x, y] = [
    start((x1 + x2) / 2, width, card.width),
    start((y1 + y2) / 2, height, card.height),
  ];
  return { x, y, width, height };
}

const rect = ({ x1, y1, x2, y2 }: Box) => ({ x: x1, y: y1, width: x2 - x1, height: y2 - y1 });

/** The image around a finding: its labels, those in question in bold, and the proposal dashed. */
export function Evidence({
  finding: { image_id, kind, labels, proposed, message },
}: {
  finding: Finding;
}) {
  const card = useCard(image_id).data;
  const classes = useClasses();
  if (!card) return null;
  const name = (box: Box) => classes.find(({ id }) => id === box.class_id)?.name ?? "";
  const { x, y, width, height } = frame([...labels, ...proposed], card);
  const letter = Math.max(width / 1.6, height) / 36;
  const tag = (box: Box, text: string, key: number) => (
    <text key={key} x={box.x1 + letter / 3} y={box.y1 + letter * 1.1} fontSize={letter}>
      {text}
    </text>
  );
  const others = card.boxes.filter((box) => !labels.some((label) => sameRect(label, box)));
  return (
    <svg className="evidence fill" viewBox={`${x} ${y} ${width} ${height}`} aria-label={message}>
      <image href={fileUrl(image_id)} width={card.width} height={card.height} />
      {others.map((box, index) => (
        <rect key={index} className="other" {...rect(box)} stroke={classColour(box.class_id)} />
      ))}
      {labels.map((box, index) => (
        <rect key={index} {...rect(box)} stroke={classColour(box.class_id)} />
      ))}
      {kind !== "class" &&
        proposed.map((box, index) => (
          <rect key={index} {...rect(box)} stroke="#fff" strokeDasharray="9 6" />
        ))}
      {kind === "missed"
        ? tag(proposed[0]!, `${name(proposed[0]!)}?`, 0)
        : labels.map((box, index) =>
            tag(box, kind === "class" ? `${name(box)} → ${name(proposed[0]!)}?` : name(box), index),
          )}
    </svg>
  );
}
