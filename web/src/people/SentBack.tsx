import { Undo2 } from "lucide-react";
import type { ImageCard } from "../api/types";
import "./people.css";

export function SentBack({ card: { sent_back } }: { card: ImageCard }) {
  return (
    sent_back && (
      <section className="section sent-back" aria-label="Sent back">
        <h2 className="row">
          <Undo2 /> <span className="clip">{sent_back.reviewer} sent this back</span>
        </h2>
        <p className="comment">{sent_back.comment}</p>
      </section>
    )
  );
}
