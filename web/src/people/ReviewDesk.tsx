import { useMutation } from "@tanstack/react-query";
import { useRef, useState } from "react";
import { useCard } from "../api/cards";
import { answer, api, fileUrl, ofImage } from "../api/client";
import type { HandIn } from "../api/together";
import { visitEditor } from "../navigation/place";
import { Form } from "../ui/Form";
import { count } from "../ui/format";
import { Problem } from "../ui/Problem";
import { useKeys } from "../ui/useKeys";
import { Picture } from "./Picture";

interface Props {
  handIn: HandIn;
  following?: HandIn;
  onSettled: (revision: number) => void;
}

export function ReviewDesk({ handIn, following, onSettled }: Props) {
  const id = handIn.image_id;
  const card = useCard(id).data;
  const [comment, setComment] = useState("");
  const [shown, setShown] = useState(false);
  const [writing, setWriting] = useState(false);
  const field = useRef<HTMLInputElement>(null);
  const review = useMutation({
    async mutationFn(verdict: "approve" | "send-back") {
      // Of the boxes on the screen, so that nothing unseen is approved.
      const body = { comment, revision: card!.revision };
      await answer(api.POST(`/api/images/{image_id}/${verdict}`, { params: ofImage(id), body }));
      onSettled(body.revision);
    },
  });
  const ready = shown && !review.isPending;
  const edit = () => visitEditor(id, [id]);
  useKeys({
    enter: (event) => ready && !event.repeat && review.mutate("approve"),
    b: () => field.current?.focus(),
    e: edit,
  });
  return (
    <section className="suspect" aria-label="Image to review">
      <div className="desk-head stack tight">
        <p className="row">
          <strong className="clip">{handIn.name}</strong>
          <span className="grow clip muted">
            {card &&
              (card.boxes.length ? count(card.boxes.length, "box", "boxes") : "Nothing here")}
            , finished by {handIn.labeler}
          </span>
        </p>
        {handIn.comment && <p className="comment muted">Sent back before: {handIn.comment}</p>}
        <Problem error={review.error ?? (card?.problem ? new Error(card.problem) : null)} />
      </div>
      <div className="canvas-area">
        <Picture id={id} onShown={() => setShown(true)} />
        {following && <img src={fileUrl(following.image_id)} alt="" hidden />}
      </div>
      <div className="row">
        <Form className="row grow" onSend={() => review.mutate("send-back")}>
          <input
            ref={field}
            className="grow"
            aria-label="Comment"
            placeholder={`What should ${handIn.labeler} change? (B)`}
            maxLength={2000}
            value={comment}
            onChange={({ target }) => setComment(target.value)}
            onFocus={() => setWriting(true)}
            onBlur={() => setWriting(false)}
            onKeyDown={({ key, currentTarget }) => key === "Escape" && currentTarget.blur()}
          />
          <button disabled={!ready || !comment.trim()}>
            Send back{" "}
            <kbd aria-hidden data-off={!writing}>
              Enter
            </kbd>
          </button>
        </Form>
        <button onClick={edit}>
          Fix it <kbd aria-hidden>E</kbd>
        </button>
        <button className="primary" disabled={!ready} onClick={() => review.mutate("approve")}>
          Approve{" "}
          <kbd aria-hidden data-off={writing}>
            Enter
          </kbd>
        </button>
      </div>
    </section>
  );
}
