import { CircleCheck } from "lucide-react";
import { useState } from "react";
import { useSignOffQueue } from "../api/together";
import { Thumbnail } from "../images/Thumbnail";
import { Empty } from "../ui/Empty";
import { count, moment } from "../ui/format";
import { Loading } from "../ui/Loading";
import { keepKeysWorking, useKeys } from "../ui/useKeys";
import { usePerson } from "./PersonSelect";
import { ReviewDesk } from "./ReviewDesk";

const reveal = (element: HTMLElement | null) => element?.scrollIntoView({ block: "nearest" });

/** Outlives the tab, so that the way back from the editor leads to the same image. */
let lastChosen: number | undefined;

export function ReviewTab() {
  const { data: queue, error } = useSignOffQueue(usePerson());
  /** The revision at which each image was settled here. The list from the server lags behind. */
  const [settled, setSettled] = useState<Record<number, number>>({});
  const [chosen, setChosen] = useState(lastChosen);
  const waiting = queue?.first.filter((one) => one.revision > (settled[one.image_id] ?? -1)) ?? [];
  const current = waiting.find(({ image_id }) => image_id === chosen) ?? waiting[0];
  const place = waiting.indexOf(current!);
  const choose = (index: number) => {
    if (waiting[index]) setChosen((lastChosen = waiting[index].image_id));
  };
  useKeys({ arrowdown: () => choose(place + 1), arrowup: () => choose(place - 1) });
  if (!queue) return <Loading what="the images to review" error={error} />;
  if (!current) {
    return (
      <Empty icon={CircleCheck} title="Nothing waits for a review">
        Each image that someone finishes comes here, until it is approved or sent back.
      </Empty>
    );
  }
  return (
    <div className="audit hand-ins" onMouseDownCapture={keepKeysWorking}>
      <output className="audit-bar muted" aria-label="Waiting">
        {count(queue.total - queue.first.length + waiting.length, "image")} to review, oldest first
      </output>
      <ul className="findings" aria-label="Images to review">
        {waiting.map((one, index) => (
          <li key={one.image_id} ref={one === current ? reveal : undefined}>
            <button className="item" aria-pressed={one === current} onClick={() => choose(index)}>
              <Thumbnail id={one.image_id} cropped />
              <span>
                <strong className="clip">{one.name}</strong>
                {one.labeler} · {moment(one.at)}
                {one.comment && " · corrected"}
              </span>
            </button>
          </li>
        ))}
      </ul>
      <ReviewDesk
        key={current.image_id}
        handIn={current}
        following={waiting[place + 1]}
        onSettled={(revision) => {
          setSettled((before) => ({ ...before, [current.image_id]: revision }));
          choose(place + 1);
        }}
      />
    </div>
  );
}
