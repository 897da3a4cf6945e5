import { Minus, Plus } from "lucide-react";
import { useState } from "react";
import { contains } from "../../editor/geometry";
import { Form } from "../../ui/Form";
import { IconButton } from "../../ui/IconButton";
import { clamp, distance, type Point } from "../../viewport/view";
import { Names } from "./Names";
import { Picture, placed, type Stroke } from "./Picture";
import type { Asking } from "./types";

const MAX_COUNT = 999;

export function Count({ question, picture, ready, draft, onAnswer }: Asking) {
  // It starts blank, so that sending without looking is not an answer.
  const [count, setCount] = useState(draft?.count ?? undefined);
  const [dots, setDots] = useState<Point[]>([]);
  const { width, height, classes } = question;

  function set(value: number | undefined, tapped = dots) {
    setCount(value === undefined ? undefined : clamp(value, 0, MAX_COUNT));
    setDots(tapped.slice(0, Math.max(value ?? 0, 0)));
  }

  function tap({ to, reach }: Stroke) {
    const hit = dots.findIndex((dot) => distance(dot, to) < reach * 0.7);
    if (hit >= 0) set(count! - 1, dots.toSpliced(hit, 1));
    else if (contains({ x1: 0, y1: 0, x2: width, y2: height }, to))
      set((count ?? 0) + 1, [...dots, to]);
  }

  return (
    <>
      <hgroup>
        <h2>
          How many do you see? <Names classes={classes} />
        </h2>
        <p className="muted">
          Tap each one, or enter the {classes.length > 1 ? "total" : "number"}.
        </p>
      </hgroup>
      <Picture src={picture} image={question} onTap={tap}>
        {(view) =>
          dots.map(([x, y], index) => (
            <div key={index} className="dot" style={placed(view, { x1: x, y1: y, x2: x, y2: y })}>
              <span>{index + 1}</span>
            </div>
          ))
        }
      </Picture>
      <Form className="row answers" onSend={() => onAnswer({ count })}>
        <IconButton icon={Minus} label="One fewer" onClick={() => set((count ?? 0) - 1)} />
        <input
          aria-label="How many"
          inputMode="numeric"
          autoComplete="off"
          placeholder="?"
          value={count ?? ""}
          onInput={({ currentTarget: field }) => {
            field.value = field.value.replace(/\D/g, "").slice(0, 3);
            set(field.value ? Number(field.value) : undefined);
          }}
        />
        <IconButton icon={Plus} label="One more" onClick={() => set((count ?? 0) + 1)} />
        <button className="primary grow" disabled={!ready || count === undefined}>
          Send
        </button>
      </Form>
    </>
  );
}
