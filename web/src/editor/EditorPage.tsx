import { useQuery } from "@tanstack/react-query";
import { ImageOff } from "lucide-react";
import { Link } from "wouter";
import { useCard } from "../api/cards";
import { fileUrl } from "../api/client";
import { classesQuery } from "../api/queries";
import { Taken } from "../people/Taken";
import { useRestarts } from "../saving/saves";
import { Empty } from "../ui/Empty";
import { keepKeysWorking } from "../ui/useKeys";
import { Editor } from "./Editor";
import { useQueue } from "./useQueue";
import "./editor.css";

export function EditorPage({ id }: { id: number }) {
  const card = useCard(id);
  const classes = useQuery(classesQuery);
  const queue = useQueue(id);
  const restarts = useRestarts((counts) => counts[id]);
  const error = card.error ?? classes.error;
  return (
    <main
      className="editor"
      onMouseDownCapture={keepKeysWorking}
      onPointerUpCapture={letGoOfSlider}
    >
      {queue.holder ? (
        <Taken id={id} queue={queue} />
      ) : card.data && classes.data ? (
        <Editor
          key={`${id} ${card.data.path} ${restarts}`}
          card={card.data}
          classes={classes.data}
          queue={queue}
        />
      ) : error ? (
        <Empty icon={ImageOff} title="Can’t open this image">
          {error.message}
          <Link href="/">Back to the map</Link>
        </Empty>
      ) : (
        <Empty title="Opening the image" />
      )}
      {queue.ahead.map((next) => (
        <img key={next} src={fileUrl(next)} alt="" hidden />
      ))}
    </main>
  );
}

function letGoOfSlider({ target }: React.PointerEvent) {
  if (target instanceof HTMLInputElement && target.type === "range") target.blur();
}
