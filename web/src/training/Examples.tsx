import { useCard } from "../api/cards";
import { thumbnailUrl } from "../api/client";
import type { Confusion } from "../api/training";
import { classColour } from "../classes/colours";
import { usePlace } from "../navigation/place";
import { count } from "../ui/format";

/** A cell's images, each with one of the boxes in question. */
export function Examples({ cell, title }: { cell: Confusion; title: string }) {
  const { select, openImage } = usePlace();
  const ids = cell.examples.map(({ image_id }) => image_id);
  return (
    <section className="examples stack tight" aria-label="Examples">
      <div className="row">
        <h3 className="grow clip">{title}</h3>
        <button onClick={() => select(ids)}>Select {count(ids.length, "image")} on the map</button>
      </div>
      <ul>
        {cell.examples.map((example) => (
          <Example
            key={example.image_id}
            cell={cell}
            example={example}
            onOpen={() => openImage(example.image_id, ids, "done")}
          />
        ))}
      </ul>
    </section>
  );
}

interface Props {
  cell: Confusion;
  example: Confusion["examples"][number];
  onOpen: () => void;
}

function Example({ cell, example: { image_id, x1, y1, x2, y2 }, onOpen }: Props) {
  const card = useCard(image_id).data;
  if (!card) return <li />;
  // Around the box, as far in as the thumbnail's pixels allow.
  const longest = Math.max(card.width, card.height);
  const width = Math.min(longest * 1.34, Math.max(longest / 2.5, 1.5 * (x2 - x1), 2 * (y2 - y1)));
  const height = (width * 3) / 4;
  const start = (middle: number, size: number, room: number) =>
    size > room ? (room - size) / 2 : Math.max(0, Math.min(room - size, middle - size / 2));
  const corner = [
    start((x1 + x2) / 2, width, card.width),
    start((y1 + y2) / 2, height, card.height),
  ];
  return (
    <li>
      <button aria-label={`Open ${card.name}`} title={card.name} onClick={onOpen}>
        <svg viewBox={[...corner, width, height].join(" ")} aria-hidden>
          {!card.problem && (
            <image href={thumbnailUrl(image_id)} width={card.width} height={card.height} />
          )}
          <rect
            x={x1}
            y={y1}
            width={x2 - x1}
            height={y2 - y1}
            stroke={classColour((cell.true ?? cell.predicted)!)}
            strokeDasharray={cell.true === null ? "6 3" : undefined}
          />
        </svg>
      </button>
    </li>
  );
}
